#include "shading/particles/emitter_record.hpp"

#include <algorithm>

#include <glm/gtc/constants.hpp>

namespace dewdrop::shading {

static_assert(sizeof(GpuEmitter) == kEmitterBytes && kCurveKeys == Emitter::kMaxKeys);
static_assert(uint32_t(EmitterShape::cone) == kShapeCone && uint32_t(ParticleCollision::depth) == kCollideWithDepth);

GpuEmitter pack_emitter(const Emitter& emitter, const Births& births, double time, size_t index) {
    // The shader's waves all repeat after this much phase.
    constexpr double eddy_period = 5 * glm::two_pi<double>();
    constexpr double phase_per_eddy = 6;
    GpuEmitter packed{.newest = births.newest,
                      .count = births.count,
                      .group_size = births.group_size,
                      .newest_age = float(births.newest_age),
                      .interval = float(births.interval),
                      // Emitters with one seed should not be copies of each other.
                      .seed = emitter.seed + uint32_t(index) * 0x9e3779b9,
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

}  // namespace dewdrop::shading
