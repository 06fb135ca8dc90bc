#include "render/frames/sample_plan.hpp"

#include <numbers>
#include <numeric>
#include <random>

#include "render/eyes.hpp"

namespace dewdrop::render {
namespace {

/// Vogel's spiral, centred.
std::vector<glm::dvec2> spiral_of(uint32_t count) {
    constexpr double kGoldenAngle = 2 * std::numbers::pi / (std::numbers::phi * std::numbers::phi);
    std::vector<glm::dvec2> points;
    for (uint32_t index = 0; index < count; ++index) {
        const double angle = kGoldenAngle * index;
        points.push_back(std::sqrt(index + 0.5) * glm::dvec2(std::cos(angle), std::sin(angle)));
    }
    const glm::dvec2 mean = std::accumulate(points.begin(), points.end(), glm::dvec2(0)) / double(count);
    for (glm::dvec2& point : points) point -= mean;
    return points;
}

/// Stretches three or more centred points so that, with a disc of their share of the area about each, they spread in
/// every direction as the unit disc does.
void fit_to_disc(std::vector<glm::dvec2>& points) {
    glm::dmat2 sums(0);
    for (const glm::dvec2& point : points) sums += glm::outerProduct(point, point);
    const double slant = sums[0][1] / sums[0][0], wanted = double(points.size() - 1) / 4;
    const glm::dvec2 scale = glm::sqrt(wanted / glm::dvec2(sums[0][0], sums[1][1] - slant * sums[0][1]));
    for (glm::dvec2& point : points) point = glm::dvec2(point.x, point.y - slant * point.x) * scale;
}

/// Puts `values` in the order in which they have the least covariance with `others`. Both have a mean of zero.
void decorrelate(std::vector<glm::dvec2>& values, const std::vector<glm::dvec3>& others) {
    constexpr int kTries = 2048, kMostWork = 1 << 16;
    std::minstd_rand random(1);  // NOLINT(*-msc32-c,*-msc51-cpp,bugprone-random-generator-seed): frames must repeat.
    std::vector<glm::dvec2> tried = values;
    double least = std::numeric_limits<double>::infinity();
    for (int turn = 0; turn < std::min<int>(kTries, kMostWork / tried.size()); ++turn) {
        for (size_t left = tried.size(); left > 1; --left) std::swap(tried[left - 1], tried[random() % left]);
        glm::dmat2x3 sums(0);
        for (size_t index = 0; index < tried.size(); ++index) sums += glm::outerProduct(others[index], tried[index]);
        const double size = glm::dot(sums[0], sums[0]) + glm::dot(sums[1], sums[1]);
        if (size >= least) continue;
        least = size;
        values = tried;
    }
}

}  // namespace

std::vector<SamplePlace> plan_samples(uint32_t count, bool blurs) {
    std::vector<SamplePlace> places;
    std::vector<glm::dvec3> taken;
    std::vector<glm::dvec2> times;
    for (const glm::dvec2& offset : sample_offsets(count)) {
        times.emplace_back((double(places.size()) + 0.5) / count - 0.5, 0);
        taken.emplace_back(offset, 0);
        places.push_back({offset});
    }
    if (!blurs) return places;
    decorrelate(times, taken);
    for (uint32_t index = 0; index < count; ++index) taken[index].z = times[index].x;
    std::vector<glm::dvec2> points(count, glm::dvec2(0));
    if (aperture_points(count) > 1) {
        points = spiral_of(count);
        fit_to_disc(points);
        decorrelate(points, taken);
    }
    for (uint32_t index = 0; index < count; ++index) {
        places[index].in_shutter = times[index].x + 0.5;
        places[index].in_aperture = points[index];
    }
    return places;
}

}  // namespace dewdrop::render
