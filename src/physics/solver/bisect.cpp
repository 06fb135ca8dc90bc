#include "physics/solver/bisect.hpp"

namespace dewdrop::physics {

namespace {

/// Judged from a sample of the links.
bool cuts_few_links(const Group& group, const Bodies& bodies, std::span<const Pairs::Link> links, uint32_t cut) {
    constexpr size_t kSamples = 128;
    constexpr size_t kMostCut = kSamples / 6;
    size_t count = 0;
    for (size_t sample = 0; sample < kSamples; ++sample) {
        const Pairs::Link& link = links[group.links[sample * group.links.size() / kSamples]];
        count += (link.a < cut) != (link.b < cut) && bodies[link.a].is_dynamic();
    }
    return count <= kMostCut;
}

uint32_t bisect_space(const Bodies& bodies, std::vector<uint32_t>& order) {
    const dvec3 origin = bodies[order[0]].position;
    Aabb box;
    vec3 sum(0);
    for (const uint32_t body : order) {
        const vec3 offset(bodies[body].position - origin);
        box.include(offset);
        sum += offset;
    }
    // The axes are unequal and the cut is slanted, so that in a regular stack rounding decides neither.
    vec3 direction(0.031f, 0.017f, 0.023f);
    direction[largest_axis(box.half_size() * vec3(1, 0.83f, 0.93f))] = 1;
    const float middle = dot(sum, direction) / static_cast<float>(order.size()) + 1e-3f * length(box.half_size());
    const auto is_first = [&](uint32_t body) { return dot(vec3(bodies[body].position - origin), direction) < middle; };
    return std::stable_partition(order.begin(), order.end(), is_first) - order.begin();
}

}  // namespace

// The rest of a step is shared out in the order of the bodies, so a cut in that order leaves each half's data in the
// cache of one core. Things that were built up piece by piece allow it.
uint32_t bisect(const Group& group, const Bodies& bodies, const Pairs& pairs, std::vector<uint32_t>& order) {
    order.assign(group.bodies.begin(), group.bodies.end());
    const uint32_t cut = pairs.links()[group.links[group.links.size() / 2]].b;
    if (!cuts_few_links(group, bodies, pairs.links(), cut)) return bisect_space(bodies, order);
    return std::ranges::lower_bound(order, cut) - order.begin();
}

}  // namespace dewdrop::physics
