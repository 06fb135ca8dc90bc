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

}  // namespace dewdrop::test
