#pragma once

#include <string>

#include <gmock/gmock.h>

#include <dewdrop/error.hpp>

namespace dewdrop::test {

/// The message of the Error that `action` throws, or "" if it throws none.
template <typename Action>
std::string error_from(Action&& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

/// Keeps the warnings that its handler is given, one to a line.
struct Warnings {
    std::string text;

    WarningHandler handler() {
        return [this](const std::string& message) { text += message + '\n'; };
    }
};

}  // namespace dewdrop::test
