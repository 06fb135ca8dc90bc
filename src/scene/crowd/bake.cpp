#include "scene/crowd/bake.hpp"

#include <algorithm>
#include <map>

#include <tbb/parallel_for.h>

#include "core/fail.hpp"
#include "scene/animation/clips.hpp"
#include "scene/animation/deform.hpp"
#include "scene/mesh/mesh_editing.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {
namespace {

/// A limb that turns 600 degrees a second is then 0.4% short halfway between two frames.
constexpr double kBakedFramesPerSecond = 60;
/// Longer clips and larger rigs are sampled less often, down to `kLeastBakedFrames`.
constexpr size_t kMaxBakedMatrices = size_t{1} << 20;
constexpr size_t kLeastBakedFrames = 64;
constexpr size_t kMaxBakedVertices = size_t{1} << 24;

}  // namespace

/// A model's meshes, all skinned to one list of joints, and how a pose of the model gives those joints.
class FlatRig {
public:
    FlatRig(const Model& model, const glm::dmat4& to_character)
        : model_(model), to_character_(to_character), rest_(node_matrices(model, rest_pose(model))) {
        const std::vector<bool> shown = shown_nodes(model, rest_pose(model));
        for (size_t index = 0; index < model.nodes.size(); ++index) {
            if (shown[index]) add_parts_of(index);
        }
        if (meshes_.empty()) fail("the model has no triangles");
    }

    size_t joint_count() const { return joints_.size(); }

    std::vector<Part> take_parts() {
        std::vector<Part> parts;
        parts.reserve(meshes_.size());
        for (auto& [material, mesh] : meshes_)
            parts.push_back({std::make_shared<const Mesh>(std::move(mesh)), material});
        return parts;
    }

    Pose pose_for(const ModelPose& pose) const {
        const std::vector<glm::dmat4> matrices = node_matrices(model_, pose);
        Pose result;
        for (const auto& [node, to_node] : joints_) {
            result.joints.emplace_back(glm::dmat4x3(to_character_ * matrices[node] * to_node));
        }
        for (const size_t node : morphed_nodes_) {
            const std::vector<float>& weights = pose[node].morph_weights;
            result.morph_weights.insert(result.morph_weights.end(), weights.begin(), weights.end());
        }
        return result;
    }

private:
    struct Joint {
        size_t node;
        glm::dmat4 to_node;  ///< From the baked mesh.
    };

    /// A run of joints, and the matrix that takes a mesh of theirs to where it rests in the character's space.
    struct Binding {
        uint32_t first_joint = 0;
        glm::dmat4 to_rest{1};
    };

    Binding bind(std::vector<Joint> joints) {
        Binding binding{static_cast<uint32_t>(joints_.size()),
                        to_character_ * rest_[joints.front().node] * joints.front().to_node};
        if (!std::isnormal(glm::determinant(binding.to_rest))) binding.to_rest = glm::dmat4(1);
        for (const auto& [node, to_node] : joints) joints_.push_back({node, to_node * glm::inverse(binding.to_rest)});
        return binding;
    }

    Binding bind_skin(uint32_t index) {
        if (const auto found = skins_.find(index); found != skins_.end()) return found->second;
        const Skin& skin = model_.skins[index];
        std::vector<Joint> joints;
        joints.reserve(skin.joints.size());
        for (size_t i = 0; i < skin.joints.size(); ++i) joints.push_back({skin.joints[i], skin.inverse_binds[i]});
        return skins_[index] = bind(std::move(joints));
    }

    void add_parts_of(size_t index) {
        const Node& node = model_.nodes[index];
        std::optional<Binding> rigid;
        for (const Part& part : node.parts) {
            validate(*part.mesh);
            if (part.mesh->indices.empty()) continue;
            Mesh mesh = *part.mesh;
            if (!mesh.morph_targets.empty()) {
                mesh.morph_targets.resize(node.morph_weights.size());
                mesh.morph_targets.insert(mesh.morph_targets.begin(), morph_weight_count_, MorphTarget());
            }
            if (node.skin && mesh.influences_per_vertex > 0) {
                add(std::move(mesh), part.material, bind_skin(*node.skin), glm::dmat4(1));
                continue;
            }
            if (!rigid) rigid = bind({{index, glm::dmat4(1)}});
            mesh.influences_per_vertex = 1;
            mesh.influences.assign(mesh.positions.size(), {0, 1});
            for (const Transform& instance : node.instances) add(mesh, part.material, *rigid, instance.matrix());
            if (node.instances.empty()) add(std::move(mesh), part.material, *rigid, glm::dmat4(1));
        }
        if (!node.morph_weights.empty()) morphed_nodes_.push_back(index);
        morph_weight_count_ += node.morph_weights.size();
    }

    void add(Mesh mesh, const std::shared_ptr<const Material>& material, const Binding& binding,
             const glm::dmat4& instance) {
        vertex_count_ += mesh.positions.size();
        if (vertex_count_ > kMaxBakedVertices) fail("a crowd's model has at most {} vertices", kMaxBakedVertices);
        transform_mesh(mesh, binding.to_rest * instance);
        for (Influence& influence : mesh.influences) influence.joint += binding.first_joint;
        const auto alike = std::ranges::find_if(
            meshes_, [&](const auto& other) { return other.first == material && can_append(other.second, mesh); });
        if (alike == meshes_.end()) {
            meshes_.emplace_back(material, std::move(mesh));
        } else {
            append_mesh(alike->second, mesh);
        }
    }

    const Model& model_;
    glm::dmat4 to_character_;
    std::vector<glm::dmat4> rest_;
    std::vector<Joint> joints_;
    std::map<uint32_t, Binding> skins_;
    std::vector<size_t> morphed_nodes_;
    size_t morph_weight_count_ = 0;
    size_t vertex_count_ = 0;
    std::vector<std::pair<std::shared_ptr<const Material>, Mesh>> meshes_;
};

namespace {

/// Between two frames a vertex stays among the places that the joints of either give it with the morph weights of
/// either.
Bounds bounds_from_frame(const std::vector<Part>& parts, const std::vector<Pose>& frames, size_t index) {
    const Pose& frame = frames[index];
    const Pose& next = frames[std::min(index + 1, frames.size() - 1)];
    std::vector<Pose> poses{frame};
    if (frame.morph_weights != next.morph_weights && frame.joints != next.joints) {
        poses.insert(poses.end(), {{next.morph_weights, frame.joints}, {frame.morph_weights, next.joints}});
    }
    Bounds bounds;
    for (const Pose& pose : poses) {
        for (const Part& part : parts) {
            for (const glm::vec3& position : deform_positions(*part.mesh, pose)) bounds.include(position);
        }
    }
    return bounds;
}

BakedClip bake_clip(const Model& model, const FlatRig& rig, const std::vector<Part>& parts, const std::string& name) {
    const std::span<const Clip> clips = find_clips(model, name);
    const float duration = longest_duration(clips);
    const size_t most = std::max(kMaxBakedMatrices / rig.joint_count(), kLeastBakedFrames);
    const auto steps = static_cast<size_t>(std::clamp<double>(std::round(duration * kBakedFramesPerSecond), 1, most));

    BakedClip baked{clips.size() == 1 ? clips[0].name : name, duration > 0 ? duration : 1,
                    std::vector<Pose>(steps + 1)};
    tbb::parallel_for(size_t{0}, steps + 1, [&](size_t step) {
        ModelPose pose = rest_pose(model);
        for (const Clip& clip : clips) apply_clip(clip, double{duration} * step / steps, pose);
        baked.frames[step] = rig.pose_for(pose);
    });
    std::vector<Bounds> boxes(steps + 1);
    tbb::parallel_for(size_t{0}, steps + 1,
                      [&](size_t step) { boxes[step] = bounds_from_frame(parts, baked.frames, step); });
    for (const Bounds& box : boxes) baked.bounds.include(box);
    return baked;
}

}  // namespace

struct CrowdBaker::Rig {
    Rig(const Model& source, const glm::dmat4& matrix)
        : model(&source), to_character(matrix), flat(source, matrix), parts(flat.take_parts()) {}

    const Model* model;
    glm::dmat4 to_character;
    FlatRig flat;
    std::vector<Part> parts;
    std::map<std::string, BakedClip> clips;
    std::map<std::vector<std::string>, std::shared_ptr<const BakedModel>> baked;
};

CrowdBaker::CrowdBaker() = default;
CrowdBaker::~CrowdBaker() = default;

std::shared_ptr<const BakedModel> CrowdBaker::bake(const Model& model, const std::vector<std::string>& clips,
                                                   const glm::dmat4& to_character) {
    const auto found = std::ranges::find_if(
        rigs_, [&](const auto& rig) { return rig->model == &model && rig->to_character == to_character; });
    Rig& rig = found != rigs_.end() ? **found : *rigs_.emplace_back(std::make_unique<Rig>(model, to_character));
    if (const auto known = rig.baked.find(clips); known != rig.baked.end()) return known->second;
    BakedModel baked{rig.parts};
    for (const std::string& name : clips) {
        if (!rig.clips.contains(name)) rig.clips[name] = bake_clip(model, rig.flat, rig.parts, name);
        baked.clips.push_back(rig.clips[name]);
    }
    return rig.baked[clips] = std::make_shared<const BakedModel>(std::move(baked));
}

}  // namespace dewdrop
