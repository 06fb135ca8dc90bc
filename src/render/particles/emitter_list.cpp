#include "render/particles/emitter_list.hpp"

#include <algorithm>
#include <utility>

#include <glm/gtc/constants.hpp>

#include "core/fail.hpp"
#include "render/environment/environment.h"
#include "scene/particles/births.hpp"

namespace dewdrop::render {
namespace {

static_assert(sizeof(GpuEmitter) == kEmitterBytes && kCurveKeys == Emitter::kMaxKeys);
static_assert(uint32_t(EmitterShape::cone) == kShapeCone && uint32_t(ParticleCollision::depth) == kCollideWithDepth);

constexpr uint32_t kMostSortedAdditive = 100'000;
constexpr uint64_t kMostParticles = 1 << 30;

GpuEmitter pack_emitter(const Emitter& emitter, const Births& births, double time) {
    // The shader's waves all repeat after this much phase.
    constexpr double eddy_period = 5 * glm::two_pi<double>();
    constexpr double phase_per_eddy = 6;
    GpuEmitter packed{.newest = births.newest,
                      .count = births.count,
                      .group_size = births.group_size,
                      .newest_age = float(births.newest_age),
                      .interval = float(births.interval),
                      .seed = emitter.seed,
                      .shape = uint32_t(emitter.shape),
                      .extent = emitter.shape == EmitterShape::box ? emitter.box / 2.0f : vec3(emitter.radius),
                      .spread = glm::radians(emitter.spread),
                      .velocity = emitter.velocity,
                      .speed_variation = emitter.speed_variation,
                      .force = emitter.gravity + emitter.drag * emitter.wind,
                      .drag = emitter.drag,
                      .life = emitter.life,
                      .life_variation = emitter.life_variation,
                      .turbulence = emitter.turbulence,
                      .turbulence_scale = emitter.turbulence_scale,
                      .eddy_phase = float(std::fmod(
                          time * phase_per_eddy * emitter.turbulence / emitter.turbulence_scale, eddy_period)),
                      .collision = uint32_t(emitter.collision),
                      .bounce = emitter.bounce,
                      .size_variation = emitter.size_variation,
                      .streak = emitter.streak,
                      .spin = glm::radians(emitter.spin),
                      .billow = emitter.billow,
                      .hiding = emitter.blend == ParticleBlend::alpha ? 1.0f : 0.0f,
                      .lit = emitter.lit,
                      .texture = kNoTexture,
                      .flipbook = emitter.flipbook,
                      .key_counts = {emitter.size.size(), emitter.color.size(), emitter.opacity.size()},
                      .frame_texels = emitter.texture ? float(emitter.texture->width) / emitter.flipbook.x : 1};
    std::ranges::copy(emitter.size, packed.sizes);
    std::ranges::copy(emitter.opacity, packed.opacities);
    std::ranges::copy(emitter.color, packed.colors);
    return packed;
}

std::vector<GpuWaypoint> pack_path(const std::vector<Waypoint>& path, double time, const glm::dvec3& origin) {
    std::vector<GpuWaypoint> packed;
    packed.reserve(path.size());
    for (const auto& [then, position, rotation] : path) {
        packed.push_back({position - origin, float(time - then), {rotation.x, rotation.y, rotation.z, rotation.w}});
    }
    std::ranges::reverse(packed);
    return packed;
}

}  // namespace

void EmitterList::update(std::span<const Effect> effects, double time, const glm::dvec3& origin) {
    const auto old_slots =
        std::exchange(slots_, {});  // Kept until the textures that are still in use have new holders.
    paths_.clear();
    splatted_ = sorted_ = {};
    left_out_ = 0;
    std::vector<GpuEmitter> splatted;
    std::vector<GpuEmitter> sorted;
    for (size_t index = 0; index < effects.size(); ++index) {
        const Effect& effect = effects[index];
        validate(effect);
        const Emitter& emitter = *effect.emitter;
        const Births births = births_at(emitter, time);
        left_out_ += births.wanted - births.count;
        if (births.wanted > births.count && !std::exchange(has_warned_, true)) {
            warn(on_warning_,
                 "the pool of emitter {} is full: it needs {:.0f} particles and its capacity is {}, so the oldest are "
                 "left out; raise the capacity, or lower the rate or life",
                 emitter.name.empty() ? std::to_string(index) : '"' + emitter.name + '"', births.wanted,
                 emitter.capacity);
        }
        if (births.count == 0) continue;

        // By its full flow, so that it is drawn the same way throughout.
        const double full_flow = emitter.burst > 0 ? emitter.burst : emitter.rate * emitter.life;
        const bool splats = emitter.blend == ParticleBlend::additive && !emitter.lit && full_flow > kMostSortedAdditive;
        EmitterGroup& group = splats ? splatted_ : sorted_;
        GpuEmitter& record = (splats ? splatted : sorted).emplace_back(pack_emitter(emitter, births, time));
        if (uint64_t{group.particle_count} + births.count > kMostParticles)
            fail("there are over {} particles at once; use fewer", kMostParticles);
        // Emitters with one seed should not be copies of each other.
        record.seed += index * 0x9e3779b9;
        record.first_particle = std::exchange(group.particle_count, group.particle_count + births.count);
        record.path = paths_.emplace_back(device_.upload(pack_path(effect.path, time, origin))).address();
        record.waypoint_count = effect.path.size();
        if (emitter.texture)
            record.texture = slots_
                                 .emplace_back(textures_.bind({emitter.texture, Wrap::clamp, Wrap::clamp},
                                                              TexelKind::color_with_alpha))
                                 ->index();

        ++group.emitter_count;
        for (const vec3& color : emitter.color)
            group.brightest = std::max({group.brightest, color.r, color.g, color.b});
        const double reach = reach_of(emitter);
        for (const Waypoint& waypoint : effect.path)
            group.farthest = std::max(group.farthest, glm::distance(waypoint.position, origin) + reach);
    }
    splatted_.records = device_.upload(splatted);
    sorted_.records = device_.upload(sorted);
}

}  // namespace dewdrop::render
