#pragma once

#include <new>
#include <string>

#include "core/fail.hpp"

namespace dewdrop {

/// Runs `action`, putting `place` in front of the message of any Error from it.
template <typename Action>
auto with_context(const std::string& place, Action&& action) {
    try {
        return action();
    } catch (const Error& error) {
        fail("{}: {}", place, error.what());
    } catch (const std::bad_alloc&) {
        fail("{}: there is not enough memory for it", place);
    }
}

/// A handler that puts `place` in front of each warning.
inline WarningHandler with_prefix(const std::string& place, const WarningHandler& on_warning) {
    return [place, on_warning](const std::string& message) { warn(on_warning, "{}: {}", place, message); };
}

}  // namespace dewdrop
