#include "chi_squared.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace dewdrop::test {

testing::AssertionResult counts_fit(std::span<const double> observed, std::span<const double> expected) {
    constexpr double kLeastExpected = 10;
    double statistic = 0;
    double freedom = 0;
    double rare_excess = 0;
    double rare_expected = 0;
    for (size_t cell = 0; cell < observed.size(); ++cell) {
        const double excess = observed[cell] - expected[cell];
        if (expected[cell] < kLeastExpected) {
            rare_excess += excess;
            rare_expected += expected[cell];
        } else {
            statistic += excess * excess / expected[cell];
            ++freedom;
        }
    }
    statistic += rare_excess * rare_excess / std::max(rare_expected, kLeastExpected);
    // The cube root of the statistic is nearly normal (Wilson and Hilferty).
    const double variance = 2 / (9 * freedom);
    const double deviations = (std::cbrt(statistic / freedom) - 1 + variance) / std::sqrt(variance);
    if (freedom > 2 && deviations < 3.7) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "chi-squared is " << statistic << " with " << freedom
                                       << " degrees of freedom";
}

testing::AssertionResult follows_density(const std::function<glm::vec3(const glm::vec4&)>& sample,
                                         const std::function<float(const glm::vec3&)>& density) {
    constexpr int kSamples = 60000;
    constexpr int kBands = 10;
    constexpr int kSectors = 12;
    constexpr int kBandSteps = 40;
    constexpr int kSectorSteps = 30;
    constexpr double kPi = std::numbers::pi;

    std::vector<double> observed(kBands * kSectors + 1);
    std::mt19937 engine(11);
    const auto unit = [&] { return static_cast<float>(engine() >> 8) / (1 << 24); };
    for (int i = 0; i < kSamples; ++i) {
        const glm::vec3 direction = sample({unit(), unit(), unit(), unit()});
        const auto band = static_cast<int>(std::acos(std::clamp(direction.z, -1.0f, 1.0f)) / kPi * kBands);
        const auto sector = static_cast<int>((std::atan2(direction.y, direction.x) / (2 * kPi) + 1) * kSectors);
        ++(direction == glm::vec3(0) ? observed.back()
                                     : observed[std::min(band, kBands - 1) * kSectors + sector % kSectors]);
    }

    std::vector<double> expected(observed.size());
    constexpr double kPolarStep = kPi / (kBands * kBandSteps);
    constexpr double kAzimuthStep = 2 * kPi / (kSectors * kSectorSteps);
    for (int row = 0; row < kBands * kBandSteps; ++row) {
        const double sine = std::sin((row + 0.5) * kPolarStep);
        const double cosine = std::cos((row + 0.5) * kPolarStep);
        for (int column = 0; column < kSectors * kSectorSteps; ++column) {
            const double azimuth = (column + 0.5) * kAzimuthStep;
            expected[row / kBandSteps * kSectors + column / kSectorSteps] +=
                density(glm::vec3(sine * std::cos(azimuth), sine * std::sin(azimuth), cosine)) * sine * kPolarStep *
                kAzimuthStep * kSamples;
        }
    }
    const double total = std::accumulate(expected.begin(), expected.end(), 0.0);
    if (total > 1.005 * kSamples)
        return testing::AssertionFailure() << "the density integrates to " << total / kSamples;
    expected.back() = std::max(kSamples - total, 0.0);
    return counts_fit(observed, expected);
}

}  // namespace dewdrop::test
