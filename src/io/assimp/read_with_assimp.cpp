#include <algorithm>

#include "core/fail.hpp"
#include "io/assimp/child_process.hpp"
#include "io/assimp/draft.hpp"
#include "io/formats.hpp"
#include "io/image/codecs.hpp"
#include "io/mesh_repair.hpp"
#include "scene/validate.hpp"

namespace dewdrop {
namespace {

/// Far more than any sound file of this size needs.
ChildLimits limits_for(uint64_t file_bytes) {
    constexpr uint64_t kMebibyte = 1 << 20;
    return {.memory_bytes = 2048 * kMebibyte + 200 * file_bytes, .cpu_seconds = 10 + 5 * file_bytes / kMebibyte};
}

Model read_with_assimp(std::string_view bytes, Draft (*draft_from)(std::string_view),
                       const std::filesystem::path& folder, const WarningHandler& on_warning) {
    Draft draft = draft_from_bytes(
        run_in_child_process([&] { return draft_to_bytes(draft_from(bytes)); }, limits_for(bytes.size())));
    if (draft.parts.empty()) fail(kNoFacesMessage);
    if (draft.meshes_left_out > 0) {
        warn(on_warning, "{} meshes of points or lines are left out; only faces are drawn", draft.meshes_left_out);
    }
    const MapLoader load_map = [&](const std::string& file) {
        const auto embedded = std::ranges::find(draft.images, file, &EmbeddedImage::name);
        return embedded != draft.images.end() ? decode_bitmap(embedded->bytes) : maps_in(folder)(file);
    };
    const auto materials = convert_materials(draft.materials, load_map, on_warning);

    std::vector<Part> parts(draft.meshes.size());
    for (const auto [node, mesh, material] : draft.parts) {
        if (node >= draft.model.nodes.size() || mesh >= parts.size() || material >= materials.size()) {
            fail("it is damaged: a mesh or a material is out of range");
        }
        if (!parts[mesh].mesh) {
            validate_layout(draft.meshes[mesh]);
            weld_vertices(draft.meshes[mesh]);
            parts[mesh] = finish_part(std::move(draft.meshes[mesh]), materials[material], on_warning);
        }
        draft.model.nodes[node].parts.push_back(parts[mesh]);
    }
    return std::move(draft.model);
}

}  // namespace

Model read_fbx(std::string_view bytes, const std::filesystem::path& path, const WarningHandler& on_warning) {
    return read_with_assimp(bytes, draft_from_fbx, path.parent_path(), on_warning);
}

Model read_collada(std::string_view bytes, const std::filesystem::path& path, const WarningHandler& on_warning) {
    return read_with_assimp(bytes, draft_from_collada, path.parent_path(), on_warning);
}

}  // namespace dewdrop
