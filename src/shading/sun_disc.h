// The sun as a camera sees it, for every renderer.
#ifndef DEWDROP_SHADING_SUN_DISC_H
#define DEWDROP_SHADING_SUN_DISC_H

#include "gpu/shared.h"

#ifdef __cplusplus
#include <dewdrop/light.hpp>
#endif

SHARED_BEGIN(dewdrop::shading)

struct VisibleSun {
    vec3 toward;
    float chord;  ///< From there to its rim, between unit vectors. 0 if there is none.
    vec3 radiance;
    float padding;
};

/// It sets behind a level horizon. `direction` is of unit length.
SHARED_FUNCTION vec3 sun_along(IN(VisibleSun) sun, vec3 direction) {
    const vec3 offset = direction - sun.toward;
    return dot(offset, offset) < sun.chord * sun.chord && direction.y > 0.0f ? sun.radiance : vec3(0.0f);
}

#ifdef __cplusplus
inline VisibleSun visible_sun(const Environment& environment) {
    if (!environment.sun_disc || environment.backdrop || environment.transparent) return {};
    const SunDisc& disc = *environment.sun_disc;
    return {glm::normalize(disc.toward), 2 * std::sin(glm::radians(disc.angle) / 4), max(disc.radiance, 0.0f)};
}
#endif

SHARED_END

#endif
