#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <glm/vec3.hpp>

namespace dewdrop {

/// Indices into a file's lists of attributes.
struct FaceCorner {
    static constexpr uint32_t kNone = UINT32_MAX;
    uint32_t position = 0;
    uint32_t normal = kNone;
    uint32_t uv = kNone;
    uint32_t color = kNone;
};

/// Cuts a polygon, which may be concave, and appends three corners for each triangle.
void triangulate(std::span<const FaceCorner> polygon, const std::vector<glm::dvec3>& positions,
                 std::vector<FaceCorner>& triangles);

}  // namespace dewdrop
