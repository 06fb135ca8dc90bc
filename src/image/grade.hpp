#pragma once

#include <dewdrop/frame.hpp>

#include "image/tone_map.h"

namespace dewdrop::image {

/// Throws if an option is out of range.
void check(const DisplayOptions& options);

Grade grade_of(const DisplayOptions& options);

}  // namespace dewdrop::image
