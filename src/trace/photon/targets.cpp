#include "trace/photon/targets.hpp"

#include <map>

#include "accel/sah_split.hpp"

namespace dewdrop::trace {
namespace {

bool may_cast_caustics(const Material& material) {
    const float least_roughness = material.metallic_roughness_texture.image ? 0 : material.roughness;
    if (material.unlit) return false;
    const float least_coat_roughness = material.clearcoat_roughness_texture.image ? 0 : material.clearcoat_roughness;
    if (material.clearcoat > 0 && square(least_coat_roughness) < kLeastAlpha) return true;
    if (material.metallic > 0 || material.transmission > 0) return least_roughness <= kRoughestCaster;
    return (material.specular > 0 || material.iridescence > 0) && square(least_roughness) < kLeastAlpha;
}

/// `for_each` calls its argument with every sphere to be held.
template <typename ForEach>
Sphere sphere_around(const ForEach& for_each) {
    vec3 low(kFarthest);
    vec3 high(-kFarthest);
    for_each([&](const Sphere& part) {
        low = min(low, part.center - part.radius);
        high = max(high, part.center + part.radius);
    });
    Sphere whole{(low + high) / 2.0f};
    for_each([&](const Sphere& part) {
        whole.radius = max(whole.radius, glm::distance(part.center, whole.center) + part.radius);
    });
    return whole;
}

/// At least as much as the matrix stretches any vector.
float largest_stretch(const mat3& axes) {
    const mat3 products = transpose(axes) * axes;
    return std::sqrt(largest(abs(products[0]) + abs(products[1]) + abs(products[2])));
}

std::vector<Sphere> placement_spheres(const SceneLayout& layout) {
    std::vector<Sphere> spheres;
    std::map<uint32_t, Sphere> by_first_triangle;
    for (size_t index = 0; index < layout.placements.size(); ++index) {
        const uint32_t first = layout.placements[index].first_triangle;
        const auto [entry, is_new] = by_first_triangle.try_emplace(first);
        if (is_new) {
            entry->second = sphere_around([&](const auto& hold) {
                for (uint32_t triangle = first; triangle < first + layout.triangle_counts[index]; ++triangle) {
                    for (const vec3& corner : layout.geometry.corners(triangle)) hold(Sphere{corner});
                }
            });
        }
        Sphere sphere = entry->second;
        if (index < layout.geometry.instances.size()) {
            const mat4x3& to_world = layout.geometry.instances[index].to_world;
            sphere = {to_world * vec4(sphere.center, 1), sphere.radius * largest_stretch(to_world)};
        }
        spheres.push_back(sphere);
    }
    return spheres;
}

/// Groups spheres into a few, since every photon's density has a term for each.
std::vector<Sphere> cluster_spheres(const std::vector<Sphere>& spheres) {
    constexpr size_t kMostClusters = 32;
    if (spheres.size() <= kMostClusters) return spheres;
    std::vector<Reference> references;
    std::vector<ReferenceRange> clusters(1);
    for (const Sphere& sphere : spheres) {
        const Box box = Box{to_lanes(sphere.center), to_lanes(sphere.center)}.grown(sphere.radius);
        clusters[0].include(references.emplace_back(box, clusters[0].count++));
    }
    std::vector<Reference> scratch(references.size());
    while (clusters.size() < kMostClusters) {
        ReferenceRange& widest = *std::ranges::max_element(clusters, {}, [](const ReferenceRange& cluster) {
            return cluster.count > 1 ? cluster.box.half_area() : -1;
        });
        const auto sides = split_by_area(references, scratch, widest, 0);
        widest = sides[0];
        clusters.push_back(sides[1]);
    }
    std::vector<Sphere> merged;
    merged.reserve(clusters.size());
    for (const ReferenceRange& cluster : clusters) {
        merged.push_back(sphere_around([&](const auto& hold) {
            for (uint32_t i = 0; i < cluster.count; ++i) hold(spheres[references[cluster.first + i].item()]);
        }));
    }
    return merged;
}

std::vector<Sphere> spheres_seen(CpuRays& rays, const PathSettings& settings, float scene_radius) {
    constexpr uint32_t kProbesAcross = 32;
    const vec2 spacing = vec2(settings.width, settings.height) / float(kProbesAcross);
    std::vector<vec3> points;
    for (uint32_t probe = 0; probe < kProbesAcross * kProbesAcross; ++probe) {
        const vec2 place = (vec2(uvec2(probe % kProbesAcross, probe / kProbesAcross)) + 0.5f) * spacing;
        const Path path = camera_path_through(settings, place, make_sampler(settings.seed, probe, 0));
        const Intersection hit = rays.closest(path);
        if (!sees_nothing(settings, path, hit)) points.push_back(path.origin + path.direction * hit.distance);
    }
    if (points.empty()) return {};

    // Medians, because the horizon would carry a mean far away.
    vec3 center;
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::sort(points, {}, [axis](const vec3& point) { return point[axis]; });
        center[axis] = points[points.size() / 2][axis];
    }
    std::ranges::sort(points, {}, [&](const vec3& point) { return glm::distance(point, center); });
    std::vector<Sphere> spheres;
    for (const size_t percent : {50, 90}) {
        const float radius = 2 * glm::distance(points[points.size() * percent / 100], center);
        if (radius > 0 && radius < scene_radius / 2) spheres.push_back({center, radius});
    }
    return spheres;
}

}  // namespace

PhotonTargets find_targets(const TraceScene& scene, CpuRays rays, const PathSettings& settings) {
    const SceneLayout& layout = scene.layout;
    const std::vector<Sphere> spheres = placement_spheres(layout);
    std::vector<Sphere> casters;
    for (size_t index = 0; index < spheres.size(); ++index) {
        if (spheres[index].radius > 0 && may_cast_caustics(*layout.materials[layout.placements[index].material])) {
            casters.push_back(spheres[index]);
        }
    }
    const Sphere whole = sphere_around([&](const auto& hold) { std::ranges::for_each(spheres, hold); });
    return {whole, cluster_spheres(casters), spheres_seen(rays, settings, whole.radius)};
}

}  // namespace dewdrop::trace
