#include "trace/scene/light_tree.hpp"

#include "accel/sah_split.hpp"

namespace dewdrop::trace {
namespace {

LightNode merge_lights(const LightNode& a, const LightNode& b, const Box& box) {
    LightNode both{.intensity = a.intensity + b.intensity, .range = max(a.range, b.range)};
    // Either the sphere around the two spheres or the one around the box, whichever is smaller.
    const float apart = glm::distance(a.center, b.center);
    const float reach = std::max({a.radius, b.radius, (apart + a.radius + b.radius) / 2});
    const float box_radius = glm::length(vec3(box.size()[0], box.size()[1], box.size()[2])) / 2;
    const __m128 middle = (box.low + box.high) / 2;
    both.radius = min(reach, box_radius);
    both.center = box_radius < reach
                      ? vec3(middle[0], middle[1], middle[2])
                      : mix(a.center, b.center, clamp((reach - a.radius) / max(apart, 1e-30f), 0.0f, 1.0f));

    both.axis = direction_or(a.axis + b.axis, vec3(0));
    const auto spread = [&](const LightNode& part) {
        return std::atan2(glm::length(cross(part.axis, both.axis)), dot(part.axis, both.axis)) +
               std::acos(part.cosine_limit);
    };
    const float angle = max(spread(a), spread(b));
    const bool shines_all_around = angle >= kPi || both.axis == vec3(0);
    both.cosine_limit = shines_all_around ? -1 : std::cos(angle);
    if (shines_all_around) both.axis = vec3(0);
    return both;
}

struct LightTreeBuilder {
    std::span<const LightNode> leaves;
    std::vector<Reference> references;
    std::vector<Reference> scratch;
    LightTree tree;

    void build(const ReferenceRange& range, uint32_t index, uint32_t parent, uint32_t depth) {
        if (range.count == 1) {
            const uint32_t leaf = references[range.first].item();
            tree.nodes[index] = leaves[leaf];
            tree.leaf_nodes[leaf] = index;
        } else {
            constexpr uint32_t kDeepestByArea = 48;
            const auto sides = depth < kDeepestByArea ? split_by_area(references, scratch, range, 0)
                                                      : split_in_half(references, range);
            const auto first = static_cast<uint32_t>(tree.nodes.size());
            tree.nodes.resize(first + 2);
            for (uint32_t side = 0; side < 2; ++side) build(sides[side], first + side, index, depth + 1);
            tree.nodes[index] = merge_lights(tree.nodes[first], tree.nodes[first + 1], range.box);
            tree.nodes[index].first_child = first;
        }
        tree.nodes[index].parent = parent;
    }
};

}  // namespace

LightTree build_light_tree(std::span<const LightNode> leaves) {
    LightTreeBuilder builder{.leaves = leaves};
    builder.tree.leaf_nodes.resize(leaves.size(), kNone);
    ReferenceRange all;
    for (uint32_t index = 0; index < leaves.size(); ++index) {
        const LightNode& leaf = leaves[index];
        if (!(leaf.intensity > 0) || !std::isfinite(leaf.intensity + leaf.radius + average(leaf.center))) continue;
        const __m128 center = to_lanes(leaf.center);
        all.include(builder.references.emplace_back(Box{center, center}.grown(leaf.radius), index));
        ++all.count;
    }
    if (all.count > 0) {
        builder.scratch.resize(all.count);
        builder.tree.nodes.resize(1);
        builder.build(all, 0, 0, 0);
    }
    return std::move(builder.tree);
}

}  // namespace dewdrop::trace
