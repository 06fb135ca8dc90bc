#pragma once

#include <vector>

#include "scene/animation/clips.hpp"

namespace dewdrop {

/// One appearance of a part of a model, with its vertices where a pose puts them.
struct Piece {
    size_t node;
    Part part;
    std::vector<glm::vec3> positions;
};

/// In the order of the nodes. `space` applies to the whole model.
std::vector<Piece> pieces_of(const Model& model, const ModelPose& pose, const glm::dmat4& space);

/// The triangles of several pieces as one mesh.
struct JoinedPieces {
    std::vector<glm::vec3> positions;
    std::vector<uint32_t> indices;

    void add(const Piece& piece);
};

}  // namespace dewdrop
