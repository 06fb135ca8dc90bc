#pragma once

#include <dewdrop/snapshot.hpp>

namespace dewdrop {

bool has_shadow_catchers(const Snapshot& snapshot);

/// The scene without what casts shadows on its catchers: only they are left, and what lights them.
Snapshot bare_catchers_of(const Snapshot& snapshot);

}  // namespace dewdrop
