#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <dewdrop/model.hpp>

#include "io/import/classic_material.hpp"

namespace dewdrop {

struct DraftPart {
    uint32_t node = 0;
    uint32_t mesh = 0;
    uint32_t material = 0;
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
    uint32_t meshes_left_out = 0;  ///< For having only points or lines.
};

std::string draft_to_bytes(Draft draft);
Draft draft_from_bytes(std::string_view bytes);

// These read a file with assimp, which a damaged one can crash.
Draft draft_from_fbx(std::string_view bytes);
Draft draft_from_collada(std::string_view bytes);

}  // namespace dewdrop
