#include "scene/stage/shadow_catchers.hpp"

#include <algorithm>

namespace dewdrop {
namespace {

bool is_shadow_catcher(const std::shared_ptr<const Drawable>& drawable) {
    return drawable && drawable->material && drawable->material->shadow_catcher;
}

/// What glows only in places, or no brighter than white, is a thing that has a display or a label.
bool is_plain_lamp(const std::shared_ptr<const Drawable>& drawable) {
    if (!drawable || !drawable->material) return false;
    const Material& material = *drawable->material;
    return !material.unlit && !material.emission_texture.image &&
           glm::any(glm::greaterThan(material.emission, glm::vec3(1)));
}

}  // namespace

bool has_shadow_catchers(const Snapshot& snapshot) {
    return snapshot.drawables && std::ranges::any_of(*snapshot.drawables, is_shadow_catcher);
}

Snapshot bare_catchers_of(const Snapshot& snapshot) {
    DrawableList kept = snapshot.drawables ? *snapshot.drawables : DrawableList();
    std::erase_if(kept, [](const auto& drawable) { return !is_shadow_catcher(drawable) && !is_plain_lamp(drawable); });
    Snapshot bare{snapshot.time, snapshot.camera, snapshot.environment, snapshot.lights,
                  std::make_shared<const DrawableList>(std::move(kept))};
    if (!snapshot.shutter) return bare;
    std::vector<Snapshot> instants;
    for (const Snapshot& instant : *snapshot.shutter) {
        Snapshot& own = instants.emplace_back(bare_catchers_of(instant));
        if (*own.drawables == *bare.drawables) own.drawables = bare.drawables;
    }
    bare.shutter = std::make_shared<const std::vector<Snapshot>>(std::move(instants));
    return bare;
}

}  // namespace dewdrop
