#pragma once

#include "accel/shape_tree.hpp"

namespace dewdrop::trace {

/// Builds a kd-tree by the exact surface area heuristic in O(N log N), sorting the candidate planes only once (Wald
/// and Havran 2006). Triangles are clipped to the cells. The result does not depend on the number of threads.
ShapeTree build_kd_tree(const Geometry& geometry, const Shape& shape);

}  // namespace dewdrop::trace
