#include <algorithm>

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include "core/fail.hpp"
#include "io/add_node.hpp"
#include "io/assimp/conversions.hpp"
#include "io/assimp/fbx_pivots.hpp"
#include "scene/clips.hpp"

namespace dewdrop {
namespace {

/// To metres with Y up. assimp does this itself for COLLADA, but for FBX it only reports the file's axes and unit.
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

class DraftMaker {
public:
    explicit DraftMaker(const aiScene& scene) : scene_(scene) {}

    Draft make(const glm::dmat4& to_model) && {
        add_nodes(to_model);
        for (const auto& [source, index] : placed_) add_meshes(*source, index);
        for (const aiAnimation* animation : listed(scene_.mAnimations, scene_.mNumAnimations)) {
            Clip clip = clip_of(*animation, nodes_, draft_.model);
            if (!clip.tracks.empty()) draft_.model.clips.push_back(std::move(clip));
        }
        return std::move(draft_);
    }

private:
    void add_nodes(const glm::dmat4& to_model) {
        const aiNode& root = *scene_.mRootNode;
        const uint32_t top = add_node(draft_.model, {}, to_model);
        std::vector<std::pair<const aiNode*, uint32_t>> pending{{&root, top}};
        while (!pending.empty()) {
            const auto [source, parent] = pending.back();
            pending.pop_back();
            const std::string name = text_of(source->mName);
            const uint32_t index = add_node(draft_.model, {name, parent}, matrix_of(source->mTransformation));
            nodes_.emplace(name, index);
            placed_.emplace_back(source, index);
            for (size_t i = source->mNumChildren; i-- > 0;) pending.emplace_back(source->mChildren[i], index);
        }
    }

    uint32_t material_index(uint32_t source) {
        const auto [entry, is_new] = materials_.try_emplace(source, draft_.materials.size());
        if (source >= scene_.mNumMaterials) fail("it is damaged: a material is out of range");
        if (is_new) draft_.materials.push_back(material_of(*scene_.mMaterials[source], scene_, draft_.images));
        return entry->second;
    }

    void add_meshes(const aiNode& source, uint32_t node) {
        for (const uint32_t source_index : listed(source.mMeshes, source.mNumMeshes)) {
            if (source_index >= scene_.mNumMeshes) fail("it is damaged: a mesh is out of range");
            const aiMesh& source_mesh = *scene_.mMeshes[source_index];
            // A skinned mesh numbers its joints for its node, so only rigid ones are shared.
            if (source_mesh.HasBones()) meshes_.erase(source_index);
            const auto [entry, is_new] = meshes_.try_emplace(source_index, draft_.meshes.size());
            if (is_new) draft_.meshes.push_back(mesh_of(source_mesh));
            Mesh& mesh = draft_.meshes[entry->second];
            if (mesh.indices.empty()) {
                ++draft_.meshes_left_out;
                continue;
            }
            if (source_mesh.HasBones()) add_skin(source_mesh, node, mesh);
            std::vector<float>& weights = draft_.model.nodes[node].morph_weights;
            weights.resize(std::max(weights.size(), mesh.morph_targets.size()));
            draft_.parts.push_back({node, entry->second, material_index(source_mesh.mMaterialIndex)});
        }
    }

    /// The index of a joint in a node's skin, to which it is added if it is new.
    uint32_t joint_index(uint32_t node, uint32_t joint, const glm::mat4& inverse_bind) {
        std::optional<uint32_t>& skin_index = draft_.model.nodes[node].skin;
        if (!skin_index) skin_index = draft_.model.skins.size();
        draft_.model.skins.resize(std::max<size_t>(draft_.model.skins.size(), *skin_index + 1));
        Skin& skin = draft_.model.skins[*skin_index];
        for (uint32_t i = 0; i < skin.joints.size(); ++i) {
            if (skin.joints[i] == joint && skin.inverse_binds[i] == inverse_bind) return i;
        }
        skin.joints.push_back(joint);
        skin.inverse_binds.push_back(inverse_bind);
        return skin.joints.size() - 1;
    }

    void add_skin(const aiMesh& source, uint32_t node, Mesh& mesh) {
        std::vector<std::vector<Influence>> by_vertex(mesh.positions.size());
        for (const aiBone* bone : listed(source.mBones, source.mNumBones)) {
            const auto found = nodes_.find(text_of(bone->mName));
            if (found == nodes_.end()) fail("the joint \"{}\" of a skin is not in the file", text_of(bone->mName));
            const uint32_t joint = joint_index(node, found->second, matrix_of(bone->mOffsetMatrix));
            for (const aiVertexWeight& weight : listed(bone->mWeights, bone->mNumWeights)) {
                if (weight.mVertexId >= by_vertex.size()) fail("it is damaged: a skin's vertex is out of range");
                if (weight.mWeight != 0) by_vertex[weight.mVertexId].push_back({joint, weight.mWeight});
            }
        }
        for (std::vector<Influence>& influences : by_vertex) {
            // In these formats, a vertex that no joint holds stays with the mesh's own node.
            if (influences.empty()) influences.push_back({joint_index(node, node, glm::mat4(1)), 1});
            mesh.influences_per_vertex = std::max<size_t>(mesh.influences_per_vertex, influences.size());
        }
        for (std::vector<Influence>& influences : by_vertex) {
            influences.resize(mesh.influences_per_vertex);
            mesh.influences.insert(mesh.influences.end(), influences.begin(), influences.end());
        }
    }

    const aiScene& scene_;
    Draft draft_;
    NodesByName nodes_;
    std::vector<std::pair<const aiNode*, uint32_t>> placed_;
    std::map<uint32_t, uint32_t> meshes_;  ///< These two lead from assimp's indices to the draft's.
    std::map<uint32_t, uint32_t> materials_;
};

std::unique_ptr<aiScene> assimp_scene(std::string_view bytes, const char* format) {
    constexpr float kCreaseDegrees = 40;  // For meshes that have no normals.
    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyFloat(AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, kCreaseDegrees);
    const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(),
                                                       aiProcess_Triangulate | aiProcess_GenSmoothNormals, format);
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

}  // namespace

Draft draft_from_fbx(std::string_view bytes) {
    const std::unique_ptr<aiScene> scene = assimp_scene(bytes, "fbx");
    mend_fbx_pivots(*scene);
    return DraftMaker(*scene).make(fbx_to_model(*scene));
}

Draft draft_from_collada(std::string_view bytes) {
    const std::string xml = without_space_after_tags(bytes);
    const auto has = [&](std::string_view text) { return xml.find(text) != std::string::npos; };
    const std::unique_ptr<aiScene> scene = assimp_scene(xml, "dae");
    Draft draft = DraftMaker(*scene).make(glm::dmat4(1));
    if (!has("<animation_clip")) merge_clips(draft.model.clips);  // Then all of its animations play together.
    if (has("<authoring_tool>Blender"))
        mend_blender_binds(draft.model, glm::inverse(matrix_of(scene->mRootNode->mTransformation)));
    return draft;
}

}  // namespace dewdrop
