#pragma once

#include <string>
#include <tuple>
#include <vector>

#include <dewdrop/model.hpp>

#include "io/import/classic_material.hpp"

namespace dewdrop {

struct DraftPart {
    uint32_t node = 0;
    uint32_t mesh = 0;
    std::optional<uint32_t> material;
    glm::dvec3 origin{0};  ///< What the mesh's positions are measured from, in the node's space.
};

struct EmbeddedImage {
    std::string name;  ///< As a map gives it.
    std::string bytes;
};

/// A model with indices in place of pointers, so that it can pass from one process to another. Its nodes have no parts,
/// lights or cameras, and nothing in it is checked yet.
struct Draft {
    Model model;
    std::vector<DraftPart> parts;
    std::vector<Mesh> meshes;
    std::vector<ClassicMaterial> materials;
    std::vector<EmbeddedImage> images;
    std::vector<std::string> warnings;
};

/// The first byte of a request to the worker that makes drafts. The file's bytes follow.
enum class DraftFormat : char { fbx, collada };

// clang-format off
inline auto transferred_fields(MorphTarget& it) { return std::tie(it.positions, it.normals); }
inline auto transferred_fields(Mesh& it) {
    return std::tie(it.indices, it.positions, it.normals, it.uvs, it.colors, it.influences_per_vertex, it.influences,
                    it.morph_targets, it.topology, it.name);
}
inline auto transferred_fields(Node& it) { return std::tie(it.name, it.parent, it.transform, it.skin, it.morph_weights); }
inline auto transferred_fields(Skin& it) { return std::tie(it.joints, it.inverse_binds); }
inline auto transferred_fields(Track& it) { return std::tie(it.node, it.property, it.interpolation, it.times, it.values); }
inline auto transferred_fields(Clip& it) { return std::tie(it.name, it.duration, it.tracks); }
inline auto transferred_fields(Model& it) { return std::tie(it.nodes, it.skins, it.clips); }
inline auto transferred_fields(ClassicMap& it) { return std::tie(it.file, it.placement); }
inline auto transferred_fields(ClassicMaterial& it) { return std::tie(it.name, it.shading, it.maps, it.ignored); }
inline auto transferred_fields(EmbeddedImage& it) { return std::tie(it.name, it.bytes); }
inline auto transferred_fields(Draft& it) {
    return std::tie(it.model, it.parts, it.meshes, it.materials, it.images, it.warnings);
}
// clang-format on

}  // namespace dewdrop
