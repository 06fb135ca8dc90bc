#pragma once

#include <new>
#include <type_traits>

/// Assigns the result of a call by building it where it is to stay. A plain assignment builds it word by word on the
/// stack and copies it in wider pieces, and each such load stalls until the stores before it have retired.
#define SET_IN_PLACE(target, ...) ::new (&(target)) std::remove_reference_t<decltype(target)>(__VA_ARGS__)
