#include "scene/mesh/layer_gap.hpp"

#include <algorithm>

#include "scene/unit_vector.hpp"

namespace dewdrop {
namespace {

constexpr size_t kTrianglesInRun = 64;
constexpr size_t kGapSamples = 48;
constexpr size_t kFewestLayeredSamples = kGapSamples / 4;
// Shares of the mesh's size. A narrower gap is a copy of the same surface.
constexpr float kWidestGap = 0.01f;
constexpr float kNarrowestGap = 1e-5f;
constexpr float kLeastLayerCosine = 0.8f;

bool is_near(const Bounds& box, const glm::dvec3& point, double reach) {
    return glm::all(glm::lessThanEqual(glm::max(box.min - point, point - box.max), glm::dvec3(reach)));
}

/// Whether a line passes through a triangle from its back to its front.
bool pierces(const glm::vec3& point, const glm::vec3& direction, const std::array<glm::vec3, 3>& corners) {
    const auto is_inside = [&](size_t from, size_t to) {
        return glm::dot(glm::cross(corners[from] - point, corners[to] - point), direction) >= 0;
    };
    return is_inside(0, 1) && is_inside(1, 2) && is_inside(2, 0);
}

}  // namespace

LayerProbe::LayerProbe(const Mesh& mesh)
    : mesh_(&mesh), runs_((mesh.triangle_count() + kTrianglesInRun - 1) / kTrianglesInRun) {
    for (size_t triangle = 0; triangle < mesh.triangle_count(); ++triangle) {
        for (const glm::vec3& corner : corners(triangle)) runs_[triangle / kTrianglesInRun].include(corner);
    }
    for (const Bounds& run : runs_) bounds_.include(run);
}

std::array<glm::vec3, 3> LayerProbe::corners(size_t triangle) const {
    const auto at = [&](size_t corner) { return mesh_->positions[mesh_->indices[3 * triangle + corner]]; };
    return {at(0), at(1), at(2)};
}

float LayerProbe::distance_along(const glm::vec3& point, const glm::vec3& normal, float reach) const {
    for (size_t run = 0; run < runs_.size(); ++run) {
        if (!is_near(runs_[run], point, reach)) continue;
        const size_t end = std::min((run + 1) * kTrianglesInRun, mesh_->triangle_count());
        for (size_t triangle = run * kTrianglesInRun; triangle < end; ++triangle) {
            const auto [a, b, c] = corners(triangle);
            const glm::vec3 front = unit_or(glm::cross(b - a, c - a), glm::vec3(0));
            if (glm::dot(front, normal) > kLeastLayerCosine && pierces(point, normal, {a, b, c}))
                reach = std::min(reach, std::abs(glm::dot(a - point, front)));
        }
    }
    return reach;
}

std::pair<glm::vec3, glm::vec3> LayerProbe::sample_at(size_t sample) const {
    const auto [a, b, c] = corners((2 * sample + 1) * mesh_->triangle_count() / (2 * kGapSamples));
    return {(a + b + c) / 3.0f, unit_or(glm::cross(b - a, c - a), glm::vec3(0))};
}

bool LayerProbe::covers(const glm::vec3& point, const glm::vec3& direction) const {
    for (size_t run = 0; run < runs_.size(); ++run) {
        const glm::vec3 to_run = glm::vec3(runs_[run].center()) - point;
        if (glm::length(glm::cross(to_run, direction)) > glm::length(runs_[run].size()) / 2) continue;
        const size_t end = std::min((run + 1) * kTrianglesInRun, mesh_->triangle_count());
        for (size_t triangle = run * kTrianglesInRun; triangle < end; ++triangle) {
            const auto [a, b, c] = corners(triangle);
            if (pierces(point, direction, {a, b, c}) && glm::dot(a - point, glm::cross(b - a, c - a)) > 0) return true;
        }
    }
    return false;
}

bool LayerProbe::is_covered_by(const LayerProbe& other) const {
    if (runs_.empty() || glm::length(bounds_.size()) >= glm::length(other.bounds_.size())) return false;
    size_t open = 0;
    for (size_t sample = 0; sample < kGapSamples && open < kFewestLayeredSamples; ++sample) {
        const auto [middle, normal] = sample_at(sample);
        open += other.covers(middle, normal) ? 0 : 1;
    }
    return open < kFewestLayeredSamples;
}

std::optional<float> LayerProbe::gap_to(const LayerProbe& other) const {
    if (runs_.empty() || other.runs_.empty()) return std::nullopt;
    const auto size = float(glm::length(bounds_.size()));
    const float reach = kWidestGap * size;
    std::vector<float> gaps;
    for (size_t sample = 0; sample < kGapSamples; ++sample) {
        if (gaps.size() + kGapSamples - sample < kFewestLayeredSamples) return std::nullopt;
        const auto [middle, normal] = sample_at(sample);
        if (!is_near(other.bounds_, middle, reach)) continue;
        const float gap = other.distance_along(middle, normal, reach);
        if (gap > kNarrowestGap * size && gap < reach) gaps.push_back(gap);
    }
    if (gaps.size() < kFewestLayeredSamples) return std::nullopt;
    std::ranges::sort(gaps);
    return gaps[gaps.size() / 2];
}

}  // namespace dewdrop
