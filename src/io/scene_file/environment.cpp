#include <cmath>

#include "io/scene_file/sections.hpp"
#include "scene/lighting/lighting_presets.hpp"

namespace dewdrop::scene_file {
namespace {

/// As RGB, without the negative values that lossy EXR leaves, and without NaN or infinity.
Image as_radiance(const Image& image) {
    constexpr float kLargestHalf = 65504;  // What a sun that overflowed a half float was at least.
    Image result{image.width, image.height, 3};
    result.values.reserve(size_t{image.width} * image.height * 3);
    for (size_t first = 0; first < image.values.size(); first += image.channels) {
        for (size_t channel = 0; channel < 3; ++channel) {
            const float value = image.values[first + (image.channels < 3 ? 0 : channel)];
            result.values.push_back(value > 0 ? (std::isinf(value) ? kLargestHalf : value) : 0);
        }
    }
    return result;
}

void read_background(const Value& background, Environment& environment) {
    constexpr std::string_view kNames[] = {"visible", "transparent", "hidden"};
    if (!background) return;
    if (!background.is_text() || background.text().starts_with('#')) {
        environment.backdrop = background.color();
        return;
    }
    const std::string_view name = kNames[background.choice(kNames)];
    environment.transparent = name == "transparent";
    if (name == "hidden") environment.backdrop = glm::vec3(0);
}

}  // namespace

void read_environment(const Value& table, Assets& assets, Scene& scene) {
    Environment& environment = scene.environment;
    const Value image = table["image"], color = table["color"];
    bool sky = false, studio = false;
    float intensity = 1;
    table["sky"].read(sky);
    table["studio"].read(studio);
    table["sun_disc"].read(scene.sun_disc);
    table["intensity"].read(intensity, kNotNegative);
    table["rotation"].read(environment.rotation);
    table["haze"].read(environment.haze, kPositive);
    read_background(table["background"], environment);

    studio = studio && !image && !color && !sky;
    if (studio) surround_with_studio(environment);
    if (image || color || studio) environment.color = (color ? color.color() : glm::vec3(1)) * intensity;
    scene.sky = sky ? intensity : 0;
    scene.studio_lighting = !image && !color && !sky && !studio;
    if (sky && (image || color)) {
        warn(assets.on_warning(), "{}: the sky replaces the image and colour", table["sky"].place());
    } else if (image) {
        const Image loaded = with_context(image.place(), [file = image.path()] { return load_image(file); });
        environment.image = std::make_shared<const Image>(as_radiance(loaded));
    } else if (scene.studio_lighting && table["intensity"]) {
        warn(assets.on_warning(), "{}: it has no effect without an image, a color or sky = true",
             table["intensity"].place());
    }
}

}  // namespace dewdrop::scene_file
