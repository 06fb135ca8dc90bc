#pragma once

#include <map>
#include <span>
#include <string>

#include <assimp/scene.h>

#include "io/assimp/draft.hpp"

// From assimp's data to a Draft's.

namespace dewdrop {

template <typename T>
std::span<T> listed(T* entries, size_t count) {
    return {entries, entries ? count : 0};
}

inline std::string text_of(const aiString& text) {
    return {text.data, text.length};
}

inline glm::vec3 vector_of(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}

inline glm::dmat4 matrix_of(const aiMatrix4x4& rows) {
    return {rows.a1, rows.b1, rows.c1, 0, rows.a2, rows.b2, rows.c2, 0,
            rows.a3, rows.b3, rows.c3, 0, rows.a4, rows.b4, rows.c4, 1};
}

using NodesByName = std::map<std::string, uint32_t>;

/// Its influences are left to the caller. So are the indices of points and lines, which a finished mesh does not have.
Mesh mesh_of(const aiMesh& source);

/// Adds to `images` those of its maps that are inside the file.
ClassicMaterial material_of(const aiMaterial& source, const aiScene& scene, std::vector<EmbeddedImage>& images);

Clip clip_of(const aiAnimation& source, const NodesByName& nodes, const Model& model);

/// `to_model` leads from the scene's root to metres with Y up.
Draft make_draft(const aiScene& scene, const glm::dmat4& to_model);

}  // namespace dewdrop
