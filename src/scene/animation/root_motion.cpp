#include "scene/animation/root_motion.hpp"

namespace dewdrop {

Transform nearest_transform(const glm::dmat4& matrix) {
    const glm::dmat3 axes(matrix);
    const glm::dvec3 scale(length(axes[0]) * (determinant(axes) < 0 ? -1 : 1), length(axes[1]), length(axes[2]));
    const glm::dvec3 across = cross(axes[1], axes[2]);
    if (length(across) == 0) return {.position = matrix[3], .scale = scale};
    const glm::dvec3 back = normalize(axes[2]), right = normalize(across);
    return {matrix[3], quat_cast(glm::dmat3(right, cross(back, right), back)), scale};
}

RootMotion::RootMotion(const Model& model, size_t node, bool turns)
    : model_(&model), node_(node), turns_(turns), rest_(rest_pose(model)) {}

ModelPose RootMotion::pose_at(std::span<const Clip> clips, double time) const {
    ModelPose pose = rest_;
    for (const Clip& clip : clips) apply_clip(clip, time, pose);
    return pose;
}

glm::dmat4 RootMotion::parent_matrix(const ModelPose& pose) const {
    glm::dmat4 matrix(1);
    for (auto node = model_->nodes[node_].parent; node; node = model_->nodes[*node].parent)
        matrix = pose[*node].transform.matrix() * matrix;
    return matrix;
}

RootStep RootMotion::travel(const ModelPose& first, const ModelPose& pose) const {
    const Transform start = nearest_transform(parent_matrix(first) * first[node_].transform.matrix());
    const Transform now = nearest_transform(parent_matrix(pose) * pose[node_].transform.matrix());
    const glm::dquat turned = now.rotation * inverse(start.rotation);
    RootStep step{.turn = turns_ ? 2 * std::atan2(turned.y, turned.w) : 0};
    step.offset = (now.position - step.transform().rotation * start.position) * glm::dvec3(1, 0, 1);
    return step;
}

RootStep RootMotion::step_between(std::span<const Clip> clips, double duration, double from, double to) const {
    const ModelPose first = pose_at(clips, 0);
    const auto until = [&](double phase) { return travel(first, pose_at(clips, phase * duration)); };
    // One that holds its last pose ends at 1, which is not yet another lap.
    const double laps = to == 1 ? 0 : std::floor(to);
    RootStep step = until(from).undone();
    if (laps != 0) {
        constexpr double kMostLaps = 1e4;
        const RootStep lap = laps > 0 ? until(1) : until(1).undone();
        for (int left = int(std::min(std::abs(laps), kMostLaps)); left > 0; --left) step = step.then(lap);
    }
    step = step.then(until(to - laps));
    step.turn = std::remainder(step.turn, glm::two_pi<double>());
    return step;
}

void RootMotion::hold_in_place(std::span<const Clip> clips, ModelPose& pose) const {
    const glm::dmat4 parent = parent_matrix(pose);
    if (determinant(parent) == 0) return;
    const glm::dmat4 back = travel(pose_at(clips, 0), pose).undone().transform().matrix();
    Transform& own = pose[node_].transform;
    const Transform held =
        nearest_transform(inverse(parent) * back * parent * Transform{own.position, own.rotation}.matrix());
    own.position = held.position;
    own.rotation = held.rotation;
}

}  // namespace dewdrop
