// The start of the headers that are compiled as both C++ and GLSL, so that the CPU and the GPU trace with the same
// code. They keep to what both languages share: no swizzles, no methods, and a suffix on every float.
#ifndef DEWDROP_ACCEL_PORTABLE_H
#define DEWDROP_ACCEL_PORTABLE_H

#include "gpu/shared.h"

#ifdef __cplusplus

#include <bit>
#include <cmath>

/// Declares `Name`, the address of an array on whichever processor reads it. Its elements are `.at[index]`.
#define VIEW(Name, Type, alignment) using Name = dewdrop::trace::View<Type>  // NOLINT(*-macro-parentheses)

namespace dewdrop::trace {

template <typename T>
struct View {
    const T* at;
};

using glm::abs, glm::clamp, glm::exp, glm::floor, glm::max, glm::min, glm::mix, glm::sqrt;
using std::acos;

inline float arc_tangent(float y, float x) {
    return std::atan2(y, x);
}

/// For one word or a vector of them.
template <typename Words>
Words reverse_bits(Words bits) {
    bits = (bits >> 16U) | (bits << 16U);
    bits = ((bits >> 8U) & 0x00ff00ffU) | ((bits & 0x00ff00ffU) << 8U);
    bits = ((bits >> 4U) & 0x0f0f0f0fU) | ((bits & 0x0f0f0f0fU) << 4U);
    bits = ((bits >> 2U) & 0x33333333U) | ((bits & 0x33333333U) << 2U);
    return ((bits >> 1U) & 0x55555555U) | ((bits & 0x55555555U) << 1U);
}

}  // namespace dewdrop::trace

#else

#define VIEW(Name, Type, alignment) CONST_ARRAY(Name, Type, alignment)
#define arc_tangent atan
#define reverse_bits bitfieldReverse

#endif

SHARED_BEGIN(dewdrop::trace)

const uint kNone = 0xffffffffU;
const float kFarthest = 3e38f;
const float kJustUnderOne = 0.99999994f;

#ifdef __cplusplus
VIEW(FloatView, float, 4);
VIEW(UintView, uint, 4);
VIEW(Vec2View, vec2, 8);
VIEW(Vec3View, vec3, 4);
VIEW(Uvec4View, uvec4, 16);
#else
// spirv-opt confuses two kinds of address that differ only in name.
#define FloatView ConstFloats
#define UintView ConstUints
#define Vec2View ConstVec2s
#define Vec3View ConstVec3s
#define Uvec4View ConstUvec4s
#endif

SHARED_FUNCTION float largest(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

SHARED_FUNCTION float average(vec3 v) {
    return (v.x + v.y + v.z) * (1.0f / 3.0f);
}

SHARED_FUNCTION float square(float x) {
    return x * x;
}

SHARED_FUNCTION float root_or_zero(float x) {
    return sqrt(max(x, 0.0f));
}

/// `v` at unit length, or `fallback` if it has none.
SHARED_FUNCTION vec3 direction_or(vec3 v, vec3 fallback) {
    float squared = dot(v, v);
    return squared > 1e-36f ? v * (1.0f / sqrt(squared)) : fallback;
}

SHARED_END

#endif
