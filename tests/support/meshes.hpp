#pragma once

#include <dewdrop/mesh.hpp>

namespace dewdrop::test {

/// A closed, lumpy ball of radius near 1, with about 4 * rings * rings triangles.
Mesh lumpy_ball(uint32_t rings);

}  // namespace dewdrop::test
