#pragma once

#include <cstddef>

#include <dewdrop/crowd.hpp>

namespace dewdrop {

/// A valid crowd at `time` as ordinary drawables, for what cannot pose characters itself.
///
/// Each character has its exact pose as long as all of the posed meshes together stay within `max_triangles`. Past
/// that, characters share the nearest of as many evenly spaced poses of their clip as fit.
DrawableList drawables_of(const Crowd& crowd, double time, size_t max_triangles = 4'000'000);

/// The snapshot with its crowds turned into drawables.
Snapshot with_crowds_expanded(Snapshot snapshot);

}  // namespace dewdrop
