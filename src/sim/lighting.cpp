#include "sim/lighting.hpp"

#include <algorithm>
#include <set>

#include "core/color.hpp"
#include "core/error_context.hpp"
#include "scene/lighting/lighting_presets.hpp"
#include "sim/actor_set.hpp"

namespace dewdrop {
namespace {

Light default_sun() {
    return {.intensity = 3, .direction = glm::normalize(glm::vec3(-1, -2, -1))};
}

/// Surfaces that glow no brighter than white, or only in spots, are details such as a display or a label, and cannot
/// light a picture.
bool is_lamp(const Material& material) {
    constexpr uint8_t kDark = 32;
    if (material.unlit || glm::all(glm::lessThanEqual(material.emission, glm::vec3(1)))) return false;
    if (!material.emission_texture.image) return true;
    const std::vector<uint8_t>& rgba = material.emission_texture.image->rgba;
    size_t glowing = 0;
    glm::u8vec3 brightest(0);
    for (size_t i = 0; i + 3 < rgba.size(); i += 4) {
        glowing += std::max({rgba[i], rgba[i + 1], rgba[i + 2]}) > kDark;
        brightest = glm::max(brightest, glm::u8vec3(rgba[i], rgba[i + 1], rgba[i + 2]));
    }
    const auto outshines_white = [&](int channel) {
        return material.emission[channel] * srgb_to_linear(brightest[channel] / float{UINT8_MAX}) > 1;
    };
    return glowing * 4 >= rgba.size() / 4 && std::ranges::any_of(std::array{0, 1, 2}, outshines_white);
}

bool is_lit(const Scene& scene, const Snapshot& opening) {
    if (!scene.lights.empty() || !opening.lights.empty() || scene.environment.color != glm::vec3(0)) return true;
    std::set<const Material*> materials;
    for (const auto& drawable : *opening.drawables) {
        if (drawable->mesh->topology == Topology::triangles) materials.insert(drawable->material.get());
    }
    for (const Crowd& crowd : scene.crowds) {
        for (const Part& part : crowd.model->parts) materials.insert(part.material.get());
    }
    return std::ranges::any_of(materials, [](const Material* material) { return is_lamp(*material); });
}

const Light* first_sun(const std::vector<Light>& lights) {
    const auto found = std::ranges::find(lights, LightType::directional, &Light::type);
    return found == lights.end() ? nullptr : &*found;
}

}  // namespace

Lighting::Lighting(const Scene& scene, const Snapshot& opening)
    : environment_(scene.environment), lights_(scene.lights), shows_sun_(scene.sky > 0 && scene.sun_disc) {
    for (size_t index = 0; index < scene.light_groups.size(); ++index) {
        const LightGroup& group = scene.light_groups[index];
        if (!group.path.empty())
            with_context(described("light", group.name, index), [&] { paths_.emplace_back(group, lights_.size()); });
    }
    if (scene.sky > 0) {
        environment_.color = glm::vec3(scene.sky);
        environment_.rotation = 0;
        const Light* sun = first_sun(lights_);
        sun_moves_ = sun ? std::ranges::count(paths_, sun - lights_.data(), &LightPath::light) > 0
                         : first_sun(opening.lights) != nullptr;
        if (!sun_moves_) update_sky(sun ? *sun : lights_.emplace_back(default_sun()));
    } else if (scene.studio_lighting && !is_lit(scene, opening)) {
        Snapshot studio = opening;
        add_studio_lighting(studio);
        environment_ = studio.environment;
        lights_ = studio.lights;
        environment_.transparent = scene.environment.transparent;
        if (scene.environment.backdrop) environment_.backdrop = scene.environment.backdrop;
    }
}

double Lighting::duration() const {
    double longest = 0;
    for (const LightPath& path : paths_) longest = std::max(longest, path.duration());
    return longest;
}

void Lighting::update_sky(const Light& sun) {
    if (sun != sun_) environment_.image = sky_image(-sun.direction, sun.intensity);
    sun_ = sun;
}

void Lighting::add_to(Snapshot& snapshot) {
    for (const LightPath& path : paths_) path.move(lights_, snapshot.time);
    snapshot.lights.insert(snapshot.lights.begin(), lights_.begin(), lights_.end());
    if (sun_moves_) {
        // A new sky is costly to make and to filter, so it moves in steps of less than half a degree.
        constexpr float kStepsPerUnit = 256;
        const Light& sun = *first_sun(snapshot.lights);
        update_sky({.intensity = sun.intensity, .direction = glm::round(sun.direction * kStepsPerUnit)});
    }
    snapshot.environment = environment_;
    if (shows_sun_) snapshot.environment.sun_disc = make_sun_disc(*first_sun(snapshot.lights));
}

}  // namespace dewdrop
