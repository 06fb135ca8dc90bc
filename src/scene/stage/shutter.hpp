#pragma once

#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// Throws unless the snapshot has no shutter, or two or more instants at rising times.
void validate_shutter(const Snapshot& snapshot);

/// The scene at `share` of the way from its shutter's opening to its closing. What does not move keeps its pointers.
Snapshot instant_of(const Snapshot& snapshot, double share);

}  // namespace dewdrop
