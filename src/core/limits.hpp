#pragma once

#include <string_view>

namespace dewdrop {

/// Throws unless `value` is from `low` to `high`, which NaN is not. `name` is such as "the number of rays".
void check_range(std::string_view name, double value, double low, double high);

/// Throws if `bytes` are more than the machine has or the process may take. Linux grants such a request, and kills the
/// process with no message once the pages are touched.
void check_memory(double bytes, std::string_view what, std::string_view remedy);

}  // namespace dewdrop
