#include "accel/kernels/entry_points.hpp"

namespace dewdrop::trace {

Kernels sse2_kernels(Traversal traversal) {
    return choose_kernels(traversal);
}

}  // namespace dewdrop::trace
