#include "render/geometry/residents.hpp"

#include <algorithm>

#include "core/error_context.hpp"
#include "scene/validate.hpp"

namespace dewdrop::render {

std::vector<ResidentPart> Residents::get(const std::vector<Part>& parts, const std::vector<std::string_view>& names) {
    std::vector<MeshRequest> requests;
    requests.reserve(parts.size());
    for (const auto& [mesh, material] : parts)
        requests.push_back({mesh, displaces(*material) ? Seams::open : Seams::welded});
    const auto meshes = meshes_.get(requests);

    std::vector<ResidentPart> resident;
    for (size_t index = 0; index < parts.size(); ++index) {
        const Part& part = parts[index];
        resident.push_back({meshes[index], materials_.get(part.material)});
        if (!part.material->shader) continue;
        const std::string place = names[index].empty() ? "an object with no name" : fmt::format("\"{}\"", names[index]);
        resident.back().binding = with_context(place, [&] { return shaders_.get(part.mesh, part.material); });
    }
    return resident;
}

Batches Residents::get(const DrawableList& drawables) {
    Batches batches(drawables.size());
    std::vector<size_t> fresh;
    std::vector<Part> parts;
    std::vector<std::string_view> names;
    for (size_t index = 0; index < drawables.size(); ++index) {
        const Drawable* drawable = drawables[index].get();
        if (!drawable || !drawable->mesh || !drawable->material) fail("drawable {} needs a mesh and a material", index);
        batches[index] = drawables_.find(drawable);
        if (batches[index]) continue;
        fresh.push_back(index);
        parts.push_back({drawable->mesh, drawable->material});
        names.emplace_back(drawable->name);
    }
    const std::vector<ResidentPart> resident = get(parts, names);
    for (size_t index = 0; index < fresh.size(); ++index) {
        const auto& drawable = drawables[fresh[index]];
        batches[fresh[index]] =
            drawables_.get(drawable.get(), [&] { return make_batch(device_, drawable, resident[index]); });
    }
    return batches;
}

CrowdBatches Residents::upload(const std::shared_ptr<const Crowd>& crowd) {
    validate(*crowd);
    const std::vector<Part>& parts = crowd->model->parts;
    const std::vector<ResidentPart> resident = get(parts, std::vector<std::string_view>(parts.size(), crowd->name));
    std::vector<std::shared_ptr<const ResidentMesh>> meshes;
    std::ranges::transform(resident, std::back_inserter(meshes), &ResidentPart::mesh);
    const std::shared_ptr<const Batch> ground = get(crowd->ground);
    // Holding the terrain through its batch keeps that in the cache.
    CrowdBatches batches{ResidentCrowd(device_, crowd, meshes, {ground, ground ? ground->terrain.get() : nullptr})};
    for (size_t part = 0; part < parts.size(); ++part)
        batches.parts.push_back(std::make_shared<const Batch>(make_batch(batches.resident, part, resident[part])));
    return batches;
}

Crowds Residents::get(const std::vector<std::shared_ptr<const Crowd>>& crowds) {
    Crowds entries;
    for (const auto& crowd : crowds) {
        if (!crowd) fail("a snapshot's crowd is null");
        const auto entry = crowds_.get(crowd.get(), [&] { return upload(crowd); });
        if (std::ranges::count(entries, entry) == 0) entries.push_back(entry);
    }
    return entries;
}

std::shared_ptr<const Batch> Residents::get(const std::shared_ptr<const Terrain>& terrain) {
    if (!terrain) return nullptr;
    return terrains_.get(terrain.get(), [&] {
        return make_batch(std::make_shared<const ResidentTerrain>(device_, materials_, terrain));
    });
}

}  // namespace dewdrop::render
