#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace dewdrop::physics {

struct Placement {
    glm::dvec3 position{0};  ///< Metres.
    glm::quat rotation{1, 0, 0, 0};
};

/// A grid of heights, centred on its origin in X and Z. Each cell is two triangles, split from its corner at -X, -Z
/// to that at +X, +Z; everything below them is solid.
struct HeightField {
    uint32_t columns = 0;        ///< Samples along X, at least 2.
    uint32_t rows = 0;           ///< Samples along Z, at least 2.
    glm::vec2 size{1};           ///< Metres along X and Z.
    std::vector<float> heights;  ///< Metres, row by row from -Z, each row from -X.
};

struct ShapeData;
struct CompoundPart;

/// What a body collides with. A shape never changes, is cheap to copy and may be shared by bodies, worlds and threads.
/// Lengths are metres, from 0.1 mm to 1,000 km. Each maker throws an Error that names what is wrong with its input.
class Shape {
public:
    /// A cube of 1 m.
    Shape();

    static Shape sphere(float radius);
    /// `size` holds whole edges.
    static Shape box(const glm::vec3& size);
    /// Along Y. `height` includes both caps, so it is at least twice `radius`.
    static Shape capsule(float radius, float height);
    /// Along Y, with flat ends. It is exactly round.
    static Shape cylinder(float radius, float height);
    /// Wraps any number of points. Past 128 corners, those that add least are left out.
    static Shape convex_hull(std::span<const glm::vec3> points);
    /// Up to 1,024 convex shapes, which may come from other compounds, as one solid.
    static Shape compound(std::span<const CompoundPart> parts);
    /// Two-sided triangles, three indices each, for bodies that are not dynamic.
    static Shape mesh(std::span<const glm::vec3> positions, std::span<const uint32_t> indices);
    /// For bodies that are not dynamic.
    static Shape height_field(HeightField field);
    /// A rectangle along X and Z, for bodies that are not dynamic. It stops bodies from both sides, and lifts one that
    /// starts in it toward +Y.
    static Shape plane(const glm::vec2& size);

    /// Cubic metres; 0 for a mesh, height field or plane. Where the parts of a compound overlap, each counts.
    float volume() const;
    glm::vec3 center_of_mass() const;
    /// The tensor about the centre of mass, in kg m^2, for `mass` kilograms spread evenly.
    glm::mat3 inertia(float mass) const;

private:
    friend struct ShapeData;
    explicit Shape(std::shared_ptr<const ShapeData> data) : data_(std::move(data)) {}

    std::shared_ptr<const ShapeData> data_;
};

struct CompoundPart {
    Shape shape;
    Placement placement;
};

}  // namespace dewdrop::physics
