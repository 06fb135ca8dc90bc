#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <dewdrop/image.hpp>

namespace dewdrop {

enum class LightType : uint8_t { directional, point, spot, rectangle, disc };

/// A light in glTF's units. A white matte surface facing it has radiance `intensity` / pi, divided by the squared
/// distance for point and spot lights. A rectangle or a disc has `intensity` as its radiance, on the side that it
/// shines from. Lights with a size show in reflections, but no camera sees them and they block nothing.
struct Light {
    LightType type = LightType::directional;
    glm::vec3 color{1};  ///< Linear; multiplies the intensity.
    float intensity = 1;
    glm::dvec3 position{0};         ///< Metres.
    glm::vec3 direction{0, -1, 0};  ///< The way the light travels; unit length.
    float range = 0;                ///< Metres. Light is scaled by clamp(1 - (distance / range)^4, 0, 1); 0 is endless.
    float inner_angle = 0;          ///< Spot: degrees from the axis at which fading starts,
    float outer_angle = 45;         ///< and at which it ends, at most 90.
    bool shadows = true;

    float radius = 0;       ///< Metres, of a disc, or of the ball that a point or spot light shines from.
    float angle = 0;        ///< Directional: degrees across its disc, at most 90. The sun's is 0.53.
    glm::vec2 size{1};      ///< Rectangle: its width and height in metres,
    glm::vec3 up{0, 1, 0};  ///< and roughly the way its height runs. If this is along `direction`, -Z is used.

    bool operator==(const Light&) const = default;
};

/// The sun as a camera sees it in the sky. It lights nothing: a directional light does that.
struct SunDisc {
    glm::vec3 toward{0, 1, 0};  ///< Unit length.
    float angle = 0.53f;        ///< Degrees across.
    glm::vec3 radiance{0};

    bool operator==(const SunDisc&) const = default;
};

/// Light from all around, infinitely far away: `color` times `image`, if there is one.
struct Environment {
    glm::vec3 color{0};  ///< Radiance. It starts black, so set it to 1 to use an image as it is.
    /// Equirectangular radiance. The top row is +Y, the middle of the image is +X, and +Z is to the right of it.
    std::shared_ptr<const Image> image;
    float rotation = 0;  ///< Degrees, anticlockwise about +Y.

    /// Radiance shown behind the scene in place of the environment, which still lights it.
    std::optional<glm::vec3> backdrop;
    bool transparent = false;  ///< Leaves the background black, with an alpha of 0.

    /// Metres of air that hide 63% of what is behind them, in the colour of the horizon; 0 is clear.
    float haze = 0;

    std::optional<SunDisc> sun_disc;  ///< Hidden by a backdrop, and in a transparent picture.

    bool operator==(const Environment&) const = default;
};

}  // namespace dewdrop
