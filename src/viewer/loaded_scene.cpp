#include "viewer/loaded_scene.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

namespace dewdrop::viewer {
namespace {

std::vector<NamedMaterial> materials_of(const Snapshot& snapshot) {
    std::vector<NamedMaterial> materials;
    std::set<const Material*> seen;
    std::map<uint32_t, int> counts;
    const auto add = [&](const std::shared_ptr<const Material>& material, const std::string& owner, uint32_t id) {
        if (!seen.insert(material.get()).second) return;
        std::string label = owner.empty() ? fmt::format("object {}", id - 1) : owner;
        const int number = ++counts[id];
        if (!material->name.empty() || number > 1)
            label += ": " + (material->name.empty() ? std::to_string(number) : material->name);
        materials.push_back({label, material, id});
    };
    for (const auto& drawable : *snapshot.drawables) add(drawable->material, drawable->name, drawable->object_id);
    for (const auto& crowd : snapshot.crowds) {
        for (const Part& part : crowd->model->parts)
            add(part.material, crowd->name.empty() ? "crowd" : crowd->name, crowd->object_id);
    }
    return materials;
}

/// The viewer puts its own camera in a snapshot, which a shutter's instants would not follow.
Scene without_shutter(Scene scene) {
    scene.camera.shutter = 0;
    return scene;
}

}  // namespace

LoadedScene::LoadedScene(std::filesystem::path file, const Scene& scene)
    : path(std::move(file)),
      simulation(without_shutter(scene)),
      opening(simulation.snapshot()),
      render(scene.render),
      duration(simulation.duration()),
      step(1 / scene.physics.rate),
      sky(scene.sky),
      has_physics(!scene.cloths.empty() ||
                  std::ranges::any_of(scene.objects, [](const Object& object) { return object.body.has_value(); })),
      materials(materials_of(opening)) {
    for (const NamedMaterial& entry : materials) has_shaders |= entry.material->shader != nullptr;
}

}  // namespace dewdrop::viewer
