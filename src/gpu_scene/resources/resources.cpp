#include "gpu_scene/resources/resources.hpp"

#include <algorithm>

#include "core/error_context.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop::gpu_scene {

std::vector<ResidentPart> Resources::get(std::span<const Part> parts, std::span<const std::string_view> names,
                                         Use use) {
    std::vector<MeshRequest> requests;
    requests.reserve(parts.size());
    for (const auto& [mesh, material] : parts) {
        requests.push_back({mesh});
        if (use == Use::raster) requests.back().meshlets = displaces(*material) ? Seams::open : Seams::welded;
    }
    const auto meshes = meshes_.get(requests);

    std::vector<ResidentPart> resident;
    resident.reserve(parts.size());
    for (size_t index = 0; index < parts.size(); ++index) {
        const Part& part = parts[index];
        ResidentPart& made =
            resident.emplace_back(ResidentPart{part, meshes[index], {}, materials_.get(part.material)});
        if (use == Use::raster) made.meshlets = std::exchange(made.mesh, made.mesh->attributes);
        if (!part.material->shader) continue;
        const std::string place = names[index].empty() ? "an object with no name" : fmt::format("\"{}\"", names[index]);
        made.binding = with_context(place, [&] { return shaders_.get(part.mesh, part.material); });
    }
    return resident;
}

std::shared_ptr<const ResidentPoses> Resources::get(const std::shared_ptr<const Pose>& pose) {
    return poses_.get(pose.get(), {pose}, [&] { return ResidentPoses(device_, std::array{pose.get()}); });
}

std::shared_ptr<const ResidentCrowd> Resources::get(const std::shared_ptr<const Crowd>& crowd) {
    if (!crowd) fail("a snapshot's crowd is null");
    return crowds_.get(crowd.get(), {crowd}, [&] {
        validate_characters(*crowd);
        auto clips = clips_.get(crowd->model.get(), {crowd->model}, [&] {
            validate(*crowd);
            return ResidentClips(device_, *crowd->model);
        });
        std::vector<MeshRequest> requests;
        requests.reserve(crowd->model->parts.size());
        for (const Part& part : crowd->model->parts) requests.push_back({part.mesh});
        return ResidentCrowd(device_, *crowd, std::move(clips), meshes_.get(requests), get(crowd->ground));
    });
}

std::shared_ptr<const ResidentTerrain> Resources::get(const std::shared_ptr<const Terrain>& terrain) {
    if (!terrain) return nullptr;
    return terrains_.get(terrain.get(), {terrain}, [&] { return ResidentTerrain(device_, materials_, *terrain); });
}

void Resources::sweep() {
    const bool is_short = is_memory_short();
    crowds_.sweep(is_short);
    clips_.sweep(is_short);
    terrains_.sweep(is_short);
    poses_.sweep(is_short);
    shaders_.sweep(is_short);
    materials_.sweep(is_short);
    meshes_.sweep(is_short);
    ray_meshes_.sweep(is_short);
}

}  // namespace dewdrop::gpu_scene
