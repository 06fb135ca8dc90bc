#include "render/particles/emitter_list.hpp"

#include <algorithm>
#include <utility>

#include "core/fail.hpp"
#include "render/environment/environment.h"
#include "shading/particles/emitter_record.hpp"

namespace dewdrop::render {
namespace {

constexpr uint32_t kMostSortedAdditive = 100'000;
constexpr uint64_t kMostParticles = 1 << 30;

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
        GpuEmitter& record =
            (splats ? splatted : sorted).emplace_back(shading::pack_emitter(emitter, births, time, index));
        if (uint64_t{group.particle_count} + births.count > kMostParticles)
            fail("there are over {} particles at once; use fewer", kMostParticles);
        record.first_particle = std::exchange(group.particle_count, group.particle_count + births.count);
        record.path = paths_.emplace_back(device_.upload(shading::pack_path(effect.path, time, origin))).address();
        record.waypoint_count = effect.path.size();
        record.texture = kNoTexture;
        if (emitter.texture)
            record.texture = slots_
                                 .emplace_back(textures_.bind({emitter.texture, Wrap::clamp, Wrap::clamp},
                                                              TexelKind::color_with_alpha))
                                 ->index();

        ++group.emitter_count;
        group.has_lit |= emitter.lit;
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
