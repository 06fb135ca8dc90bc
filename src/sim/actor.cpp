#include "sim/actor.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "scene/scene_limits.hpp"
#include "scene/unit_vector.hpp"

namespace dewdrop {

bool is_skinned(const Node& node, const Part& part) {
    return node.skin && part.mesh->influences_per_vertex > 0;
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
    : name_(object.name), id_(id), model_(std::move(model)), timeline_(*model_, object.playbacks) {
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
    Pose result{pose[index].morph_weights};
    glm::dmat4 origin(1);
    if (const std::optional<uint32_t> skin = model_->nodes[index].skin) {
        const auto& [joints, inverse_binds] = model_->skins[*skin];
        // The first joint's position stays in doubles. So does any mirroring, which decides the winding.
        if (!joints.empty()) {
            origin[3] = matrices_[joints[0]][3];
            if (glm::determinant(matrices_[joints[0]] * glm::dmat4(inverse_binds[0])) < 0) origin[0][0] = -1;
        }
        const glm::dmat4 to_origin = glm::inverse(origin);
        result.joints.reserve(joints.size());
        for (size_t i = 0; i < joints.size(); ++i) {
            result.joints.emplace_back(glm::dmat4x3(to_origin * matrices_[joints[i]] * glm::dmat4(inverse_binds[i])));
        }
    }
    return {std::make_shared<const Pose>(std::move(result)), origin};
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
        const Node& node = model_->nodes[index];
        if (batch.is_posed) drawable->pose = posed_nodes_.at(index).pose;
        if (!shown_[index]) continue;
        const glm::dmat4& matrix = is_skinned(node, batch.part) ? posed_nodes_.at(index).matrix : matrices_[index];
        if (node.instances.empty()) in_model.push_back(matrix);
        for (const Transform& instance : node.instances) in_model.push_back(matrix * instance.matrix());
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
    const glm::dmat4x3 matrix = node ? placements_[copy] * matrices_[*node] : placements_[copy];
    const glm::dvec3 across = glm::cross(matrix[1], matrix[2]);
    if (glm::length(across) == 0) return {matrix[3]};
    const glm::dvec3 back = glm::normalize(matrix[2]), right = glm::normalize(across);
    return {matrix[3], glm::quat_cast(glm::dmat3(right, glm::cross(back, right), back))};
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
