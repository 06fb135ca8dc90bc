// Lights in floats.
#ifndef DEWDROP_SHADING_PUNCTUAL_LIGHT_H
#define DEWDROP_SHADING_PUNCTUAL_LIGHT_H

#include "shading/real.h"

#ifdef __cplusplus
#include <dewdrop/light.hpp>
#endif

SHARED_BEGIN(dewdrop::shading)

#include "shading/generic/punctual_light.h"

#ifdef __cplusplus
/// Its position is taken from `origin`.
PunctualLight pack_light(const Light& light, const glm::dvec3& origin);
#endif

SHARED_END

#endif
