#pragma once

#include <optional>

#include "physics/shapes/shape_data.hpp"

// Where the particles, edges and triangles of a cloth face a shape. All is in the frame of the shape.
namespace dewdrop::physics {

/// A plane, by its height below a point of the cloth.
struct Facing {
    vec3 normal{0};
    float height = kHuge;
};

/// A particle's expected path through one period.
struct ParticlePath {
    vec3 start;
    vec3 motion;
    float reach;  ///< What is farther than this from the path cannot be touched.

    Aabb box() const { return Aabb::around(start, vec3(reach)).swept(motion); }

    /// Taken where the particle arrives, so that a curved body that only passes by does not sweep it along.
    std::optional<Facing> facing(const Convex& part) const;
    /// The nearest triangle, and the nearest face that turns well away from it, as in the corner of a room.
    FixedList<Facing, 2> facings(const Surface& surface) const;

private:
    std::optional<Facing> facing_at(const Convex& part, float share) const;
};

/// A triangle of cloth, and the nearest thing to each of its edges and to its inside that its corners would not feel.
struct FacetProbe {
    struct Find {
        Facing facing;
        vec3 weights{0};
    };

    Triangle corners;
    uint8_t own_edges;
    float reach;
    Aabb box;
    std::array<Find, 4> finds;  ///< For the edge from each corner, and then for the inside.

    FacetProbe(const Triangle& triangle, uint8_t edges, float metres);

    /// For a part that is smaller than the triangle every way.
    void face_small_part(const Convex& part);
    void face_long_part(const Convex& part);
    void face_crease(const vec3& from, const vec3& to);

private:
    void face_edges(const Convex& part);
    void offer_nearest(const Facing& facing, const vec3& point);
};

/// Whether the edge from a corner of a surface's triangle is a rim, or bends the surface more tightly than a cloth of
/// this spacing could follow. It is true for only one of the triangles at an edge.
bool is_crease(const Triangle& corners, const Wings& wings, int side, float spacing);

}  // namespace dewdrop::physics
