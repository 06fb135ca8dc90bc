#pragma once

#include <utility>

#include <fmt/core.h>

#include <dewdrop/error.hpp>

namespace dewdrop {

/// Throws an Error. The message names the file and place, if any, then the cause, then the remedy.
template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Error(fmt::format(format, std::forward<Args>(args)...));
}

/// Passes a warning to the handler, if there is one.
template <typename... Args>
void warn(const WarningHandler& handler, fmt::format_string<Args...> format, Args&&... args) {
    if (handler) handler(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace dewdrop
