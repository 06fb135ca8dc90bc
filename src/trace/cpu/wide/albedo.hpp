// The tables of GgxAlbedo, for eight lanes.
#pragma once

#include "shading/brdf.h"
#include "trace/cpu/wide/lanes.hpp"

namespace dewdrop::trace::wide {

using shading::AlbedoTables;

inline Vec2s ggx_albedo(AlbedoTables tables, Floats cos_view, Floats roughness) {
    constexpr float kLast = shading::kGgxAlbedoSize - 1;
    // In this order, NaN becomes 0.
    const Floats x = min(max(splat(0), sqrt(cos_view)), 1) * kLast, y = min(max(splat(0), roughness), 1) * kLast;
    const Floats column = _mm256_floor_ps(min(x, kLast - 1)), row = _mm256_floor_ps(min(y, kLast - 1));
    const Mask first = __builtin_convertvector(row * float{shading::kGgxAlbedoSize} + column, Mask);
    const auto along_row = [&](uint32_t offset) {
        const auto [left_x, left_y, right_x, right_y] =
            transposed([&](uint32_t lane) { return _mm_loadu_ps(&tables->table()[first[lane] + offset].x); });
        return Vec2s{mix(left_x, right_x, x - column), mix(left_y, right_y, x - column)};
    };
    const Vec2s low = along_row(0), high = along_row(shading::kGgxAlbedoSize);
    return {mix(low.x, high.x, y - row), mix(low.y, high.y, y - row)};
}

inline Floats sheen_albedo(AlbedoTables tables, Floats cos_view, Floats roughness) {
    return each_lane([&](uint32_t lane) { return tables->sheen_at(cos_view[lane], roughness[lane]); });
}

}  // namespace dewdrop::trace::wide
