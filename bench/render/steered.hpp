#pragma once

#include <filesystem>

namespace dewdrop::bench {

/// Times the CPU's share of a frame of 1,000 characters that are each steered and kept cross-fading: as a crowd, and
/// with an Animator each. Says whether each last frame equals one drawn from nothing. `pictures` is a folder, or empty.
bool measure_steered_characters(bool has_gpu, const std::filesystem::path& pictures);

}  // namespace dewdrop::bench
