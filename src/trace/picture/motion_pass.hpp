#pragma once

#include <dewdrop/snapshot.hpp>

namespace dewdrop::trace {

/// How many pixels each point of a traced `depth` pass has moved since `before`. A ray cast finds the triangle that is
/// there; a point with none, such as one that a shader has displaced, is taken to have stood still.
Image motion_pass(const Snapshot& snapshot, const Snapshot& before, const Image& depth);

}  // namespace dewdrop::trace
