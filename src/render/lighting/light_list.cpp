#include "render/lighting/light_list.hpp"

#include <algorithm>

#include "cluster_lights.comp.hpp"
#include "core/fail.hpp"
#include "render/lighting/light_record.hpp"
#include "scene/lighting/light_shape.hpp"
#include "scene/validation/validate_snapshot.hpp"

namespace dewdrop::render {
namespace {

static_assert(sizeof(GpuLight) == 64 && sizeof(ShadowMap) == 64);

constexpr size_t kMostLights = 1 << 20;
/// Every pixel loops over these, and a software driver stops a shader after 65,535 iterations.
constexpr size_t kMostEndlessLights = 1 << 14;
constexpr uint32_t kLeastTileShift = 5;
/// Tiles grow until the clusters' bits fit in this.
constexpr uint64_t kMostClusterBytes = 128 << 20;

bool has_range(const Light& light) {
    return light.type != LightType::directional && light.range > 0;
}

/// The scene's lights but for those that global illumination traces, and then the environment's sun.
std::vector<Light> rasterized_lights(const LightSources& sources, const RenderOptions& options,
                                     std::vector<uint32_t>& flags) {
    std::vector<Light> lights;
    lights.reserve(sources.lights.size() + 1);
    for (size_t index = 0; index < sources.lights.size(); ++index) {
        const Light& light = sources.lights[index];
        validate(light, index);
        if (is_panel(light) && light.shadows && options.global_illumination) continue;
        lights.push_back(is_panel(light) ? stand_in_for_panel(light) : light);
        flags.push_back(flags_of(light));
    }
    if (const std::optional<Sun>& sun = sources.sun) {
        const float angle = options.global_illumination ? 2 * glm::degrees(sun->radius) : 0;
        lights.push_back({.color = sun->irradiance, .direction = -sun->toward, .angle = angle});
        flags.push_back(angle > 0 ? kSoftShadows : 0);
    }
    return lights;
}

/// Around all that a light with a range reaches, relative to `origin`.
vec4 sphere_of(const Light& light, const glm::dvec3& origin) {
    constexpr float margin = 1.0001f;
    const vec3 position = light.position - origin;
    if (light.type == LightType::point || light.outer_angle >= 60) return {position, light.range * margin};
    const float radius = light.range / (2 * std::cos(glm::radians(light.outer_angle)));
    return {position + glm::normalize(light.direction) * radius, radius * margin};
}

/// The four sides of a view and its near plane, as unit normals pointing in and offsets.
using Frustum = std::array<vec4, 5>;

Frustum frustum_of(const Lens& lens, const glm::dvec3& origin) {
    const glm::dmat4 rows = glm::transpose(lens.to_screen(origin));
    const glm::dvec2 past_end = glm::dvec2(lens.size) + 1.0;  // With room for jitter.
    Frustum planes{rows[0] + rows[3], rows[1] + rows[3], past_end.x * rows[3] - rows[0], past_end.y * rows[3] - rows[1],
                   rows[3] - rows[2]};
    for (vec4& plane : planes) plane /= glm::length(vec3(plane));
    return planes;
}

bool meets(const Frustum& frustum, const vec4& sphere) {
    return std::ranges::all_of(frustum,
                               [&](const vec4& plane) { return glm::dot(plane, vec4(vec3(sphere), 1)) >= -sphere.w; });
}

/// Slices that grow in step with distance, from the nearest light to the farthest.
vec2 slicing_for(const std::vector<vec4>& spheres, const CascadeTarget& target) {
    const vec3 forward = target.camera.forward();
    constexpr float widest_ratio = 128;
    float nearest = std::numeric_limits<float>::max();
    float farthest = 1e-20f;
    for (const vec4& sphere : spheres) {
        const float ahead = target.is_all_around ? glm::length(vec3(sphere)) : glm::dot(vec3(sphere), forward);
        nearest = std::min(nearest, ahead - sphere.w);
        farthest = std::max(farthest, ahead + sphere.w);
    }
    nearest = std::clamp(nearest, farthest / widest_ratio, farthest / 1.01f);
    return vec2(1, -std::log2(nearest)) * (kLightSlices / std::log2(farthest / nearest));
}

}  // namespace

void LightList::update(const LightSources& sources, std::span<const Lens> lenses, const CascadeTarget& target,
                       const RenderOptions& options, ShadowAtlas& shadows) {
    if (sources.lights.size() > kMostLights)
        fail("the scene has {} lights, over the limit of {}", sources.lights.size(), kMostLights);
    std::vector<uint32_t> flags;
    const std::vector<Light> lights = rasterized_lights(sources, options, flags);
    has_sized_lights_ = std::ranges::any_of(flags, [](uint32_t own) { return own != 0; });

    const glm::dvec3& origin = target.camera.position;
    std::vector<Frustum> frusta;
    for (const Lens& lens : lenses) frusta.push_back(frustum_of(lens, origin));
    std::vector<bool> in_view(lights.size());
    std::vector<vec4> spheres;
    for (size_t index = 0; index < lights.size(); ++index) {
        const Light& light = lights[index];
        in_view[index] = light.intensity > 0;
        if (!in_view[index] || !has_range(light)) continue;
        const vec4 sphere = sphere_of(light, origin);
        in_view[index] =
            !options.culling || std::ranges::any_of(frusta, [&](const Frustum& view) { return meets(view, sphere); });
        if (in_view[index]) spheres.push_back(sphere);
    }
    const std::vector<MapRange> maps = shadows.plan(lights, in_view, target, options);

    std::vector<GpuLight> records;
    records.reserve(lights.size());
    const auto pack_those = [&](const auto& is_wanted) {
        for (size_t index = 0; index < lights.size(); ++index) {
            if (!in_view[index] || !is_wanted(lights[index])) continue;
            records.push_back({.source = shading::pack_light(lights[index], origin),
                               .radius = radius_of(lights[index]),
                               .flags = flags[index],
                               .first_map = maps[index].first,
                               .map_count = maps[index].count});
        }
    };
    pack_those(has_range);
    pack_those([](const Light& light) { return light.type != LightType::directional && !has_range(light); });
    const auto local_count = uint32_t(records.size());
    pack_those([](const Light& light) { return light.type == LightType::directional; });
    if (records.size() - spheres.size() > kMostEndlessLights)
        fail("over {} lights have no range; give them one", kMostEndlessLights);
    if (sources.sun) records.back().radius = sources.sun->radius;

    records_ = device_.upload(records);
    spheres_ = device_.upload(spheres);
    set_ = {.lights = records_.address(),
            .clusters = {.spheres = spheres_.address(),
                         .light_count = uint32_t(spheres.size()),
                         .chunk_count = uint32_t(gpu::groups_for(spheres.size(), kLightsPerChunk)),
                         .slicing = slicing_for(spheres, target)},
            .local_count = local_count,
            .count = uint32_t(records.size())};
    shadows.attach(set_);
}

void LightList::cluster(gpu::Commands& commands, const View& view) {
    LightClusters& clusters = set_.clusters;
    if (clusters.light_count == 0) return;
    const auto tiles = [&] { return gpu::groups_for(view.size, 1u << clusters.tile_shift); };
    const auto summary_bytes = [&] {
        return sizeof(uint32_t) * tiles().x * tiles().y * kLightSlices * clusters.chunk_count;
    };
    for (clusters.tile_shift = kLeastTileShift; 32 * summary_bytes() > kMostClusterBytes;) ++clusters.tile_shift;

    device_.reserve(summaries_, summary_bytes());
    device_.reserve(words_, 32 * summary_bytes());
    clusters.summaries = summaries_.address();
    clusters.words = words_.address();
    clusters.tile_columns = tiles().x;
    commands.dispatch({spirv::cluster_lights_comp}, ClusteringParameters{view, clusters},
                      {tiles(), clusters.chunk_count});
}

}  // namespace dewdrop::render
