#include "physics/simd/all_kernels.hpp"

namespace dewdrop::physics {

Kernels sse2_kernels() {
    return compiled_kernels();
}

}  // namespace dewdrop::physics
