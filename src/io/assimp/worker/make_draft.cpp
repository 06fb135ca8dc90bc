#include <algorithm>
#include <utility>

#include "core/fail.hpp"
#include "io/add_node.hpp"
#include "io/assimp/worker/conversions.hpp"
#include "io/assimp/worker/far_coordinates.hpp"
#include "scene/mesh/mesh_editing.hpp"

namespace dewdrop {
namespace {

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
        warn_of("camera", listed(scene_.mCameras, scene_.mNumCameras));
        warn_of("light", listed(scene_.mLights, scene_.mNumLights));
        return std::move(draft_);
    }

private:
    template <typename Things>
    void warn_of(std::string_view kind, const Things& things) {
        if (things.empty()) return;
        draft_.warnings.push_back(
            fmt::format("the {} \"{}\"{} is ignored; export it as glTF to keep that", kind, text_of(things[0]->mName),
                        things.size() > 1 ? fmt::format(", with {} more,", things.size() - 1) : ""));
    }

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

    std::optional<uint32_t> material_index(uint32_t source) {
        if (source >= scene_.mNumMaterials) fail("it is damaged: a material is out of range");
        const aiMaterial& material = *scene_.mMaterials[source];
        if (text_of(material.GetName()) == AI_DEFAULT_MATERIAL_NAME &&
            material.GetTextureCount(aiTextureType_DIFFUSE) == 0)
            return std::nullopt;
        const auto [entry, is_new] = materials_.try_emplace(source, draft_.materials.size());
        if (is_new) draft_.materials.push_back(material_of(material, scene_, draft_.images));
        return entry->second;
    }

    DraftPart make_part(const aiMesh& source, uint32_t node) {
        Mesh& mesh = draft_.meshes.emplace_back(mesh_of(source));
        if (source.HasBones()) add_skin(source, node, mesh);
        if (!mesh.indices.empty() && std::ranges::max(mesh.indices) >= mesh.positions.size())
            fail("it is damaged: a vertex is out of range");
        if (mesh.topology != Topology::triangles) select_vertices(mesh, std::exchange(mesh.indices, {}));
        return {node, static_cast<uint32_t>(draft_.meshes.size() - 1), material_index(source.mMaterialIndex),
                take_origin(mesh.name)};
    }

    void add_meshes(const aiNode& source, uint32_t node) {
        for (const uint32_t index : listed(source.mMeshes, source.mNumMeshes)) {
            if (index >= scene_.mNumMeshes) fail("it is damaged: a mesh is out of range");
            const aiMesh& mesh = *scene_.mMeshes[index];
            if (!mesh.HasFaces()) continue;
            // A skinned mesh numbers its joints for its node, so only rigid ones are shared.
            if (mesh.HasBones() || !parts_.contains(index)) parts_[index] = make_part(mesh, node);
            draft_.parts.emplace_back(parts_[index]).node = node;
            std::vector<float>& weights = draft_.model.nodes[node].morph_weights;
            weights.resize(std::max(weights.size(), draft_.meshes[parts_[index].mesh].morph_targets.size()));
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
    std::map<uint32_t, DraftPart> parts_;  ///< These two lead from assimp's indices to the draft's.
    std::map<uint32_t, uint32_t> materials_;
};

}  // namespace

Draft make_draft(const aiScene& scene, const glm::dmat4& to_model) {
    return DraftMaker(scene).make(to_model);
}

}  // namespace dewdrop
