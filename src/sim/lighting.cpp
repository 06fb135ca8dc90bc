#include "sim/lighting.hpp"

#include <algorithm>
#include <set>

#include "scene/lighting_presets.hpp"

namespace dewdrop {
namespace {

Light default_sun() {
    return {.intensity = 3, .direction = glm::normalize(glm::vec3(-1, -2, -1))};
}

/// Textured surfaces that glow no brighter than white, or only in spots, are details such as a display or a label, and
/// cannot light a picture.
bool is_lamp(const Material& material) {
    constexpr uint8_t kDark = 32;
    if (material.unlit || material.emission == glm::vec3(0)) return false;
    const bool is_textured = material.emission_texture.image || material.color_texture.image;
    if (is_textured && glm::all(glm::lessThanEqual(material.emission, glm::vec3(1)))) return false;
    if (!material.emission_texture.image) return true;
    const std::vector<uint8_t>& rgba = material.emission_texture.image->rgba;
    size_t glowing = 0;
    for (size_t i = 0; i + 3 < rgba.size(); i += 4) glowing += std::max({rgba[i], rgba[i + 1], rgba[i + 2]}) > kDark;
    return glowing * 4 >= rgba.size() / 4;
}

bool is_lit(const Scene& scene, const Snapshot& opening) {
    if (!scene.lights.empty() || !opening.lights.empty() || scene.environment.color != glm::vec3(0)) return true;
    std::set<const Material*> materials;
    for (const auto& drawable : *opening.drawables) materials.insert(drawable->material.get());
    for (const Crowd& crowd : scene.crowds) {
        for (const Part& part : crowd.model->parts) materials.insert(part.material.get());
    }
    return std::ranges::any_of(materials, [](const Material* material) { return is_lamp(*material); });
}

void add_sky(Lighting& lighting, float brightness, std::vector<Light> candidates) {
    candidates.insert(candidates.begin(), lighting.lights.begin(), lighting.lights.end());
    const auto found = std::ranges::find(candidates, LightType::directional, &Light::type);
    const Light sun = found != candidates.end() ? *found : lighting.lights.emplace_back(default_sun());
    lighting.environment.image = make_sky(-sun.direction, sun.intensity);
    lighting.environment.color = glm::vec3(brightness);
    lighting.environment.rotation = 0;
}

}  // namespace

Lighting resolve_lighting(const Scene& scene, const Snapshot& opening) {
    Lighting lighting{scene.environment, scene.lights};
    if (scene.sky > 0) {
        add_sky(lighting, scene.sky, opening.lights);
    } else if (scene.studio_lighting && !is_lit(scene, opening)) {
        Snapshot studio = opening;
        add_studio_lighting(studio);
        lighting = {studio.environment, studio.lights};
        lighting.environment.transparent = scene.environment.transparent;
        if (scene.environment.backdrop) lighting.environment.backdrop = scene.environment.backdrop;
    }
    return lighting;
}

}  // namespace dewdrop
