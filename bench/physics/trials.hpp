#pragma once

#include <cstdint>

// Many random scenes, each from its own seed. These print what they find, and return whether all was right.

/// Hulls that are dropped and thrown onto four kinds of ground.
bool run_drops(uint32_t count);

/// Bins of scanned objects, beside Bullet if asked. It is skipped without the shared data.
bool run_bins(uint32_t count, bool with_bullet);
