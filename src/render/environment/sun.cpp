#include "render/environment/sun.hpp"

#include <algorithm>

#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>

#include "core/color.hpp"

namespace dewdrop::render {
namespace {

/// What is left in the panorama, as a multiple of its mean luminance.
constexpr float kBrightestLeft = 20;
constexpr double kLeastShareOfPower = 0.1;

double total_power(const Panorama& radiance) {
    double power = 0;
    for (uint32_t y = 0; y < radiance.height(); ++y) {
        double row = 0;
        for (uint32_t x = 0; x < radiance.width; ++x) row += luminance(radiance.at(x, y));
        power += row * radiance.solid_angle(y);
    }
    return power;
}

/// The direction of the texel that is brightest.
glm::vec3 peak_direction(const Panorama& radiance) {
    const auto peak =
        std::ranges::max_element(radiance.texels, {}, [](const glm::vec4& texel) { return luminance(texel); });
    const size_t index = peak - radiance.texels.begin();
    return radiance.direction(index % radiance.width, index / radiance.width);
}

/// Calls `visit(texel, direction, solid_angle)` for each texel within the sun's radius of `axis`.
template <typename Visit>
void for_each_near(Panorama& radiance, const glm::vec3& axis, const Visit& visit) {
    for (uint32_t y = 0; y < radiance.height(); ++y) {
        if (std::abs(radiance.direction(0, y).y - axis.y) > kSunRadius) continue;
        for (uint32_t x = 0; x < radiance.width; ++x) {
            const glm::vec3 direction = radiance.direction(x, y);
            if (glm::distance(direction, axis) <= kSunRadius)
                visit(radiance.at(x, y), direction, radiance.solid_angle(y));
        }
    }
}

}  // namespace

std::optional<Sun> extract_sun(Panorama& radiance) {
    const double power = total_power(radiance);
    const glm::vec3 axis = peak_direction(radiance);
    double power_near = 0;
    for_each_near(radiance, axis, [&](const glm::vec4& texel, const glm::vec3&, float angle) {
        power_near += luminance(texel) * angle;
    });
    const auto limit = float(kBrightestLeft * std::max(power - power_near, 0.0) / (4 * glm::pi<double>()));
    const auto excess = [&](const glm::vec4& texel) {
        return luminance(texel) > limit ? texel * (1 - limit / luminance(texel)) : glm::vec4(0);
    };

    glm::dvec3 irradiance(0);
    glm::dvec3 moment(0);
    double spread = 0;
    for_each_near(radiance, axis, [&](const glm::vec4& texel, const glm::vec3& direction, float angle) {
        const glm::vec3 part = excess(texel) * angle;
        irradiance += part;
        moment += direction * luminance(part);
        spread += glm::dot(direction - axis, direction - axis) * luminance(part);
    });
    const double sun_power = luminance(irradiance);
    if (sun_power <= kLeastShareOfPower * power) return std::nullopt;

    for_each_near(radiance, axis, [&](glm::vec4& texel, const glm::vec3&, float) { texel -= excess(texel); });
    const float half_texel = glm::pi<float>() / radiance.width;
    return Sun{glm::normalize(moment), irradiance, std::max(float(std::sqrt(2 * spread / sun_power)), half_texel)};
}

}  // namespace dewdrop::render
