#pragma once

#include <filesystem>

namespace dewdrop::bench {

/// Times objects that a program moves through a Stage, by the clock and with picture and depth read back. Says whether
/// each last frame equals one drawn from nothing. `pictures` is a folder, or empty.
bool measure_moving_objects(bool has_gpu, const std::filesystem::path& pictures);

}  // namespace dewdrop::bench
