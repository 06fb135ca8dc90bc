#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace dewdrop {

/// What every function throws for bad input or a failing device. The message is meant for the user as it stands.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Receives problems that did not stop the work, on the thread that asked for it. An empty handler drops them.
using WarningHandler = std::function<void(const std::string& message)>;

}  // namespace dewdrop
