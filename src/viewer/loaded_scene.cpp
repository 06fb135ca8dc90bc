#include "viewer/loaded_scene.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

namespace dewdrop::viewer {
namespace {

using MaterialsByOwner = std::map<uint32_t, std::set<const Material*>>;

/// Empty if the file has no way to name it.
std::string table_of(const Scene& scene, uint32_t id, const Material& material, size_t siblings) {
    const size_t crowd = id - 1 - scene.objects.size(), cloth = crowd - scene.crowds.size();
    const bool is_object = id <= scene.objects.size(), is_crowd = !is_object && crowd < scene.crowds.size();
    const std::string owner = is_object  ? fmt::format("object.{}", id - 1)
                              : is_crowd ? fmt::format("crowd.{}", crowd)
                                         : fmt::format("cloth.{}", cloth);
    const bool has_model = is_crowd || (is_object && scene.objects[id - 1].model);
    const bool is_named =
        has_model && !material.name.empty() && material.name.find_first_of("\"=") == std::string::npos;
    return is_named ? owner + ".materials.\"" + material.name + '"' : siblings == 1 ? owner + ".material" : "";
}

std::vector<NamedMaterial> materials_of(const Scene& scene, const Snapshot& snapshot) {
    std::vector<NamedMaterial> materials;
    std::map<const Material*, size_t> places;
    MaterialsByOwner owned;
    const auto add = [&](const std::shared_ptr<const Material>& material, const std::string& owner, uint32_t id) {
        owned[id].insert(material.get());
        if (!places.try_emplace(material.get(), materials.size()).second) return;
        std::string label = owner.empty() ? fmt::format("object {}", id - 1) : owner;
        const size_t number = owned[id].size();
        if (!material->name.empty() || number > 1)
            label += ": " + (material->name.empty() ? std::to_string(number) : material->name);
        materials.push_back({label, material, id});
    };
    for (const auto& drawable : *snapshot.drawables) add(drawable->material, drawable->name, drawable->object_id);
    for (const auto& crowd : snapshot.crowds) {
        for (const Part& part : crowd->model->parts)
            add(part.material, crowd->name.empty() ? "crowd" : crowd->name, crowd->object_id);
    }
    for (const auto& [id, own] : owned) {
        for (const Material* material : own) {
            std::string table = table_of(scene, id, *material, own.size());
            if (!table.empty()) materials[places.at(material)].tables.push_back(std::move(table));
        }
    }
    return materials;
}

/// The viewer puts its own camera in a snapshot, which a shutter's instants would not follow.
Scene without_shutter(Scene scene) {
    scene.camera.shutter = 0;
    for (SceneCamera& camera : scene.other_cameras) camera.shutter = 0;
    return scene;
}

}  // namespace

LoadedScene::LoadedScene(std::filesystem::path file, SceneText source, const Scene& scene)
    : path(std::move(file)),
      text(std::move(source)),
      data(scene),
      simulation(without_shutter(scene)),
      opening(simulation.snapshot()),
      render(scene.render),
      duration(simulation.duration()),
      step(1 / scene.physics.rate),
      sky(scene.sky),
      has_physics(!scene.cloths.empty() ||
                  std::ranges::any_of(scene.objects, [](const Object& object) { return object.body.has_value(); })),
      materials(materials_of(scene, opening)),
      environment_intensity(text.has("environment.intensity") ? float(text.numbers("environment.intensity").at(0))
                                                              : 1) {
    for (const NamedMaterial& entry : materials) has_shaders |= entry.material->shader != nullptr;
    for (uint32_t index = 0; index < scene.objects.size(); ++index) {
        if (!scene.objects[index].variants.empty())
            variants[index] = text.string(fmt::format("object.{}.variant", index)).value_or("");
    }
}

}  // namespace dewdrop::viewer
