#pragma once

#include <span>

#include <dewdrop/snapshot.hpp>

#include "json.hpp"

namespace dewdrop::cli {

/// The keys "parts", "classes" and "objects" of a frame's JSON.
Json describe_labels(const Snapshot& snapshot, std::span<const ObjectRecord> objects, glm::uvec2 picture);

}  // namespace dewdrop::cli
