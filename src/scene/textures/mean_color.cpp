#include "scene/textures/mean_color.hpp"

#include <glm/vec4.hpp>

#include "core/color.hpp"

namespace dewdrop {

glm::vec3 mean_color(const Texture& texture) {
    if (!texture.image) return glm::vec3(1);
    constexpr size_t stride = 4 * 61;
    const std::vector<uint8_t>& bytes = texture.image->rgba;
    glm::dvec4 sum(0);
    for (size_t first = 0; first < bytes.size(); first += stride) {
        sum += glm::dvec4(srgb_to_linear(bytes[first] / 255.0f), srgb_to_linear(bytes[first + 1] / 255.0f),
                          srgb_to_linear(bytes[first + 2] / 255.0f), 1);
    }
    return glm::dvec3(sum) / sum.w;
}

}  // namespace dewdrop
