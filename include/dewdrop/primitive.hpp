#pragma once

#include <cstdint>

#include <dewdrop/mesh.hpp>

namespace dewdrop {

enum class PrimitiveType : uint8_t { box, sphere, capsule, plane, cylinder };

/// A simple shape, centred on the origin. Lengths are metres, above 0.
struct Primitive {
    PrimitiveType type = PrimitiveType::box;
    glm::dvec3 size{1};   ///< The whole edges of a box. A plane faces +Y and uses x and z.
    double radius = 0.5;  ///< Of a sphere, capsule or cylinder.
    double height = 2;    ///< Along Y. A capsule's is from tip to tip, so at least twice its radius.
};

/// Triangles with normals, tangents and one UV set. Throws for a length that is out of range.
Mesh make_mesh(const Primitive& primitive);

}  // namespace dewdrop
