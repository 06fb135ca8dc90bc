#include "physics/shapes/bvh.hpp"

#include <numeric>

namespace dewdrop::physics {

glm::vec2 ray_span(const RayProbe& ray, const Aabb& box) {
    glm::vec2 span(0, ray.reach);
    for (int axis = 0; axis < 3; ++axis) {
        const float low = box.min[axis] - ray.origin[axis];
        const float high = box.max[axis] - ray.origin[axis];
        if (ray.direction[axis] == 0) {
            if (low > 0 || high < 0) return {1, 0};
            continue;
        }
        const float first = low / ray.direction[axis];
        const float second = high / ray.direction[axis];
        span = {std::max(span.x, std::min(first, second)), std::min(span.y, std::max(first, second))};
    }
    return span;
}

void Bvh::build(std::span<const Aabb> boxes, std::span<uint32_t> items) {
    nodes_.clear();
    nodes_.reserve(2 * items.size());
    if (!items.empty()) add_subtree(boxes, items);
    refit(boxes);
}

void Bvh::build(std::span<const Aabb> boxes) {
    std::vector<uint32_t> items(boxes.size());
    std::iota(items.begin(), items.end(), 0);
    build(boxes, items);
}

void Bvh::add_subtree(std::span<const Aabb> boxes, std::span<uint32_t> items) {
    const auto skip = static_cast<uint32_t>(nodes_.size() + 2 * items.size() - 1);
    nodes_.push_back({{}, skip, items[0]});
    if (items.size() == 1) return;

    Aabb centers;
    for (const uint32_t item : items) centers.include(boxes[item].center());
    const int axis = largest_axis(centers.half_size());
    const auto center_of = [&](uint32_t item) { return (boxes[item].min[axis] + boxes[item].max[axis]) * 0.5f; };

    // The middle of the space keeps clusters apart; the median takes over where that would make the tree deep.
    constexpr size_t kWorstBalance = 8;
    const float middle = centers.center()[axis];
    size_t split = std::partition(items.begin(), items.end(), [&](uint32_t item) { return center_of(item) < middle; }) -
                   items.begin();
    if (std::min(split, items.size() - split) * kWorstBalance < items.size()) {
        split = items.size() / 2;
        std::ranges::nth_element(items, items.begin() + static_cast<ptrdiff_t>(split), {}, center_of);
    }
    add_subtree(boxes, items.first(split));
    add_subtree(boxes, items.subspan(split));
}

void Bvh::find_leaves(std::span<uint32_t> leaves) const {
    for (uint32_t index = 0; index < nodes_.size(); ++index) {
        if (nodes_[index].skip == index + 1) leaves[nodes_[index].item] = index;
    }
}

void Bvh::refit_path(uint32_t node, uint32_t leaf, const Aabb& box) {
    if (node == leaf) {
        nodes_[node].box = box;
        return;
    }
    const uint32_t left = node + 1, right = nodes_[left].skip;
    refit_path(leaf < right ? left : right, leaf, box);
    nodes_[node].box = nodes_[left].box;
    nodes_[node].box.include(nodes_[right].box);
}

void Bvh::refit(std::span<const Aabb> boxes) {
    for (size_t index = nodes_.size(); index-- > 0;) {
        Node& node = nodes_[index];
        if (node.skip == index + 1) {
            node.box = boxes[node.item];
        } else {
            const Node& left = nodes_[index + 1];
            node.box = left.box;
            node.box.include(nodes_[left.skip].box);
        }
    }
}

}  // namespace dewdrop::physics
