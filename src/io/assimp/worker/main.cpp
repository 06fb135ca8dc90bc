// The program that reads FBX and COLLADA with assimp, which a damaged file can crash.

#include <algorithm>

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include "core/transfer.hpp"
#include "core/worker.hpp"
#include "io/assimp/worker/conversions.hpp"
#include "io/assimp/worker/far_coordinates.hpp"
#include "io/assimp/worker/fbx_pivots.hpp"
#include "scene/animation/clips.hpp"

namespace dewdrop {
namespace {

/// To metres with Y up. assimp does this itself for COLLADA, but for FBX only in some versions.
glm::dmat4 fbx_to_model(const aiScene& scene) {
    constexpr double kMetresPerCentimetre = 0.01;
    if (!scene.mMetaData) return glm::dmat4(1);
    float centimetres = 1;
    scene.mMetaData->Get("UnitScaleFactor", centimetres);
    const std::string names[] = {"CoordAxis", "UpAxis", "FrontAxis"};
    glm::dmat3 axes(0);
    for (int ours = 0; ours < 3; ++ours) {
        int32_t theirs = ours, sign = 1;
        scene.mMetaData->Get(names[ours], theirs);
        scene.mMetaData->Get(names[ours] + "Sign", sign);
        axes[std::clamp(theirs, 0, 2)][ours] = sign < 0 ? -1 : 1;
    }
    if (glm::determinant(axes) == 0) axes = glm::dmat3(1);
    return {axes * (centimetres * kMetresPerCentimetre)};
}

std::unique_ptr<aiScene> assimp_scene(std::string_view bytes, const char* format) {
    constexpr float kCreaseDegrees = 40;  // For meshes that have no normals.
    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyFloat(AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, kCreaseDegrees);
    const aiScene* scene = importer.ReadFileFromMemory(
        bytes.data(), bytes.size(), aiProcess_Triangulate | aiProcess_SortByPType | aiProcess_GenSmoothNormals, format);
    if (!scene || !scene->mRootNode)
        fail("it is damaged, truncated or of a kind that assimp cannot read: {}", importer.GetErrorString());
    return std::unique_ptr<aiScene>(importer.GetOrphanedScene());
}

/// assimp refuses a number that has a space in front of it.
std::string without_space_after_tags(std::string_view xml) {
    std::string trimmed;
    trimmed.reserve(xml.size());
    for (const char letter : xml) {
        if (!trimmed.ends_with('>') || !std::isspace(static_cast<unsigned char>(letter))) trimmed += letter;
    }
    return trimmed;
}

void merge_clips(std::vector<Clip>& clips) {
    for (; clips.size() > 1; clips.pop_back()) {
        clips[0].duration = std::max(clips[0].duration, clips.back().duration);
        std::ranges::move(clips.back().tracks, std::back_inserter(clips[0].tracks));
    }
}

/// Blender writes a skin's bind shape matrix relative to the mesh's parent, where COLLADA wants it in the world.
void mend_blender_binds(Model& model, const glm::dmat4& to_file_space) {
    const std::vector<glm::dmat4> rest = node_matrices(model, rest_pose(model));
    for (size_t index = 0; index < model.nodes.size(); ++index) {
        const Node& node = model.nodes[index];
        if (!node.skin || node.transform.matrix() != glm::dmat4(1)) continue;
        auto& [joints, inverse_binds] = model.skins[*node.skin];
        for (size_t i = 0; i < joints.size(); ++i) {
            const glm::dmat4& joint = rest[joints[i]];
            if (joints[i] == index || glm::determinant(joint) == 0) continue;
            inverse_binds[i] = glm::inverse(joint) * rest[index] * to_file_space * joint * glm::dmat4(inverse_binds[i]);
        }
    }
}

/// Reads the file a second time if it has coordinates that assimp's floats would round.
std::unique_ptr<aiScene> precise_scene(std::string_view bytes, const char* format,
                                       std::string (*localize)(std::string_view)) {
    std::unique_ptr<aiScene> scene = assimp_scene(bytes, format);
    const auto bends = [](const aiMesh* mesh) { return mesh->HasBones() || mesh->mNumAnimMeshes > 0; };
    if (!has_far_coordinates(*scene) || std::ranges::any_of(listed(scene->mMeshes, scene->mNumMeshes), bends))
        return scene;
    scene.reset();
    return assimp_scene(localize(bytes), format);
}

Draft draft_from_fbx(std::string_view bytes) {
    const std::unique_ptr<aiScene> scene = precise_scene(bytes, "fbx", localize_fbx);
    // The file's root has no transform. From version 5.4, assimp puts the turn and the unit there.
    scene->mRootNode->mTransformation = {};
    mend_fbx_pivots(*scene);
    return make_draft(*scene, fbx_to_model(*scene));
}

Draft draft_from_collada(std::string_view bytes) {
    const std::string xml = without_space_after_tags(bytes);
    const auto has = [&](std::string_view text) { return xml.find(text) != std::string::npos; };
    const std::unique_ptr<aiScene> scene = precise_scene(xml, "dae", localize_collada);
    Draft draft = make_draft(*scene, glm::dmat4(1));
    if (!has("<animation_clip")) merge_clips(draft.model.clips);  // Then all of its animations play together.
    if (has("<authoring_tool>Blender"))
        mend_blender_binds(draft.model, glm::inverse(matrix_of(scene->mRootNode->mTransformation)));
    return draft;
}

std::string answer_with_draft(std::string_view request) {
    const bool is_fbx = static_cast<DraftFormat>(request.at(0)) == DraftFormat::fbx;
    Draft draft = (is_fbx ? draft_from_fbx : draft_from_collada)(request.substr(1));
    const auto rounded = std::ranges::find_if(draft.meshes, [](const Mesh& mesh) { return is_far(mesh.positions); });
    if (rounded != draft.meshes.end()) {
        draft.warnings.push_back(
            fmt::format("the mesh \"{}\" is so far from its origin that its coordinates are rounded; "
                        "export it nearer to that, or without skins and morphs",
                        rounded->name));
    }
    return to_bytes(std::move(draft));
}

}  // namespace
}  // namespace dewdrop

int main() {
    return dewdrop::serve_requests(dewdrop::answer_with_draft);
}
