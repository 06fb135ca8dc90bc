#pragma once

#include <span>
#include <utility>
#include <vector>

#include "accel/box.hpp"
#include "accel/geometry.hpp"

namespace dewdrop::trace {

/// Whether a triangle has an area, and corners that are finite and near enough for its test not to overflow.
bool is_traceable(const std::array<glm::vec3, 3>& corners);

/// The exact boxes of a shape's traceable triangles.
std::vector<Reference> triangle_references(const Geometry& geometry, const Shape& shape);

/// One for every triangle, for a tree that is to be refitted: one with no area may have some in another pose.
std::vector<Reference> refittable_references(const Geometry& geometry, const Shape& shape);

/// References with the rounding margin added, in which the triangles that fill their boxes worst are cut into pieces
/// (Karras and Aila 2013). There are at most `extra_share` more of them than triangles.
std::vector<Reference> split_references(const Geometry& geometry, const Shape& shape, float extra_share);

/// The world boxes of the instances whose shapes are not empty.
std::vector<Reference> instance_references(const Geometry& geometry, std::span<const Box> shape_boxes);

/// Boxes around the parts of a triangle inside `box` that lie below and above a plane. Either may be empty.
std::pair<Box, Box> split_triangle(const std::array<glm::vec3, 3>& corners, const Box& box, int axis, float plane);

Box box_around(std::span<const Reference> references);

}  // namespace dewdrop::trace
