#include "sim/actor.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "scene/animation/skinning.hpp"
#include "scene/nearest_transform.hpp"
#include "scene/scene_limits.hpp"
#include "scene/unit_vector.hpp"

namespace dewdrop {

bool is_dynamic(const Object& object) {
    if (!object.body) return false;
    if (object.body->mass) return *object.body->mass != 0;
    const bool is_plane = !object.model && object.shape && object.shape->type == PrimitiveType::plane;
    return !is_plane && !object.attachment && object.path.empty() && !object.body->trigger;
}

std::vector<glm::dmat4x3> placements_of(const Object& object) {
    const glm::dmat4 own = object.transform.matrix();
    if (object.copies.empty()) return {glm::dmat4x3(own)};
    std::vector<glm::dmat4x3> placements;
    placements.reserve(object.copies.size());
    for (const Transform& copy : object.copies) placements.emplace_back(copy.matrix() * own);
    return placements;
}

Actor::Actor(const Object& object, std::shared_ptr<const Model> model, uint32_t id)
    : name_(object.name),
      id_(id),
      is_shape_(!object.model),
      model_(std::move(model)),
      timeline_(*model_, object.playbacks) {
    if (object.visible) make_batches();
    find_joints();
    place(placements_of(object));
}

void Actor::find_joints() {
    std::vector<bool> is_joint(model_->nodes.size());
    for (const Skin& skin : model_->skins) {
        for (const uint32_t joint : skin.joints) is_joint[joint] = true;
    }
    std::vector<std::string> names;
    for (size_t index = 0; index < model_->nodes.size(); ++index) {
        const Node& node = model_->nodes[index];
        if (!is_joint[index] && !node.link) continue;
        joint_nodes_.push_back(index);
        names.push_back(node.link && !node.link->joint.empty() ? node.link->joint : node.name);
    }
    if (!names.empty()) joint_names_ = std::make_shared<const std::vector<std::string>>(std::move(names));
}

void Actor::take_labels(const std::string& class_name, LabelNumbers& numbers) {
    first_instance_ = numbers.add_instances(placements_.size());
    const uint32_t class_id = numbers.class_id(class_name);
    const std::string own = name_.empty() ? fmt::format("object {}", id_ - 1) : name_;
    std::vector<bool> is_in_link(model_->nodes.size());
    for (uint32_t index = 0; index < model_->nodes.size(); ++index) {
        const Node& node = model_->nodes[index];
        is_in_link[index] = node.link || (node.parent && is_in_link[*node.parent]);
        uint32_t part = 0;
        if (is_in_link[index] && !node.link) {
            part = labels_[*node.parent].part_id;
        } else if (is_shape_ && index > 0) {
            part = labels_[0].part_id;
        } else if (node.link || !node.parts.empty()) {
            part = numbers.add_part(node.name.empty() ? own : own + "." + node.name);
        }
        labels_.push_back({first_instance_, part, class_id, index});
    }
}

std::shared_ptr<const PlacedObject> Actor::make_placed() const {
    PlacedObject placed{first_instance_, placements_, joint_names_};
    for (const size_t node : joint_nodes_) placed.joints.emplace_back(matrices_[node][3]);
    return std::make_shared<const PlacedObject>(std::move(placed));
}

void Actor::make_batches() {
    std::map<std::pair<const Mesh*, const Material*>, size_t> still_batches;
    const std::vector<bool> shown = shown_nodes(*model_, rest_pose(*model_));
    for (size_t index = 0; index < model_->nodes.size(); ++index) {
        const Node& node = model_->nodes[index];
        if (!shown[index] && !timeline_.hides(index)) continue;
        if (node.light) light_nodes_.push_back(index);
        for (const Part& part : node.parts) {
            const bool is_posed = is_skinned(node, part) || !part.mesh->morph_targets.empty();
            const bool is_animated = (is_posed && is_deforming(index)) || timeline_.moves(index) ||
                                     timeline_.hides(index) || timeline_.changes(*part.material);
            if (timeline_.changes(*part.material)) animated_materials_[part.material.get()] = nullptr;
            if (is_posed) posed_nodes_[index] = {};
            size_t batch = batches_.size();
            if (!is_posed && !is_animated) {
                batch = still_batches.try_emplace({part.mesh.get(), part.material.get()}, batch).first->second;
            }
            if (batch == batches_.size()) batches_.push_back({part, {}, is_posed, is_animated});
            batches_[batch].nodes.push_back(index);
        }
    }
    drawables_.resize(batches_.size());
}

bool Actor::is_deforming(size_t node) const {
    const std::optional<uint32_t> skin = model_->nodes[node].skin;
    const auto moves = [&](uint32_t joint) { return timeline_.moves(joint); };
    return timeline_.morphs(node) || (skin && std::ranges::any_of(model_->skins[*skin].joints, moves));
}

void Actor::place(std::vector<glm::dmat4x3> placements) {
    if (time_ && placements == placements_) return;
    size_t meshes = 0;
    for (const Node& node : model_->nodes) meshes += node.parts.size() * std::max<size_t>(node.instances.size(), 1);
    if (meshes * placements.size() > kMaxSceneMeshCopies) {
        fail("{} copies of {} meshes are over the limit of {} in all", placements.size(), meshes, kMaxSceneMeshCopies);
    }
    if (light_nodes_.size() * placements.size() > kMaxSceneLights) {
        fail("its copies bring more than {} lights", kMaxSceneLights);
    }
    placements_ = std::move(placements);
    was_placed_ = true;
}

Actor::PosedNode Actor::pose_node(size_t index, const ModelPose& pose) const {
    glm::dmat4 space = skin_space_of(*model_, index, matrices_);
    // The first joint's position stays in doubles, so a clip may take the skin far from the model's origin.
    if (const std::optional<uint32_t> skin = model_->nodes[index].skin)
        space[3] = matrices_[model_->skins[*skin].joints[0]][3];
    return {std::make_shared<const Pose>(mesh_pose_of(*model_, index, pose, matrices_, space)), space};
}

void Actor::update_fields(double time) {
    FieldPose fields = timeline_.fields_at(time);
    for (auto& [original, animated] : animated_materials_) {
        const FieldOwner owner{.material = original->name};
        if (animated && fields.at(owner) == fields_.at(owner)) continue;
        Material changed = *original;
        set_fields(changed, fields.at(owner));
        animated = std::make_shared<const Material>(std::move(changed));
    }
    fields_ = std::move(fields);
}

std::shared_ptr<const Drawable> Actor::make_drawable(const Batch& batch) const {
    const auto drawable =
        std::make_shared<Drawable>(Drawable{batch.part.mesh, batch.part.material, {}, {}, name_, id_});
    if (const auto animated = animated_materials_.find(drawable->material.get()); animated != animated_materials_.end())
        drawable->material = animated->second;
    std::vector<glm::dmat4> in_model;
    for (const size_t index : batch.nodes) {
        const PosedNode posed = batch.is_posed ? posed_nodes_.at(index) : PosedNode();
        drawable->pose = posed.pose;
        if (!shown_[index]) continue;
        for_each_instance(model_->nodes[index], batch.part, matrices_[index], posed.skin_space,
                          [&](const glm::dmat4& matrix) { in_model.push_back(matrix); });
        drawable->labels.resize(in_model.size(), labels_[index]);
    }
    drawable->transforms.reserve(placements_.size() * in_model.size());
    for (const glm::dmat4x3& placement : placements_) {
        for (const glm::dmat4& matrix : in_model) drawable->transforms.push_back(placement * matrix);
    }
    return drawable;
}

bool Actor::update(double time) {
    const bool has_new_pose = !time_ || (*time_ != time && !timeline_.is_still());
    if (!has_new_pose && !was_placed_) return false;
    if (has_new_pose) {
        const ModelPose pose = timeline_.pose_at(time);
        matrices_ = node_matrices(*model_, pose);
        shown_ = shown_nodes(*model_, pose);
        update_fields(time);
        for (auto& [index, posed] : posed_nodes_) {
            if (!posed.pose || is_deforming(index)) posed = pose_node(index, pose);
        }
    }
    const bool moves_frames = was_placed_ || !joint_nodes_.empty();
    if (moves_frames) placed_ = make_placed();
    bool changed = moves_frames || !light_nodes_.empty();
    for (size_t i = 0; i < batches_.size(); ++i) {
        if (!was_placed_ && !batches_[i].is_animated) continue;
        drawables_[i] = make_drawable(batches_[i]);
        changed = true;
    }
    time_ = time;
    was_placed_ = false;
    return changed;
}

Transform Actor::frame_of(std::optional<size_t> node, size_t copy) const {
    const Transform frame = nearest_transform(node ? placements_[copy] * matrices_[*node] : placements_[copy]);
    return {frame.position, frame.rotation};
}

void Actor::add_lights_to(std::vector<Light>& lights) const {
    for (const size_t node : light_nodes_) {
        for (const glm::dmat4x3& placement : placements_) {
            const glm::dmat4x3 matrix = placement * matrices_[node];
            Light& light = lights.emplace_back(model_->nodes[node].light.value_or(Light()));
            if (const auto fields = fields_.find({Property::light, uint32_t(node)}); fields != fields_.end())
                set_fields(light, fields->second);
            if (!shown_[node]) light.intensity = 0;
            light.position = matrix * glm::dvec4(light.position, 1);
            light.direction = unit_or(matrix * glm::dvec4(light.direction, 0), light.direction);
            light.up = unit_or(matrix * glm::dvec4(light.up, 0), light.up);
        }
    }
}

Camera Actor::camera_of(size_t node) const {
    Camera camera = model_->nodes[node].camera.value_or(Camera());
    if (const auto fields = fields_.find({Property::camera, uint32_t(node)}); fields != fields_.end())
        set_fields(camera, fields->second);
    const Transform frame = frame_of(node);
    camera.position = frame.position + frame.rotation * camera.position;
    camera.rotation = frame.rotation * camera.rotation;
    return camera;
}

}  // namespace dewdrop
