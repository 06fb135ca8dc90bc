#include "trace/scene/sobol_table.hpp"

#include <array>

namespace dewdrop::trace {

std::vector<uvec4> make_sobol_table() {
    // Direction numbers with their bits reversed. The polynomials are x + 1, x^2 + x + 1 and x^3 + x + 1, and the first
    // numbers are Joe and Kuo's.
    constexpr uint32_t kBits = 16;
    std::array<uvec4, kBits> odd{{{1, 1, 1, 1}, {1, 3, 3, 3}, {1, 5, 3, 1}}};
    for (uint32_t k = 3; k < kBits; ++k) {
        odd[k] = {1, 2 * odd[k - 1].y ^ odd[k - 1].y, 2 * odd[k - 1].z ^ 4 * odd[k - 2].z ^ odd[k - 2].z,
                  4 * odd[k - 2].w ^ 8 * odd[k - 3].w ^ odd[k - 3].w};
    }
    std::vector<uvec4> table(512, uvec4(0));
    for (uint32_t entry = 0; entry < table.size(); ++entry) {
        for (uint32_t bit = 0; bit < 8; ++bit) {
            const uint32_t k = entry / 256 * 8 + 7 - bit;
            if ((entry >> bit & 1) != 0) table[entry] ^= reverse_bits(odd[k] << (31 - k));
        }
    }
    return table;
}

}  // namespace dewdrop::trace
