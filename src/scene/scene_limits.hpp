#pragma once

#include <cstddef>

// What one scene may hold in all.

namespace dewdrop {

constexpr size_t kMaxSceneMeshCopies = size_t{1} << 26;
constexpr size_t kMaxSceneLights = size_t{1} << 20;
constexpr size_t kMaxSceneBodies = 1'000'000;

}  // namespace dewdrop
