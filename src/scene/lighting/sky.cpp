#include <dewdrop/sky.hpp>

#include "scene/lighting/lighting_presets.hpp"
#include "scene/validation/validate_snapshot.hpp"

namespace dewdrop {

Environment make_sky(const Light& sun, float brightness) {
    validate(sun, 0);
    return {.color = glm::vec3(brightness),
            .image = sky_image(-sun.direction, sun.intensity),
            .sun_disc = make_sun_disc(sun)};
}

}  // namespace dewdrop
