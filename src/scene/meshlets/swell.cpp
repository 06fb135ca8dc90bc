#include "scene/meshlets/swell.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

#include "scene/unit_vector.hpp"

namespace dewdrop::meshlets {

Swollen swell(const WeldedMesh& welded, std::span<const Triangle> triangles, double area, float limit) {
    const LocalMesh local(welded, triangles);
    // Each triangle pushes its corners away from their opposite sides, which is the way that gains area fastest.
    std::vector<glm::vec3> outward(local.positions.size(), glm::vec3(0));
    std::vector<float> perimeters(outward.size(), 0);
    for (size_t start = 0; start < local.indices.size(); start += 3) {
        const glm::vec3 normal = unit_or(welded.area_vector(triangles[start / 3].points), glm::vec3(0));
        for (size_t side = 0; side < 3; ++side) {
            const glm::vec3 opposite = local.positions[local.indices[start + (side + 2) % 3]] -
                                       local.positions[local.indices[start + (side + 1) % 3]];
            outward[local.indices[start + side]] += glm::cross(normal, opposite);
            perimeters[local.indices[start + side]] += glm::length(opposite);
        }
    }
    // Within a flat surface the pushes cancel, and the point stays.
    constexpr float least_sharpness = 0.1f;
    for (size_t vertex = 0; vertex < outward.size(); ++vertex) {
        outward[vertex] /= std::max({glm::length(outward[vertex]), least_sharpness * perimeters[vertex], 1e-30f});
    }

    const auto moved = [&](uint32_t vertex, float distance) {
        return local.positions[vertex] + outward[vertex] * distance;
    };
    const auto area_at = [&](float distance) {
        double sum = 0;
        for (size_t start = 0; start < local.indices.size(); start += 3) {
            const auto corner = [&](size_t side) { return glm::dvec3(moved(local.indices[start + side], distance)); };
            sum += glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
        }
        return sum;
    };
    float distance = 0;
    for (int halvings = 1; halvings <= 8; ++halvings) {
        const float further = distance + std::ldexp(limit, -halvings);
        if (area_at(further) <= area) distance = further;
    }

    Swollen result{.area = area_at(distance)};
    for (uint32_t vertex = 0; vertex < local.points.size(); ++vertex)
        result.positions[local.points[vertex]] = moved(vertex, distance);
    return result;
}

}  // namespace dewdrop::meshlets
