#pragma once

#include <algorithm>

namespace dewdrop::physics {

/// The errors of an attempt at a step, each as a share of what is allowed.
struct Strain {
    float turn = 0;  ///< How far a body turned while its contacts stayed as they were found.
    float dip = 0;   ///< How far a corner that was no contact swung into another body.
    float sink = 0;  ///< How far a contact or joint yielded during the attempt.
    float give = 0;  ///< How far one yields under its lasting load.

    void include(const Strain& other) {
        *this = {std::max(turn, other.turn), std::max(dip, other.dip), std::max(sink, other.sink),
                 std::max(give, other.give)};
    }
};

}  // namespace dewdrop::physics
