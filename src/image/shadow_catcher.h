// What a shadow catcher shows, in every renderer.
#ifndef DEWDROP_IMAGE_SHADOW_CATCHER_H
#define DEWDROP_IMAGE_SHADOW_CATCHER_H

#include "gpu/shared.h"

SHARED_BEGIN(dewdrop::image)

// `lit` is the catcher's radiance in the scene, and `bare` with nothing on it. The layer that is put over `background`
// would turn `bare` into `lit`: it hides what the dimmest channel has lost, and adds back the rest.
SHARED_FUNCTION vec4 with_caught_light(vec3 lit, vec3 bare, vec4 background) {
    const float faintest = 1e-3f * max(bare.r, max(bare.g, bare.b));
    float kept = 1.0f;
    for (int channel = 0; channel < 3; ++channel) {
        if (bare[channel] > faintest) kept = min(kept, lit[channel] / bare[channel]);
    }
    vec3 added = max(lit - bare * kept, 0.0f);
    // Light that hides nothing would vanish from a transparent picture.
    const float alpha = max(mix(1.0f - kept, 1.0f, background.a), min(max(added.r, max(added.g, added.b)), 1.0f));
    // Pages blend pictures after the screen's gamma, which would turn the faint tint of a shadow into a strong one.
    const float gamma = mix(2.2f, 1.0f, background.a);
    added *= pow(clamp(added / max(alpha, 1e-9f), 1e-9f, 1.0f), vec3(gamma - 1.0f));
    return vec4(added + vec3(background) * kept, alpha);
}

SHARED_END

#endif
