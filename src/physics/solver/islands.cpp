#include "physics/solver/islands.hpp"

#include <numeric>
#include <utility>

#include "physics/reserve.hpp"
#include "physics/solver/integrate.hpp"

namespace dewdrop::physics {

namespace {

constexpr uint32_t kGroupConstraints = 256;
constexpr uint32_t kSmallWorldConstraints = 4096;

}  // namespace

void Islands::Buckets::sort(std::span<const uint32_t> group_of_body, size_t groups) {
    ends.assign(groups, 0);
    resize_tightly(items, unsorted.size());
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

void Islands::find(const Bodies& bodies, const Pairs& pairs, const Joints& joints, const StepPlan& plan) {
    for (std::vector<uint32_t>* entries : {&parents_, &weights_, &group_of_}) resize_tightly(*entries, bodies.size());
    for (std::vector<uint8_t>* entries : {&is_awake_, &is_marked_}) entries->resize(bodies.size());
    for (const uint32_t index : bodies.listed()) {
        const Body& body = bodies[index];
        is_awake_[index] = body.is_awake();
        is_marked_[index] =
            body.is_awake() && (body.refinement > 0 || turn_strain(body, body.angular_velocity * plan.duration) > 1);
        parents_[index] = index;
        weights_[index] = 0;
    }
    const auto is_awake = [&](uint32_t body) { return body != kNoBody && bodies.is_listed(body) && is_awake_[body]; };

    const std::span<const Pairs::Link> links = pairs.links();
    reserve_tightly(links_.unsorted, links.size());
    for (uint32_t index = 0; index < links.size(); ++index) {
        const Pairs::Link& link = links[index];
        if (link.manifold_count == 0 || !is_awake(link.b)) continue;
        if (is_awake(link.a)) connect(link.a, link.b);
        weights_[link.b] += link.manifold_count;
        links_.unsorted.emplace_back(link.b, index);
    }
    for (const uint32_t body : bodies.listed()) {
        if (!is_awake_[body] || bodies[body].joint_count == 0) continue;
        for (const uint32_t index : joints.of_body(body)) {
            const Joint& joint = joints[index];
            if (body != joint.b && is_awake(joint.b)) continue;
            if (body != joint.a && is_awake(joint.a)) connect(joint.a, joint.b);
            ++weights_[body];
            joints_.unsorted.emplace_back(body, index);
        }
    }
    std::ranges::sort(joints_.unsorted, {}, [](const auto& entry) { return entry.second; });
    form_groups(bodies);
}

void Islands::form_groups(const Bodies& bodies) {
    uint32_t total = 0, largest = 0;
    for (const uint32_t body : bodies.listed()) {
        const uint32_t root = parents_[body] = parents_[parents_[body]];
        total += weights_[body];
        if (root != body) weights_[root] += weights_[body];
        is_marked_[root] |= is_marked_[body];
        largest = std::max(largest, weights_[root]);
    }
    // The few islands around a main one would keep one thread busy while the others wait, so they join it.
    const uint32_t group_size = total < kSmallWorldConstraints && 3 * largest > total ? total : kGroupConstraints;
    groups_.clear();
    unconstrained_.clear();
    std::optional<size_t> open;
    for (const uint32_t body : bodies.listed()) {
        const uint32_t root = parents_[body];
        if (weights_[root] == 0) {
            if (bodies.alive(body)) unconstrained_.push_back(body);
            continue;
        }
        if (root == body) {
            const bool joins = !is_marked_[root] && open && groups_[*open].constraints < group_size;
            if (!joins) groups_.emplace_back();
            group_of_[root] = joins ? *open : groups_.size() - 1;
            if (!is_marked_[root]) open = group_of_[root];
            groups_[group_of_[root]].constraints += weights_[root];
            groups_[group_of_[root]].is_one_island = !joins;
        }
        group_of_[body] = group_of_[root];
        bodies_.unsorted.emplace_back(body, body);
    }
    for (Buckets* buckets : {&bodies_, &links_, &joints_}) buckets->sort(group_of_, groups_.size());
    for (size_t index = 0; index < groups_.size(); ++index) {
        groups_[index].bodies = bodies_[index];
        groups_[index].links = links_[index];
        groups_[index].joints = joints_[index];
    }
}

void Islands::send_to_sleep(Bodies& bodies) {
    for (const uint32_t index : bodies.listed()) {
        is_marked_[index] = false;
        if (is_awake_[index] && bodies[index].still_time < kStillTimeToSleep) is_marked_[parents_[index]] = true;
    }
    for (const uint32_t index : bodies.listed()) {
        const uint32_t root = parents_[index];
        if (!is_awake_[index] || is_marked_[root]) continue;
        Body& body = bodies[index];
        body.asleep = true;
        body.velocity = body.angular_velocity = vec3(0);
        body.previous_position = body.position;
        body.previous_rotation = body.rotation;
        body.next_asleep = root == index ? index : std::exchange(bodies[root].next_asleep, index);
    }
}

}  // namespace dewdrop::physics
