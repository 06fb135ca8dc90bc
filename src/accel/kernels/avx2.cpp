#include "accel/kernels/entry_points.hpp"

namespace dewdrop::trace {

Kernels avx2_kernels(Traversal traversal) {
    return choose_kernels(traversal);
}

}  // namespace dewdrop::trace
