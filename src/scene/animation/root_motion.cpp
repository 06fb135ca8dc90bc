#include "scene/animation/root_motion.hpp"

#include <algorithm>

#include "scene/nearest_transform.hpp"

namespace dewdrop {

RootMotion::RootMotion(const Model& model, size_t node, bool turns) : turns_(turns) {
    for (std::optional<size_t> link = node; link; link = model.nodes[*link].parent) {
        chain_.push_back(*link);
        rest_.push_back({model.nodes[*link].transform});
    }
}

Transform RootMotion::frame_at(std::span<const Clip> clips, double time) const {
    std::vector<NodePose> pose = rest_;
    for (const Clip& clip : clips) {
        for (const Track& track : clip.tracks) {
            const auto link = std::ranges::find(chain_, track.node);
            if (link != chain_.end() && !has_fields(track.property))
                apply_track(track, time, pose[link - chain_.begin()]);
        }
    }
    glm::dmat4 matrix(1);
    for (const NodePose& link : pose) matrix = link.transform.matrix() * matrix;
    return nearest_transform(matrix);
}

RootStep RootMotion::travel(const Transform& start, const Transform& now) const {
    const glm::dquat turned = now.rotation * inverse(start.rotation);
    RootStep step{.turn = turns_ ? 2 * std::atan2(turned.y, turned.w) : 0};
    step.offset = (now.position - step.transform().rotation * start.position) * glm::dvec3(1, 0, 1);
    return step;
}

RootStep RootMotion::step_between(std::span<const Clip> clips, double duration, double from, double to) const {
    const Transform start = frame_at(clips, 0);
    const auto until = [&](double phase) { return travel(start, frame_at(clips, phase * duration)); };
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
    glm::dmat4 parent(1);
    for (const size_t ancestor : std::span(chain_).subspan(1)) parent = pose[ancestor].transform.matrix() * parent;
    if (determinant(parent) == 0) return;
    Transform& own = pose[node()].transform;
    const glm::dmat4 back =
        travel(frame_at(clips, 0), nearest_transform(parent * own.matrix())).undone().transform().matrix();
    const Transform held =
        nearest_transform(inverse(parent) * back * parent * Transform{own.position, own.rotation}.matrix());
    own.position = held.position;
    own.rotation = held.rotation;
}

}  // namespace dewdrop
