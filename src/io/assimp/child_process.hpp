#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace dewdrop {

struct ChildLimits {
    uint64_t memory_bytes = 0;  ///< Beyond what the process already has.
    uint64_t cpu_seconds = 0;
};

/// Runs `work` in a forked copy of this process and returns what it returned, so that nothing it does can bring this
/// one down. What it throws is thrown here as an Error, and so is a crash or a limit being reached. It has no other
/// threads, so it must not wait for any.
std::string run_in_child_process(const std::function<std::string()>& work, const ChildLimits& limits);

}  // namespace dewdrop
