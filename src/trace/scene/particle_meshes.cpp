#include "trace/scene/particle_meshes.hpp"

#include <algorithm>
#include <map>

#include <tbb/parallel_for.h>

#include "scene/terrain/terrain.hpp"
#include "scene/unit_vector.hpp"
#include "trace/scene/particle_flight.hpp"

namespace dewdrop::trace::flight {
namespace {

/// Of an emitter with more, only every so many are drawn, and larger.
constexpr uint32_t kMostSprites = 500'000;
constexpr uint32_t kPuffsAcross = 4;
constexpr uint32_t kPuffTexels = 64;
constexpr float kMeanPuffCoverage = 0.4f;  ///< Of its square.

struct Sprite {
    vec3 center{0};
    vec3 right{0};  ///< These two reach its edges.
    vec3 up{0};
    vec4 color{0};  ///< With its opacity.
    uint32_t frame = 0;
};

/// White, with several variants of a puff in its alpha.
std::shared_ptr<const Bitmap> puff_atlas(float billow) {
    constexpr uint32_t kSide = kPuffsAcross * kPuffTexels;
    Bitmap atlas{kSide, kSide, std::vector<uint8_t>(size_t{4} * kSide * kSide, UINT8_MAX)};
    for (uint32_t index = 0; index < kSide * kSide; ++index) {
        const uvec2 texel(index % kSide, index / kSide), puff = texel / kPuffTexels;
        const vec2 place = (vec2(texel % kPuffTexels) + 0.5f) * (2.0f / kPuffTexels) - 1.0f;
        const float variant = float(puff.y * kPuffsAcross + puff.x) / (kPuffsAcross * kPuffsAcross);
        atlas.rgba[size_t{4} * index + 3] = std::lround(UINT8_MAX * puff_at(place, billow, variant, 0).x);
    }
    return std::make_shared<const Bitmap>(std::move(atlas));
}

/// It follows find_sprite() in the real-time renderer. `swell` multiplies its size.
Sprite sprite_of(const EmitterHandle& emitter, const Emitter& source, const Particle& particle, float shutter,
                 float swell) {
    const precise::CameraModel& camera = *emitter.camera;
    const GpuEmitter& record = *emitter.at;
    const float phase = min(particle.age / particle.life, 1.0f);
    const float radius = swell * particle_radius(emitter, particle, phase);
    const vec3 forward = camera.axes[2];
    const vec3 facing = sees_around(camera) ? unit_or(particle.position, forward) : forward;
    const float ahead = dot(particle.position, facing);
    if (!(radius > 0)) return {};

    const vec3 level = unit_or(cross(vec3(camera.axes[1]), facing), vec3(camera.axes[0]));
    const float angle = particle_angle(emitter, particle);
    const vec3 trail = particle.velocity * (min(record.streak + shutter, particle.age) / 2);
    const vec3 sight = camera.type == kParallelCamera || ahead <= 0 ? facing : particle.position / ahead;
    const vec3 streak = trail - sight * dot(trail, facing);
    const vec3 up = unit_or(streak, level * sin(angle) + cross(level, facing) * cos(angle));
    const float half_streak = length(streak);
    // A streak of its own is as bright as the particle, and one of the shutter's shares that light out.
    const float own_share = shutter > 0 ? record.streak / (record.streak + shutter) : 1;
    const float faintness = (radius + half_streak * own_share) / (radius + half_streak);
    const float clear_of_eye = clamp(abs(ahead - float(camera.near)) / radius - 1, 0.0f, 1.0f);

    const uint32_t frames = source.texture ? source.flipbook.x * source.flipbook.y : kPuffsAcross * kPuffsAcross;
    return {particle.position - trail,
            cross(facing, up) * radius,
            up * (radius + half_streak),
            {CURVE_AT(record.colors, record.key_counts.y, phase),
             CURVE_AT(record.opacities, record.key_counts.z, phase) * faintness * clear_of_eye},
            min(uint32_t((source.texture ? phase : particle.traits.w) * float(frames)), frames - 1)};
}

/// About how many sprites the camera sees behind each other where they are thickest, each counted by its opacity.
float deepest_overlap(const std::vector<Sprite>& sprites, const precise::CameraModel& camera) {
    const auto area_of = [](const Sprite& sprite) { return 4.0 * length(sprite.right) * length(sprite.up); };
    double cell_area = 0;
    for (const Sprite& sprite : sprites) cell_area += area_of(sprite) / double(sprites.size());
    std::map<std::pair<double, double>, double> cells;
    double deepest = 0;
    for (const Sprite& sprite : sprites) {
        const glm::dvec3 place = glm::floor(glm::dvec3(sprite.center) * camera.axes / std::sqrt(cell_area));
        deepest = std::max(deepest, cells[{place.x, place.y}] += sprite.color.a * area_of(sprite) / cell_area);
    }
    return float(deepest) * kMeanPuffCoverage;
}

/// A path takes a step at each glow that it meets, and has only so many. So in a thick emitter it meets a share of
/// them by chance, and those are brighter.
void thin_out_glows(std::vector<Sprite>& sprites, const precise::CameraModel& camera) {
    constexpr float kMostMet = 16, kBrightestHalfFloat = 6e4f;
    const float gain = max(deepest_overlap(sprites, camera) / kMostMet, 1e-3f);
    for (Sprite& sprite : sprites) {
        const float chance = min(sprite.color.a / gain, 1.0f);
        sprite.color = {min(vec3(sprite.color) * (sprite.color.a / chance), kBrightestHalfFloat), chance};
    }
}

Mesh mesh_of(const std::vector<Sprite>& sprites, const Emitter& emitter) {
    const uvec2 frames = emitter.texture ? emitter.flipbook : uvec2(kPuffsAcross);
    Mesh mesh;
    for (const Sprite& sprite : sprites) {
        const auto first = uint32_t(mesh.positions.size());
        const vec2 frame(uvec2(sprite.frame % frames.x, sprite.frame / frames.x));
        for (const vec2& corner : {vec2(-1, 1), vec2(1, 1), vec2(1, -1), vec2(-1, -1)}) {
            mesh.positions.push_back(sprite.center + sprite.right * corner.x - sprite.up * corner.y);
            mesh.uvs[0].push_back((frame + 0.5f + corner / 2.0f) / vec2(frames));
            mesh.colors.push_back(sprite.color);
        }
        mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
    }
    return mesh;
}

bool glows(const Emitter& emitter) {
    return emitter.blend == ParticleBlend::additive && !emitter.lit;
}

/// A glow is marked as transmissive.
Material material_of(const Emitter& emitter) {
    return {.name = std::string(kParticleMaterial),
            .color = vec4(1),
            .color_texture = {emitter.texture ? emitter.texture : puff_atlas(emitter.billow), Wrap::clamp, Wrap::clamp},
            .alpha_mode = AlphaMode::blend,
            .double_sided = true,
            .unlit = !emitter.lit,
            .specular = 0,
            .transmission = glows(emitter) ? 1.0f : 0.0f,
            .subsurface = emitter.lit ? 1.0f : 0.0f};
}

std::vector<Sprite> sprites_of(const EmitterHandle& handle, const Emitter& emitter, float shutter) {
    const uint32_t count = handle.at->count, stride = count / kMostSprites + 1;
    std::vector<Sprite> sprites(count / stride);
    tbb::parallel_for(size_t{0}, sprites.size(), [&](size_t index) {
        Particle particle{};
        if (find_particle(handle, uint32_t(index) * stride, particle))
            sprites[index] = sprite_of(handle, emitter, particle, shutter, sqrt(float(stride)));
    });
    std::erase_if(sprites, [](const Sprite& sprite) {
        return !(sprite.color.a > 0 && std::isfinite(length(sprite.center + sprite.up)));
    });
    if (glows(emitter)) thin_out_glows(sprites, *handle.camera);
    return sprites;
}

}  // namespace
}  // namespace dewdrop::trace::flight

namespace dewdrop::trace {

DrawableList particle_meshes(const Snapshot& snapshot, const glm::uvec2& size) {
    if (snapshot.effects.empty()) return {};
    if (snapshot.terrain) validate(*snapshot.terrain);
    const shading::precise::CameraModel camera = shading::model_of(snapshot.camera, size);
    const double shutter = snapshot.shutter ? snapshot.shutter->back().time - snapshot.shutter->front().time : 0;
    glm::dmat4x3 placement(1);
    placement[3] = camera.position;
    std::optional<RayCaster> surfaces;
    DrawableList meshes;
    for (size_t index = 0; index < snapshot.effects.size(); ++index) {
        const Effect& effect = snapshot.effects[index];
        validate(effect);
        const Emitter& emitter = *effect.emitter;
        if (emitter.collision == ParticleCollision::depth && !surfaces) surfaces.emplace(snapshot);
        shading::GpuEmitter record =
            shading::pack_emitter(emitter, births_at(emitter, snapshot.time), snapshot.time, index);
        record.waypoint_count = effect.path.size();
        const std::vector<shading::GpuWaypoint> path = shading::pack_path(effect.path, snapshot.time, camera.position);
        const std::vector<flight::Sprite> sprites =
            flight::sprites_of({&record, path.data(), &camera, snapshot.terrain.get(), surfaces ? &*surfaces : nullptr},
                               emitter, float(shutter));
        if (sprites.empty()) continue;
        meshes.push_back(
            std::make_shared<const Drawable>(Drawable{std::make_shared<const Mesh>(flight::mesh_of(sprites, emitter)),
                                                      std::make_shared<const Material>(flight::material_of(emitter)),
                                                      nullptr,
                                                      {placement},
                                                      emitter.name,
                                                      0}));
    }
    return meshes;
}

}  // namespace dewdrop::trace
