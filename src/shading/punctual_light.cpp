#include "shading/punctual_light.h"

#include "scene/unit_vector.hpp"

namespace dewdrop::shading {

PunctualLight pack_light(const Light& light, const glm::dvec3& origin) {
    const bool has_range = light.type != LightType::directional && light.range > 0;
    PunctualLight packed{.position = light.position - origin,
                         .inverse_range_squared = has_range ? 1 / (light.range * light.range) : 0,
                         .direction = light.type == LightType::point ? vec3(0) : unit_or(light.direction, {0, -1, 0}),
                         .intensity = max(light.color * light.intensity, 0.0f),
                         .cone_offset = 1};
    if (light.type == LightType::spot) {
        const float outer = std::cos(glm::radians(light.outer_angle));
        packed.cone_scale = 1 / std::max(std::cos(glm::radians(light.inner_angle)) - outer, 1e-5f);
        packed.cone_offset = -outer * packed.cone_scale;
    }
    return packed;
}

}  // namespace dewdrop::shading
