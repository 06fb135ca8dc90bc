#include "image/flip.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>

#include <glm/glm.hpp>
#include <tbb/parallel_for.h>

#include "core/color.hpp"

namespace dewdrop::image {
namespace {

using Taps = std::vector<float>;

/// One channel of an image.
struct ChannelPlane {
    int width;
    int height;
    std::vector<float> values = std::vector<float>(static_cast<size_t>(width) * height);

    /// Convolved along rows and then along columns, with the edge pixels repeated.
    ChannelPlane filtered(const Taps& across, const Taps& down) const {
        const int radius = static_cast<int>(across.size() / 2);
        const auto add = [this](float* sums, const float* terms, float weight) {
#pragma omp simd
            for (int x = 0; x < width; ++x) sums[x] += terms[x] * weight;
        };
        ChannelPlane result{width, height};
        tbb::parallel_for(0, height, [&](int y) {
            std::vector<float> row(width + 2 * radius);
            for (int tap = -radius; tap <= radius; ++tap) {
                add(&row[radius], &values[static_cast<size_t>(std::clamp(y + tap, 0, height - 1)) * width],
                    down[tap + radius]);
            }
            std::fill_n(row.begin(), radius, row[radius]);
            std::fill_n(row.rbegin(), radius, row[radius + width - 1]);
            for (size_t tap = 0; tap < across.size(); ++tap)
                add(&result.values[static_cast<size_t>(y) * width], &row[tap], across[tap]);
        });
        return result;
    }
};

/// A Gaussian times `shape`, scaled so that its positive taps sum to 1 and its negative ones to -1.
template <typename Shape>
Taps gaussian_taps(float deviation, int radius, const Shape& shape) {
    Taps taps;
    std::array<float, 2> sums{};
    for (int offset = -radius; offset <= radius; ++offset) {
        const float x = static_cast<float>(offset) / deviation;
        taps.push_back(shape(x) * std::exp(-x * x / 2));
        sums[taps.back() < 0] += std::abs(taps.back());
    }
    for (float& tap : taps) tap = tap == 0 ? 0 : tap / sums[tap < 0];
    return taps;
}

Taps gaussian_taps(float deviation, int radius) {
    return gaussian_taps(deviation, radius, [](float) { return 1.0f; });
}

/// From linear sRGB to CIE XYZ over that of white.
glm::mat3 to_relative_xyz() {
    glm::mat3 rows(0.4124564f, 0.3575761f, 0.1804375f, 0.2126729f, 0.7151522f, 0.0721750f, 0.0193339f, 0.1191920f,
                   0.9503041f);
    for (int row = 0; row < 3; ++row) rows[row] /= rows[row].x + rows[row].y + rows[row].z;
    return glm::transpose(rows);
}

/// CIELAB with Hunt's adjustment: colours differ less in the dark.
glm::vec3 to_hunt_lab(glm::vec3 xyz) {
    constexpr float kKnee = 6.0f / 29;
    for (int i = 0; i < 3; ++i)
        xyz[i] = xyz[i] > kKnee * kKnee * kKnee ? std::cbrt(xyz[i]) : xyz[i] / (3 * kKnee * kKnee) + 4.0f / 29;
    const float lightness = 116 * xyz.y - 16;
    return {lightness, 5 * (xyz.x - xyz.y) * lightness, 2 * (xyz.y - xyz.z) * lightness};
}

float color_distance(const glm::vec3& a, const glm::vec3& b) {
    constexpr float kCompression = 0.7f;
    return std::pow(std::abs(a.x - b.x) + glm::length(glm::vec2(a.y - b.y, a.z - b.z)), kCompression);
}

/// What the eye makes of an image.
struct Percept {
    std::vector<glm::vec3> colors;
    std::vector<glm::vec2> features;  ///< The strengths of edges and of points.
};

/// Blurs luminance and the two opponent channels by their contrast sensitivity functions.
std::vector<glm::vec3> perceive_colors(const std::array<ChannelPlane, 3>& opponents, float pixels_per_degree) {
    // The paper's b for each Gaussian; blue against yellow has two, weighted by a / b^(1/2) times their sums of taps.
    constexpr std::array kSpreads{0.0047f, 0.0053f, 0.04f, 0.025f};
    const auto deviation = [&](float spread) {
        return std::sqrt(spread / 2) * std::numbers::inv_pi_v<float> * pixels_per_degree;
    };
    const auto radius = static_cast<int>(std::ceil(3 * deviation(kSpreads[2])));
    std::vector<ChannelPlane> blurred;
    std::array<float, 4> weights{1, 1, 34.1f, 13.5f};
    for (size_t i = 0; i < kSpreads.size(); ++i) {
        const Taps taps = gaussian_taps(deviation(kSpreads[i]), radius);
        blurred.push_back(opponents[std::min<size_t>(i, 2)].filtered(taps, taps));
        weights[i] /= std::sqrt(kSpreads[i]) * taps[radius] * taps[radius];
    }
    const float narrow_share = weights[3] / (weights[2] + weights[3]);
    const glm::mat3 to_xyz = to_relative_xyz();
    const glm::mat3 to_rgb = glm::inverse(to_xyz);
    std::vector<glm::vec3> colors(blurred[0].values.size());
    tbb::parallel_for(size_t{0}, colors.size(), [&](size_t i) {
        const float y = blurred[0].values[i];
        const glm::vec3 xyz(y + blurred[1].values[i], y,
                            y - glm::mix(blurred[2].values[i], blurred[3].values[i], narrow_share));
        colors[i] = to_hunt_lab(to_xyz * glm::clamp(to_rgb * xyz, 0.0f, 1.0f));
    });
    return colors;
}

std::vector<glm::vec2> perceive_features(const ChannelPlane& brightness, float pixels_per_degree) {
    constexpr float kDetectorDegrees = 0.082f;
    const float deviation = kDetectorDegrees / 2 * pixels_per_degree;
    const auto radius = static_cast<int>(std::ceil(3 * deviation));
    const Taps smooth = gaussian_taps(deviation, radius);
    const std::array detectors{gaussian_taps(deviation, radius, [](float x) { return -x; }),
                               gaussian_taps(deviation, radius, [](float x) { return x * x - 1; })};
    std::vector<glm::vec2> features(brightness.values.size());
    for (int kind = 0; kind < 2; ++kind) {
        const ChannelPlane across = brightness.filtered(detectors[kind], smooth);
        const ChannelPlane down = brightness.filtered(smooth, detectors[kind]);
        for (size_t i = 0; i < features.size(); ++i)
            features[i][kind] = glm::length(glm::vec2(across.values[i], down.values[i]));
    }
    return features;
}

Percept perceive(const ColorImage& image, float pixels_per_degree) {
    const ChannelPlane blank{static_cast<int>(image.width), static_cast<int>(image.height)};
    std::array<ChannelPlane, 3> opponents{blank, blank, blank};
    const glm::mat3 to_xyz = to_relative_xyz();
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        const glm::vec3 xyz = to_xyz * glm::clamp(image.pixels[i], 0.0f, 1.0f);
        opponents[0].values[i] = xyz.y;
        opponents[1].values[i] = xyz.x - xyz.y;
        opponents[2].values[i] = xyz.y - xyz.z;
    }
    return {perceive_colors(opponents, pixels_per_degree), perceive_features(opponents[0], pixels_per_degree)};
}

/// Narkowicz's fit to the ACES curve.
ColorImage exposed_for_flip(ColorImage image, float gain) {
    for (glm::vec3& pixel : image.pixels) {
        const glm::vec3 x = glm::clamp(pixel * (0.6f * gain), 0.0f, 1e6f);
        pixel = x * (2.51f * x + 0.03f) / (x * (2.43f * x + 0.59f) + 0.14f);
    }
    return image;
}

}  // namespace

std::vector<float> flip_errors(const ColorImage& image, const ColorImage& reference, float pixels_per_degree) {
    const Percept a = perceive(image, pixels_per_degree);
    const Percept b = perceive(reference, pixels_per_degree);
    const float green_to_blue = color_distance(to_hunt_lab(to_relative_xyz()[1]), to_hunt_lab(to_relative_xyz()[2]));
    std::vector<float> errors(image.pixels.size());
    tbb::parallel_for(size_t{0}, errors.size(), [&](size_t i) {
        // Most of the scale goes to the smaller differences.
        constexpr float kKnee = 0.4f;
        constexpr float kErrorAtKnee = 0.95f;
        const float distance = color_distance(a.colors[i], b.colors[i]) / green_to_blue;
        const float color = distance < kKnee ? distance / kKnee * kErrorAtKnee
                                             : glm::mix(kErrorAtKnee, 1.0f, (distance - kKnee) / (1 - kKnee));
        const glm::vec2 change = glm::abs(a.features[i] - b.features[i]);
        errors[i] = std::pow(color, 1 - std::sqrt(std::max(change.x, change.y) / std::numbers::sqrt2_v<float>));
    });
    return errors;
}

std::vector<float> hdr_flip_errors(const ColorImage& image, const ColorImage& reference, float pixels_per_degree) {
    std::vector<float> lit;
    for (const glm::vec3& pixel : reference.pixels) {
        if (luminance(pixel) > 1e-20f) lit.push_back(luminance(pixel));
    }
    if (lit.empty()) lit.push_back(1);
    const auto median = lit.begin() + std::ssize(lit) / 2;
    std::ranges::nth_element(lit, median);

    // From the exposure that shows the brightest pixel at 85% of white to the one that shows the median so.
    constexpr float kShownAt85Percent = 2.1189f;
    constexpr float kMostExposures = 24;
    const float first = std::log2(kShownAt85Percent / std::ranges::max(lit));
    const float last = std::log2(kShownAt85Percent / *median);
    const auto count = static_cast<int>(std::clamp(std::ceil(last - first), 2.0f, kMostExposures));
    std::vector<float> worst(image.pixels.size());
    for (int step = 0; step < count; ++step) {
        const float gain = std::exp2(glm::mix(first, last, static_cast<float>(step) / static_cast<float>(count - 1)));
        const auto errors =
            flip_errors(exposed_for_flip(image, gain), exposed_for_flip(reference, gain), pixels_per_degree);
        std::ranges::transform(worst, errors, worst.begin(), std::ranges::max);
    }
    return worst;
}

}  // namespace dewdrop::image
