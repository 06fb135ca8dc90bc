#include "scene/lighting/lighting_presets.hpp"

#include <algorithm>
#include <array>

#include <glm/gtc/constants.hpp>
#include <tbb/parallel_for.h>

#include "scene/lighting/equirect.hpp"

namespace dewdrop {
namespace {

template <typename Radiance>
std::shared_ptr<const Image> paint_environment(uint32_t width, const Radiance& radiance_from) {
    Image image{width, width / 2, 3, std::vector<float>(size_t{3} * width * width / 2)};
    tbb::parallel_for(0U, image.height, [&](uint32_t y) {
        for (uint32_t x = 0; x < image.width; ++x) {
            const glm::vec2 uv = (glm::vec2(x, y) + 0.5f) / glm::vec2(image.width, image.height);
            const glm::vec3 radiance = radiance_from(equirect_direction(uv));
            std::ranges::copy(std::array{radiance.r, radiance.g, radiance.b}, image.at(x, y));
        }
    });
    return std::make_shared<const Image>(std::move(image));
}

struct Softbox {
    glm::vec3 direction;  ///< For a camera on the +Z side.
    glm::vec2 half_size;  ///< As seen from a metre away.
    glm::vec3 radiance;

    glm::vec3 seen_along(const glm::vec3& ray) const {
        const glm::vec3 axis = glm::normalize(direction);
        if (glm::dot(ray, axis) <= 0) return glm::vec3(0);
        const glm::vec3 across = glm::normalize(glm::cross(axis, {0, 1, 0}));
        const glm::vec2 place =
            glm::vec2(glm::dot(ray, across), glm::dot(ray, glm::cross(across, axis))) / glm::dot(ray, axis);
        const glm::vec2 inside = 1.0f - glm::smoothstep(half_size * 0.8f, half_size * 1.2f, glm::abs(place));
        return radiance * inside.x * inside.y;
    }
};

constexpr glm::vec3 kTowardKeyLight(-0.55f, 0.75f, 0.6f);

glm::vec3 studio_radiance(const glm::vec3& ray) {
    constexpr std::array softboxes{
        Softbox{kTowardKeyLight, {0.32f, 0.26f}, {3.6f, 3.5f, 3.3f}},
        Softbox{{0.9f, 0.2f, 0.45f}, {0.2f, 0.5f}, {1.5f, 1.6f, 1.75f}},
        Softbox{{0.35f, 0.7f, -0.75f}, {0.55f, 0.18f}, {3.0f, 3.0f, 3.1f}},
        Softbox{{-0.9f, 0.1f, -0.45f}, {0.12f, 0.5f}, {1.6f, 1.6f, 1.6f}},
    };
    const float floor = glm::mix(0.2f, 0.38f, glm::smoothstep(0.0f, 0.8f, -ray.y));
    const float walls = glm::mix(0.6f, 0.34f, std::abs(ray.y));
    glm::vec3 radiance(glm::mix(floor, walls, glm::smoothstep(-0.12f, 0.04f, ray.y)));
    for (const Softbox& softbox : softboxes) radiance += softbox.seen_along(ray);
    return radiance;
}

/// How many vertical thicknesses of air lie along a ray, allowing for the Earth's curve (Rozenberg's formula).
float air_mass(float height_of_ray) {
    const float height = std::max(height_of_ray, 0.0f);
    return 1 / (height + 0.025f * std::exp(-11 * height));
}

// Optical depths straight up.
constexpr glm::vec3 kAirDepth(0.046f, 0.108f, 0.265f);
constexpr float kHazeDepth = 0.025f;

/// Light scattered once by air and haze, plus an even glow that stands for the later bounces.
glm::vec3 sky_radiance(const glm::vec3& ray, const glm::vec3& toward_sun) {
    constexpr float haze_forwardness = 0.7f;
    constexpr glm::vec3 later_bounces(0.5f, 0.68f, 1.0f);

    const float cosine = glm::dot(ray, toward_sun);
    const float air_phase = 0.75f * (1 + cosine * cosine);
    const float haze_phase = (1 - haze_forwardness * haze_forwardness) /
                             std::pow(1 + haze_forwardness * (haze_forwardness - 2 * cosine), 1.5f);
    const glm::vec3 depth = kAirDepth + kHazeDepth;
    // Air seen overhead is high up, where sunlight has come through less of the rest and is less reddened.
    const float sun_path = glm::mix(0.7f, 0.2f, std::sqrt(std::abs(ray.y))) * air_mass(toward_sun.y);
    const glm::vec3 scattered_once =
        (kAirDepth * air_phase + kHazeDepth * haze_phase) / depth * glm::exp(-depth * sun_path);
    const glm::vec3 glow = later_bounces * (0.15f + 0.85f * std::sqrt(std::max(toward_sun.y, 0.0f)));
    const float daylight = glm::smoothstep(-0.2f, 0.02f, toward_sun.y);
    return (scattered_once + glow) * (1.0f - glm::exp(-depth * air_mass(ray.y))) * daylight / (4 * glm::pi<float>());
}

}  // namespace

void surround_with_studio(Environment& environment) {
    environment.image = paint_environment(256, studio_radiance);
    if (!environment.backdrop) environment.backdrop = glm::vec3(0.115f, 0.12f, 0.13f);
}

void add_studio_lighting(Snapshot& snapshot) {
    // The camera's right stays level even when it looks straight down.
    const glm::dvec3 right = snapshot.camera.rotation * glm::dvec3(1, 0, 0);
    const auto turn = float(std::atan2(-right.z, right.x));

    Environment& environment = snapshot.environment;
    environment.color = glm::vec3(1);
    environment.rotation = glm::degrees(turn);
    surround_with_studio(environment);
    snapshot.lights.push_back(
        {.color = {1, 0.97f, 0.92f},
         .intensity = 1.1f,
         .direction = glm::angleAxis(turn, glm::vec3(0, 1, 0)) * -glm::normalize(kTowardKeyLight)});
}

std::shared_ptr<const Image> sky_image(const glm::vec3& toward_sun, float sun_intensity) {
    constexpr glm::vec3 ground_albedo(0.22f, 0.2f, 0.17f);
    constexpr float brightening = 1.8f;  // Stands for the clouds and haze that make real shade lighter than pure air's.
    const glm::vec3 sun = glm::normalize(toward_sun);
    const glm::vec3 ground =
        ground_albedo * (std::max(sun.y, 0.0f) / glm::pi<float>() + 2.0f * sky_radiance({0, 1, 0}, sun));
    return paint_environment(512, [&](const glm::vec3& ray) {
        const glm::vec3 sky = brightening * sky_radiance(ray, sun);
        return sun_intensity * glm::mix(sky, ground, glm::smoothstep(0.0f, 0.25f, -ray.y));
    });
}

SunDisc make_sun_disc(const Light& sun) {
    SunDisc disc{.toward = -glm::normalize(sun.direction)};
    if (sun.angle > 0) disc.angle = sun.angle;
    const float sine = std::sin(glm::radians(disc.angle) / 2);
    const glm::vec3 through_air = glm::exp(-(kAirDepth + kHazeDepth) * (air_mass(disc.toward.y) - 1));
    disc.radiance = sun.color * sun.intensity * through_air / (glm::pi<float>() * sine * sine);
    return disc;
}

}  // namespace dewdrop
