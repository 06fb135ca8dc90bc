#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace dewdrop::physics {

/// Gives each constraint the first colour that neither of its two nodes has yet, so that those of one colour can be
/// solved at once. There is no limit to the colours.
class Coloring {
public:
    void reset(size_t nodes) { nodes_.assign(nodes, {}); }

    uint32_t add(uint32_t first, uint32_t second) {
        Node& a = nodes_[first];
        Node& b = nodes_[second];
        const auto color = static_cast<uint32_t>(std::countr_one(a.used | b.used));
        if (color < kTracked) {
            a.used |= uint32_t{1} << color;
            b.used |= uint32_t{1} << color;
            return color;
        }
        a.beyond = b.beyond = std::max(a.beyond, b.beyond) + 1;
        return kTracked + a.beyond - 1;
    }

private:
    static constexpr uint32_t kTracked = 32;

    struct Node {
        uint32_t used = 0;    ///< A bit for each of the first colours.
        uint32_t beyond = 0;  ///< Later colours are handed out in rising order.
    };

    std::vector<Node> nodes_;
};

}  // namespace dewdrop::physics
