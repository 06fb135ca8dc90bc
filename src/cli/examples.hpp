#pragma once

#include <string>
#include <string_view>

namespace dewdrop::cli {

/// The end of a command's help, or of the program's own for "".
std::string examples_of(std::string_view command);

}  // namespace dewdrop::cli
