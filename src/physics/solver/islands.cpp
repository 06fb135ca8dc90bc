#include "physics/solver/islands.hpp"

#include <numeric>
#include <utility>

namespace dewdrop::physics {

namespace {

constexpr uint32_t kGroupConstraints = 256;
constexpr uint32_t kSmallWorldConstraints = 4096;
constexpr float kStillTimeToSleep = 0.5f;

void wake_through_joints(Bodies& bodies, const Joints& joints) {
    for (uint32_t index = 0; index < joints.size(); ++index) {
        const Joint& joint = joints[index];
        if (joint.a == kNoBody || !(bodies[joint.a].is_active() || bodies[joint.b].is_active())) continue;
        wake(bodies, joint.a);
        wake(bodies, joint.b);
    }
}

}  // namespace

void Islands::Buckets::sort(std::span<const uint32_t> group_of_body, size_t groups) {
    ends.assign(groups, 0);
    items.resize(unsorted.size());
    if (groups == 1) {
        std::ranges::transform(unsorted, items.begin(), [](const auto& entry) { return entry.second; });
        ends[0] = items.size();
    } else {
        for (const auto& [body, item] : unsorted) ++ends[group_of_body[body]];
        std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0u);
        for (const auto& [body, item] : unsorted) items[ends[group_of_body[body]]++] = item;
    }
    unsorted.clear();
}

std::span<const uint32_t> Islands::Buckets::operator[](size_t group) const {
    const uint32_t begin = group == 0 ? 0 : ends[group - 1];
    return std::span(items).subspan(begin, ends[group] - begin);
}

uint32_t Islands::root_of(uint32_t body) {
    while (parents_[body] != body) body = parents_[body] = parents_[parents_[body]];
    return body;
}

void Islands::connect(uint32_t first, uint32_t second) {
    first = root_of(first);
    second = root_of(second);
    parents_[std::max(first, second)] = std::min(first, second);
}

void Islands::find(Bodies& bodies, const Pairs& pairs, const Joints& joints) {
    wake_through_joints(bodies, joints);
    roles_.resize(bodies.size());
    for (uint32_t index = 0; index < bodies.size(); ++index) {
        const Body& body = bodies[index];
        roles_[index] = body.is_awake()                                        ? Role::awake
                        : body.motion == Motion::kinematic || body.just_placed ? Role::kinematic
                                                                               : Role::resting;
    }
    parents_.resize(bodies.size());
    std::iota(parents_.begin(), parents_.end(), 0);
    weights_.assign(bodies.size(), 0);

    const std::span<const Pairs::Link> links = pairs.links();
    for (uint32_t index = 0; index < links.size(); ++index) {
        const Pairs::Link& link = links[index];
        if (link.manifold_count == 0 || roles_[link.b] != Role::awake) continue;
        if (roles_[link.a] == Role::awake) connect(link.a, link.b);
        weights_[link.b] += link.manifold_count;
        links_.unsorted.emplace_back(link.b, index);
    }
    for (uint32_t index = 0; index < joints.size(); ++index) {
        if (!joints.alive(index)) continue;
        const Joint& joint = joints[index];
        const bool a_awake = joint.a != kNoBody && roles_[joint.a] == Role::awake;
        const bool b_awake = roles_[joint.b] == Role::awake;
        if (!a_awake && !b_awake) continue;
        if (a_awake && b_awake) connect(joint.a, joint.b);
        const uint32_t body = b_awake ? joint.b : joint.a;
        ++weights_[body];
        joints_.unsorted.emplace_back(body, index);
    }
    form_groups();
}

void Islands::form_groups() {
    uint32_t total = 0, largest = 0;
    for (uint32_t body = 0; body < parents_.size(); ++body) {
        const uint32_t root = parents_[body] = parents_[parents_[body]];
        total += weights_[body];
        if (root != body) weights_[root] += weights_[body];
        largest = std::max(largest, weights_[root]);
    }
    // The few islands around a main one would keep one thread busy while the others wait, so they join it.
    const uint32_t group_size = total < kSmallWorldConstraints && 3 * largest > total ? total : kGroupConstraints;
    groups_.clear();
    loners_.clear();
    group_of_.resize(parents_.size());
    for (uint32_t body = 0; body < parents_.size(); ++body) {
        const uint32_t root = parents_[body];
        if (weights_[root] == 0) {
            if (roles_[body] != Role::resting) loners_.push_back(body);
            continue;
        }
        if (root == body) {
            if (groups_.empty() || groups_.back().constraints >= group_size) groups_.emplace_back();
            groups_.back().constraints += weights_[root];
            group_of_[root] = groups_.size() - 1;
        }
        group_of_[body] = group_of_[root];
        bodies_.unsorted.emplace_back(body, body);
    }
    for (Buckets* buckets : {&bodies_, &links_, &joints_}) buckets->sort(group_of_, groups_.size());
    for (size_t index = 0; index < groups_.size(); ++index) {
        groups_[index] = {bodies_[index], links_[index], joints_[index], groups_[index].constraints};
    }
}

void Islands::send_to_sleep(Bodies& bodies) {
    restless_.assign(parents_.size(), false);
    for (uint32_t index = 0; index < parents_.size(); ++index) {
        if (roles_[index] == Role::awake && bodies[index].still_time < kStillTimeToSleep)
            restless_[parents_[index]] = true;
    }
    for (uint32_t index = 0; index < parents_.size(); ++index) {
        const uint32_t root = parents_[index];
        if (roles_[index] != Role::awake || restless_[root]) continue;
        Body& body = bodies[index];
        body.asleep = true;
        body.velocity = body.angular_velocity = vec3(0);
        body.previous_position = body.position;
        body.previous_rotation = body.rotation;
        body.next_asleep = root == index ? index : std::exchange(bodies[root].next_asleep, index);
    }
}

}  // namespace dewdrop::physics
