#include "trace/bake.hpp"

#include <algorithm>
#include <numeric>

#include <tbb/parallel_for.h>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "scene/stage/rest_drawables.hpp"
#include "scene/validation/validate.hpp"
#include "trace/checks.hpp"
#include "trace/cpu/rays.hpp"

namespace dewdrop {
namespace trace {
namespace {

/// Where a triangle meets a vertex. Rays leave from just inside the triangle and around its own normal, so a convex
/// vertex is wholly open, and one on the seam of a floor and a wall is on the right side of both.
struct BakeCorner {
    glm::i64vec3 place;  ///< The vertex's position, rounded so that split vertices agree.
    uint32_t vertex = 0;
    uint32_t triangle = 0;
    vec3 origin;
    vec3 normal;
    float angle = 0;
};

BakeCorner make_corner(const TraceScene& scene, const SceneView& view, uint32_t triangle, int corner, double cell) {
    const auto points = scene.layout.geometry.corners(triangle);
    const vec3 first_edge = direction_or(points[(corner + 1) % 3] - points[corner], vec3(0));
    const vec3 second_edge = direction_or(points[(corner + 2) % 3] - points[corner], vec3(0));
    const float sine = glm::length(cross(first_edge, second_edge));

    Intersection inside{0, 0, 0, triangle, kNone};
    const uint32_t flags = placement_of(view, inside).flags;
    const TrianglePoint whole = triangle_point(view, inside, flags);
    constexpr float kLeastInset = 1e-3f;
    const float inset = std::clamp(16 * whole.clearance / std::sqrt(whole.area), kLeastInset, 1.0f / 3);
    inside.u = corner == 1 ? 1 - 2 * inset : inset;
    inside.v = corner == 2 ? 1 - 2 * inset : inset;
    const TrianglePoint point = triangle_point(view, inside, flags);

    const uint32_t vertex = scene.layout.geometry.triangles[triangle].vertices[corner];
    const vec3 normal = dot(point.front, scene.layout.normals[vertex]) < 0 ? -point.front : point.front;
    return {glm::round(glm::dvec3(points[corner]) / cell),
            vertex,
            triangle,
            leaving_point(point, normal),
            normal,
            normal == vec3(0) ? 0 : std::atan2(sine, dot(first_edge, second_edge))};
}

/// The corners of all triangles that have an area, in order of place and then of vertex.
std::vector<BakeCorner> sorted_corners(const TraceScene& scene, double size) {
    const SceneView view = scene.view(kOnHost);
    const double cell = std::max(size, 1e-12) * 0x1p-21;
    std::vector<BakeCorner> corners(3 * scene.layout.geometry.triangles.size());
    tbb::parallel_for(size_t{0}, corners.size(),
                      [&](size_t i) { corners[i] = make_corner(scene, view, i / 3, static_cast<int>(i % 3), cell); });
    std::erase_if(corners, [](const BakeCorner& corner) { return !(corner.angle > 0); });
    std::ranges::stable_sort(corners, {}, [](const BakeCorner& corner) {
        return std::tie(corner.place.x, corner.place.y, corner.place.z, corner.vertex);
    });
    return corners;
}

/// Parts the corners at one place into those that are smooth with one another. A vertex's corners stay together.
std::vector<std::vector<BakeCorner>> smooth_groups(std::span<const BakeCorner> corners, std::span<const vec3> normals) {
    constexpr float kSharpestSmoothCosine = 0.75f;
    std::vector<std::vector<BakeCorner>> groups;
    std::vector<vec3> group_normals;
    for (auto first = corners.begin(); first != corners.end();) {
        const auto last =
            std::find_if(first, corners.end(), [&](const BakeCorner& other) { return other.vertex != first->vertex; });
        const vec3 faces = std::accumulate(first, last, vec3(0), [](const vec3& sum, const BakeCorner& corner) {
            return sum + corner.normal * corner.angle;
        });
        const vec3 normal = direction_or(normals[first->vertex], direction_or(faces, first->normal));
        const auto alike = [&](const vec3& other) { return dot(other, normal) > kSharpestSmoothCosine; };
        const auto group = static_cast<size_t>(std::ranges::find_if(group_normals, alike) - group_normals.begin());
        if (group == groups.size()) {
            groups.emplace_back();
            group_normals.push_back(normal);
        }
        groups[group].insert(groups[group].end(), first, last);
        first = last;
    }
    return groups;
}

float open_share(CpuRays& rays, std::span<const BakeCorner> corners, const BakeOptions& options) {
    std::vector<float> angles;
    for (const BakeCorner& corner : corners) angles.push_back(corner.angle);
    std::vector<float> bounds(angles.size() + 1);
    fill_intervals(angles, bounds);

    constexpr uint32_t kRaysAtOnce = 256;
    std::array<Query, kRaysAtOnce> queries;
    std::array<CpuRays::Coverage, kRaysAtOnce> coverages;
    std::array<Intersection, kRaysAtOnce> hits;
    float open = 0;
    for (uint32_t first = 0; first < options.rays; first += kRaysAtOnce) {
        const uint32_t count = std::min(kRaysAtOnce, options.rays - first);
        for (uint32_t i = 0; i < count; ++i) {
            const Sampler sampler = make_sampler(options.seed, corners[0].vertex, first + i);
            vec4 u = sample_set(rays.view().sobol, sampler, 0);
            const BakeCorner& corner = corners[sample_interval({bounds.data()}, 0, corners.size(), u.z)];
            const ShadowRay shadow{corner.origin, static_cast<float>(options.distance),
                                   basis_around(corner.normal) * sample_cosine(u)};
            queries[i] =
                rays.query_for(shadow, {0, 0, 0, corner.triangle, kNone}, sample_key(sampler, 0), coverages[i]);
        }
        rays.any({queries.data(), count}, hits.data());
        for (uint32_t i = 0; i < count; ++i) open += average(rays.transmittance(queries[i], hits[i].triangle != kNone));
    }
    return min(open / static_cast<float>(options.rays), 1.0f);
}

/// For each vertex of the merged shape.
std::vector<float> bake_vertices(const TraceScene& scene, double size, const BakeOptions& options) {
    const Accelerator accelerator(scene.layout.geometry);
    const LightTables no_lights;
    const std::vector<BakeCorner> corners = sorted_corners(scene, size);
    std::vector<size_t> starts;
    for (size_t i = 0; i <= corners.size(); ++i) {
        if (i == 0 || i == corners.size() || corners[i].place != corners[i - 1].place) starts.push_back(i);
    }
    std::vector<float> access(scene.layout.normals.size(), 1);
    tbb::parallel_for(size_t{1}, starts.size(), [&](size_t place) {
        CpuRays rays(scene, no_lights, accelerator);
        const std::span<const BakeCorner> here(&corners[starts[place - 1]], starts[place] - starts[place - 1]);
        for (const std::vector<BakeCorner>& group : smooth_groups(here, scene.layout.normals)) {
            const float open = open_share(rays, group, options);
            for (const BakeCorner& corner : group) access[corner.vertex] = open;
        }
    });
    return access;
}

}  // namespace

std::vector<std::vector<float>> bake_drawables(const DrawableList& drawables, const BakeOptions& options) {
    check_range("the number of rays", options.rays, 1, BakeOptions::kMaxRays);
    if (!(options.distance >= 0)) fail("the distance is {}; expected 0 or more metres", options.distance);
    check_drawables(drawables);
    const Bounds bounds = bounds_of(drawables);
    const double size = bounds.empty() ? 0 : glm::length(bounds.size());
    BakeOptions settled = options;
    settled.distance = options.distance > 0 ? std::min(options.distance, size) : size / 2;

    // Every copy is merged, since each has surroundings of its own.
    const TraceScene scene(lay_out(drawables, choose_origin(bounds, bounds.center()), SIZE_MAX));
    const std::vector<float> merged = bake_vertices(scene, size, settled);

    std::vector<std::vector<float>> access;
    for (const auto& drawable : drawables) access.emplace_back(drawable->mesh->positions.size(), 1.0f);
    std::vector<float> copies_seen(drawables.size());
    for (size_t placement = 0; placement < scene.layout.placements.size(); ++placement) {
        const uint32_t drawable = scene.layout.sources[placement].drawable;
        const Triangle& first = scene.layout.geometry.triangles[scene.layout.placements[placement].first_triangle];
        const float* baked = &merged[first.vertices.x - drawables[drawable]->mesh->indices[0]];
        const float weight = 1 / ++copies_seen[drawable];
        for (float& mean : access[drawable]) mean = std::lerp(mean, *baked++, weight);
    }
    return access;
}

}  // namespace trace

Model bake_access(Model model, const BakeOptions& options) {
    validate(model);
    std::vector<std::vector<float>> access = trace::bake_drawables(drawables_at_rest(model, true), options);
    auto next = access.begin();
    for (Node& node : model.nodes) {
        for (Part& part : node.parts) {
            const auto baked = std::make_shared<Mesh>(*part.mesh);
            baked->access = std::move(*next++);
            part.mesh = baked;
        }
    }
    return model;
}

}  // namespace dewdrop
