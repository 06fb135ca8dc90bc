#include "render/lighting/light_record.hpp"

#include "scene/lighting/light_shape.hpp"

namespace dewdrop::render {

Light stand_in_for_panel(Light panel) {
    const float area = panel_area(panel);
    panel.type = LightType::spot;
    panel.intensity *= area;
    panel.radius = std::sqrt(area / shading::kPi);
    panel.inner_angle = 0;
    panel.outer_angle = 90;
    return panel;
}

uint32_t flags_of(const Light& light) {
    return (is_panel(light) ? kFlatLight : 0) | (has_size(light) ? kSharpEdgedLight | kSoftShadows : 0);
}

float radius_of(const Light& light) {
    return light.type == LightType::directional ? std::sin(glm::radians(light.angle / 2)) : light.radius;
}

}  // namespace dewdrop::render
