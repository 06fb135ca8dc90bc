#include "physics/shapes/polytope.hpp"

#include <bitset>

namespace dewdrop::physics {

Polytope::Polytope(const std::array<dvec3, 4>& tetrahedron) {
    for (const dvec3& corner : tetrahedron) corners_.push_back(corner);
    const dvec3& base = tetrahedron[0];
    const bool apex_above = dot(cross(tetrahedron[1] - base, tetrahedron[2] - base), tetrahedron[3] - base) > 0;
    const uint8_t second = apex_above ? 2 : 1;
    const uint8_t third = apex_above ? 1 : 2;
    add_facet(0, second, third);
    add_facet(second, 0, 3);
    add_facet(third, second, 3);
    add_facet(0, third, 3);
}

void Polytope::add_facet(uint8_t first, uint8_t second, uint8_t third) {
    const dvec3 area = cross(corners_[second] - corners_[first], corners_[third] - corners_[first]);
    const double size = length(area);
    // A facet with no area gets a plane that nothing is above and that is never the nearest.
    const dvec3 normal = size > 0 ? area / size : dvec3(0);
    facets_.push_back({{first, second, third}, normal, size > 0 ? dot(normal, corners_[first]) : kHuge});
}

bool Polytope::expand(const dvec3& point, double tolerance) {
    if (corners_.full()) return false;

    // The horizon is made of those edges of the visible facets that only one of them has.
    using Edge = std::array<uint8_t, 2>;
    FixedList<Edge, 6 * kMaxHullCorners> horizon;
    FixedList<uint32_t, 2 * kMaxHullCorners> visible;
    for (uint32_t index = 0; index < facets_.size(); ++index) {
        const Facet& facet = facets_[index];
        if (facet.height_of(point) <= tolerance) continue;
        visible.push_back(index);
        for (int side = 0; side < 3; ++side) {
            const Edge edge{facet.corners[side], facet.corners[(side + 1) % 3]};
            const Edge* twin = std::find_if(horizon.begin(), horizon.end(), [&](const Edge& other) {
                return other[0] == edge[1] && other[1] == edge[0];
            });
            if (twin == horizon.end()) {
                horizon.push_back(edge);
            } else {
                horizon.remove_at(twin - horizon.begin());
            }
        }
    }
    if (horizon.empty() || horizon.size() > visible.size() + 2) return false;
    std::bitset<kMaxHullCorners> passed;
    for (const Edge& edge : horizon) {
        if (passed[edge[0]]) return false;
        passed[edge[0]] = true;
    }

    while (!visible.empty()) facets_.remove_at(visible.pop_back());
    const auto added = static_cast<uint8_t>(corners_.size());
    corners_.push_back(point);
    for (const Edge& edge : horizon) add_facet(edge[0], edge[1], added);
    return true;
}

}  // namespace dewdrop::physics
