#include <queue>
#include <tuple>

#include "physics/cloth/weave.hpp"
#include "physics/fixed_list.hpp"

namespace dewdrop::physics {

namespace {

constexpr uint32_t kNoRun = ~uint32_t{0};
constexpr uint32_t kTethersPerParticle = 2;

/// For each pinned particle, a number that it shares with the pins that neighbour it.
std::vector<uint32_t> runs_of_pins(const Weave& weave, std::span<const uint32_t> pinned) {
    constexpr uint32_t kUnvisited = kNoRun - 1;
    std::vector<uint32_t> runs(weave.size(), kNoRun);
    for (const uint32_t pin : pinned) runs[pin] = kUnvisited;
    for (const uint32_t pin : pinned) {
        for (std::vector<uint32_t> open{pin}; !open.empty();) {
            const uint32_t particle = open.back();
            open.pop_back();
            if (runs[particle] != kUnvisited) continue;
            runs[particle] = pin;
            open.insert(open.end(), weave.neighbors_of(particle).begin(), weave.neighbors_of(particle).end());
        }
    }
    return runs;
}

bool is_flat(const Weave& weave) {
    const std::vector<vec3>& points = weave.rest_positions;
    const auto area_of = [&](const glm::uvec3& corners) {
        return cross(points[corners.y] - points[corners.x], points[corners.z] - points[corners.x]);
    };
    const glm::uvec3 largest =
        std::ranges::max(weave.triangles, {}, [&](const glm::uvec3& corners) { return length(area_of(corners)); });
    const vec3 normal = normalize(area_of(largest));
    return std::ranges::all_of(points, [&](const vec3& point) {
        return std::abs(dot(point - points[largest.x], normal)) < weave.spacing / 10;
    });
}

}  // namespace

Springs make_tethers(const Weave& weave, std::span<const uint32_t> pinned) {
    struct Path {
        float length;
        uint32_t particle;
        uint32_t pin;
        bool operator>(const Path& other) const {
            return std::tie(length, particle, pin) > std::tie(other.length, other.particle, other.pin);
        }
    };
    const std::vector<vec3>& points = weave.rest_positions;
    const std::vector<uint32_t> runs = runs_of_pins(weave, pinned);
    std::vector<FixedList<Path, kTethersPerParticle>> shortest(weave.size());
    const auto is_wanted = [&](uint32_t particle, uint32_t pin) {
        const auto same_run = [&](const Path& path) { return runs[path.pin] == runs[pin]; };
        return !shortest[particle].full() && std::ranges::none_of(shortest[particle], same_run);
    };
    std::priority_queue<Path, std::vector<Path>, std::greater<>> open;
    for (const uint32_t pin : pinned) open.push({0, pin, pin});
    while (!open.empty()) {
        const Path path = open.top();
        open.pop();
        if (!is_wanted(path.particle, path.pin)) continue;
        shortest[path.particle].push_back(path);
        for (const uint32_t next : weave.neighbors_of(path.particle)) {
            if (is_wanted(next, path.pin))
                open.push({path.length + distance(points[path.particle], points[next]), next, path.pin});
        }
    }

    // A path along springs zigzags, and is up to this much longer than the straight line that a flat cloth allows.
    constexpr float kZigzag = 1.09f;
    const bool flat = is_flat(weave);
    Springs springs;
    for (uint32_t rank = kTethersPerParticle; rank-- > 0;) {
        std::vector<Spring> tethers;
        for (uint32_t particle = 0; particle < weave.size(); ++particle) {
            if (runs[particle] != kNoRun || rank >= shortest[particle].size()) continue;
            const Path& path = shortest[particle][rank];
            const float straight = distance(points[particle], points[path.pin]);
            tethers.push_back({path.pin, particle, flat && path.length < kZigzag * straight ? straight : path.length});
        }
        constexpr float kRigid = 1e-12f;  // Not 0, which unused lanes would divide by.
        springs.add_color(tethers, kRigid, weave.size());
    }
    return springs;
}

}  // namespace dewdrop::physics
