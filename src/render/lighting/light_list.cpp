#include "render/lighting/light_list.hpp"

#include <algorithm>

#include "cluster_lights.comp.hpp"
#include "core/fail.hpp"
#include "scene/validate_snapshot.hpp"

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

/// Around all that a light with a range reaches, relative to `origin`.
vec4 sphere_of(const Light& light, const glm::dvec3& origin) {
    constexpr float margin = 1.0001f;
    const vec3 position = light.position - origin;
    if (light.type == LightType::point || light.outer_angle >= 60) return {position, light.range * margin};
    const float radius = light.range / (2 * std::cos(glm::radians(light.outer_angle)));
    return {position + glm::normalize(light.direction) * radius, radius * margin};
}

GpuLight pack_light(const Light& light, const MapRange& maps, const glm::dvec3& origin) {
    GpuLight packed{.position = light.position - origin,
                    .inverse_range_squared = has_range(light) ? 1 / (light.range * light.range) : 0,
                    .intensity = max(light.color * light.intensity, 0.0f),
                    .direction = light.type == LightType::point ? vec3(0) : glm::normalize(light.direction),
                    .cone = {0, 1},
                    .first_map = maps.first,
                    .map_count = maps.count};
    if (light.type == LightType::spot) {
        const float outer = std::cos(glm::radians(light.outer_angle));
        packed.cone = vec2(1, -outer) / std::max(std::cos(glm::radians(light.inner_angle)) - outer, 1e-5f);
    }
    return packed;
}

/// The four sides of each eye's view and its near plane, as unit normals pointing in and offsets.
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
vec2 slicing_for(const std::vector<vec4>& spheres, const vec3& forward) {
    constexpr float widest_ratio = 128;
    float nearest = std::numeric_limits<float>::max();
    float farthest = 1e-20f;
    for (const vec4& sphere : spheres) {
        nearest = std::min(nearest, glm::dot(vec3(sphere), forward) - sphere.w);
        farthest = std::max(farthest, glm::dot(vec3(sphere), forward) + sphere.w);
    }
    nearest = std::clamp(nearest, farthest / widest_ratio, farthest / 1.01f);
    return vec2(1, -std::log2(nearest)) * (kLightSlices / std::log2(farthest / nearest));
}

}  // namespace

void LightList::update(const LightSources& sources, std::span<const Lens> eyes, const CascadeTarget& target,
                       const RenderOptions& options, ShadowAtlas& shadows) {
    const auto& [scene_lights, patches, sun] = sources;
    if (scene_lights.size() > kMostLights)
        fail("the scene has {} lights, over the limit of {}", scene_lights.size(), kMostLights);
    std::vector<Light> lights(scene_lights.begin(), scene_lights.end());
    lights.insert(lights.end(), patches.begin(), patches.end());
    if (sun) lights.push_back({.color = sun->irradiance, .direction = -sun->toward});

    const glm::dvec3& origin = target.camera.position;
    const std::array frusta{frustum_of(eyes.front(), origin), frustum_of(eyes.back(), origin)};
    std::vector<bool> in_view(lights.size());
    std::vector<vec4> spheres;
    for (size_t index = 0; index < lights.size(); ++index) {
        const Light& light = lights[index];
        validate(light, index);
        in_view[index] = light.intensity > 0;
        if (!in_view[index] || !has_range(light)) continue;
        const vec4 sphere = sphere_of(light, origin);
        in_view[index] = !options.culling || meets(frusta[0], sphere) || meets(frusta[1], sphere);
        if (in_view[index]) spheres.push_back(sphere);
    }
    const std::vector<MapRange> maps = shadows.plan(lights, in_view, target, options);

    std::vector<GpuLight> records;
    records.reserve(lights.size());
    const auto pack_those = [&](const auto& is_wanted) {
        for (size_t index = 0; index < lights.size(); ++index) {
            if (!in_view[index] || !is_wanted(lights[index])) continue;
            records.push_back(pack_light(lights[index], maps[index], origin));
            records.back().is_flat = index >= sources.lights.size();
        }
    };
    pack_those(has_range);
    pack_those([](const Light& light) { return light.type != LightType::directional && !has_range(light); });
    const auto local_count = uint32_t(records.size());
    pack_those([](const Light& light) { return light.type == LightType::directional; });
    if (records.size() - spheres.size() > kMostEndlessLights)
        fail("over {} lights have no range; give them one", kMostEndlessLights);
    // A halfway vector turns half as far as the light does.
    if (sun) records.back().added_alpha_squared = sun->radius * sun->radius / 4;

    records_ = device_.upload(records);
    spheres_ = device_.upload(spheres);
    set_ = {.lights = records_.address(),
            .clusters = {.spheres = spheres_.address(),
                         .light_count = uint32_t(spheres.size()),
                         .chunk_count = uint32_t(gpu::groups_for(spheres.size(), kLightsPerChunk)),
                         .slicing = slicing_for(spheres, target.camera.forward())},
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
