#include "image/grade.hpp"

#include "core/limits.hpp"

namespace dewdrop::image {
namespace {

/// Each white is a chromaticity in CIE 1960's u and v.
constexpr glm::dvec2 kScreenWhite(0.19783, 0.31222);
/// How far a tint of 1 moves the white toward green.
constexpr double kWidestTint = 0.02;

/// Krystek's fit (1985).
glm::dvec2 black_body_white(double kelvin) {
    const auto quadratic = [kelvin](double constant, double linear, double squared) {
        return constant + kelvin * (linear + kelvin * squared);
    };
    return {quadratic(0.860117757, 1.54118254e-4, 1.28641212e-7) / quadratic(1, 8.42420235e-4, 7.08145163e-7),
            quadratic(0.317398726, 4.22806245e-5, 4.20481691e-8) / quadratic(1, -2.89741816e-5, 1.61456053e-7)};
}

glm::dvec3 xyz_of(const glm::dvec2& white) {
    return {1.5 * white.x / white.y, 1, (2 - 0.5 * white.x) / white.y - 5};
}

/// Bradford's adaptation, in linear Rec. 709.
mat3 adaptation_from(const glm::dvec2& white) {
    const glm::dmat3 to_xyz(0.4124564, 0.2126729, 0.0193339, 0.3575761, 0.7151522, 0.1191920, 0.1804375, 0.0721750,
                            0.9503041);
    const glm::dmat3 to_cones(0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296);
    // A candle with a green tint would have no blue left to raise.
    const glm::dvec3 gains = to_cones * xyz_of(kScreenWhite) / glm::max(to_cones * xyz_of(white), 0.02);
    const glm::dmat3 scale(gains.x, 0, 0, 0, gains.y, 0, 0, 0, gains.z);
    return glm::inverse(to_cones * to_xyz) * scale * to_cones * to_xyz;
}

}  // namespace

void check(const DisplayOptions& options) {
    check_range("exposure", options.exposure, -64, 64);
    check_range("the number of the tone map", int(options.tone_map), 0, int(ToneMap::none));
    if (options.white_balance != 0) check_range("white_balance", options.white_balance, 1700, 25000);
    check_range("tint", options.tint, -1, 1);
}

Grade grade_of(const DisplayOptions& options) {
    Grade grade{mat3(1), static_cast<uint32_t>(options.tone_map)};
    if (options.white_balance == 0 && options.tint == 0) return grade;
    // A tint moves the white at right angles to the line of black bodies.
    const double kelvin = options.white_balance > 0 ? options.white_balance : 6504;
    const glm::dvec2 warmer = glm::normalize(black_body_white(kelvin - 1) - black_body_white(kelvin + 1));
    const glm::dvec2 white = options.white_balance > 0 ? black_body_white(kelvin) : kScreenWhite;
    grade.white_balance = adaptation_from(white + kWidestTint * options.tint * glm::dvec2(-warmer.y, warmer.x));
    return grade;
}

}  // namespace dewdrop::image
