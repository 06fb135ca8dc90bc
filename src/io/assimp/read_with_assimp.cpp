#include <algorithm>

#include "core/transfer.hpp"
#include "core/worker.hpp"
#include "io/assimp/draft.hpp"
#include "io/formats.hpp"
#include "io/image/codecs.hpp"
#include "io/mesh_repair.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {
namespace {

Draft draft_of(std::string_view bytes, DraftFormat format) {
    constexpr uint64_t kMebibyte = 1 << 20;
    // Far more than any sound file of this size needs.
    const WorkerLimits limits{2048 * kMebibyte + 200 * bytes.size(), 10 + 5 * bytes.size() / kMebibyte};
    try {
        return from_bytes<Draft>(
            Worker("assimp-worker").ask(std::string(1, static_cast<char>(format)).append(bytes), limits));
    } catch (const WorkerFailure& failure) {
        fail("it is damaged or too complex: the importer {}", failure.what());
    }
}

Model read_with_assimp(std::string_view bytes, DraftFormat format, const ModelPath& path,
                       const WarningHandler& on_warning) {
    Draft draft = draft_of(bytes, format);
    if (draft.parts.empty()) fail(kNoGeometryMessage);
    for (const std::string& warning : draft.warnings) warn(on_warning, "{}", warning);
    const MapLoader load_map = [&](const std::string& file) {
        const auto embedded = std::ranges::find(draft.images, file, &EmbeddedImage::name);
        return embedded != draft.images.end() ? decode_bitmap(embedded->bytes) : maps_beside(path)(file);
    };
    const auto materials = convert_materials(draft.materials, load_map, on_warning);
    const auto stand_ins =
        convert_materials(std::array{stand_in_material("", false), stand_in_material("", true)}, {}, on_warning);

    std::vector<Node>& nodes = draft.model.nodes;
    std::vector<Part> parts(draft.meshes.size());
    for (const auto& [node, number, material, origin] : draft.parts) {
        if (node >= nodes.size() || number >= parts.size() || material >= materials.size())
            fail("it is damaged: a mesh or a material is out of range");
        if (!parts[number].mesh) {
            Mesh& mesh = draft.meshes[number];
            validate_layout(mesh);
            if (mesh.topology == Topology::triangles) weld_vertices(mesh);
            const auto& look = material ? materials[*material] : stand_ins[mesh.colors.empty() ? 0 : 1];
            parts[number] = finish_part(std::move(mesh), look, on_warning);
        }
        if (origin != glm::dvec3(0)) nodes.push_back({.parent = node, .transform = {origin}});
        (origin != glm::dvec3(0) ? nodes.back() : nodes[node]).parts.push_back(parts[number]);
    }
    return std::move(draft.model);
}

}  // namespace

Model read_fbx(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning) {
    return read_with_assimp(bytes, DraftFormat::fbx, path, on_warning);
}

Model read_collada(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning) {
    return read_with_assimp(bytes, DraftFormat::collada, path, on_warning);
}

}  // namespace dewdrop
