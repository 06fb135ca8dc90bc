#pragma once

#include <cstdlib>

namespace dewdrop::test {

/// Tests run with Vulkan's validation layers unless $DEWDROP_NO_VALIDATION is set, for machines that lack them.
inline bool use_validation() {
    return std::getenv("DEWDROP_NO_VALIDATION") == nullptr;
}

}  // namespace dewdrop::test
