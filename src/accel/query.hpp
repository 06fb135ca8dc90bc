#pragma once

#include <cstdint>

#include <glm/vec3.hpp>

#include "accel/geometry.hpp"

namespace dewdrop::trace {

/// How rays that are traced together lie.
enum class Bundle : uint8_t { scattered, coherent };

/// Decides whether a hit counts. It may be asked in any order, and more than once about the same triangle.
struct HitFilter {
    bool (*accepts)(void* context, const Intersection& hit) = nullptr;
    void* context = nullptr;
    bool sees_all = false;  ///< Otherwise only filtered triangles are passed to it.
};

struct Query {
    glm::vec3 origin{0};
    float near = 0;  ///< Hits are farther than this, which is not negative,
    glm::vec3 direction{0, 0, 1};
    float far = kFarthest;  ///< and no farther than this.
    /// Where the ray starts. A thin triangle's distance is imprecise, so no offset could rule out hitting it again.
    uint32_t ignored_triangle = kNone;
    uint32_t ignored_instance = kNone;
    const HitFilter* filter = nullptr;
};

}  // namespace dewdrop::trace
