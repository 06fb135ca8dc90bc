// The files in shading/generic are written in the types Real1 to Real3x3, Uint1 and Bool1, so that one text serves GLSL
// and C++, floats and doubles, and eight paths at once in AVX2. They have no include guards: each user names the types,
// and then includes them in a namespace of its own. This header names them for single floats.
//
// Code that may run in lanes chooses with pick(), and branches only to skip what no lane needs.
#ifndef DEWDROP_SHADING_REAL_H
#define DEWDROP_SHADING_REAL_H

#include "gpu/shared.h"

#ifdef __cplusplus

#include <cmath>
#include <numbers>

namespace dewdrop::shading {

using glm::abs, glm::atan, glm::cos, glm::exp, glm::pow, glm::sin, glm::sqrt;

using Real1 = float;
using Real2 = glm::vec2;
using Real3 = glm::vec3;
using Real4 = glm::vec4;
using Real3x3 = glm::mat3;
using Uint1 = uint32_t;
using Bool1 = bool;

constexpr float kPi = std::numbers::pi_v<float>;

}  // namespace dewdrop::shading

#else

#define Real1 float
#define Real2 vec2
#define Real3 vec3
#define Real4 vec4
#define Real3x3 mat3
#define Uint1 uint
#define Bool1 bool

#endif

SHARED_BEGIN(dewdrop::shading)

/// The same value in every lane.
SHARED_FUNCTION float splat(float value) {
    return value;
}

SHARED_FUNCTION bool any_lane(bool holds) {
    return holds;
}

SHARED_FUNCTION float pick(bool takes_first, float first, float second) {
    return takes_first ? first : second;
}

SHARED_FUNCTION vec3 pick(bool takes_first, vec3 first, vec3 second) {
    return takes_first ? first : second;
}

SHARED_END

#endif
