#include "shading/ggx_albedo.hpp"

#include <cmath>
#include <numbers>

#include <glm/glm.hpp>
#include <gtest/gtest.h>

namespace dewdrop::shading {
namespace {

/// The textbook BRDF summed over a grid of light directions.
glm::dvec2 albedo_by_quadrature(double cos_view, double roughness) {
    constexpr int steps = 300;
    const double alpha2 = std::pow(roughness, 4);
    const auto lambda = [&](double cosine) { return (std::sqrt(1 + alpha2 * (1 / (cosine * cosine) - 1)) - 1) / 2; };
    const glm::dvec3 view(std::sqrt(1 - cos_view * cos_view), 0, cos_view);
    glm::dvec2 sum(0);
    for (int ring = 0; ring < steps; ++ring) {
        for (int sector = 0; sector < steps; ++sector) {
            const double z = (ring + 0.5) / steps;
            const double angle = std::numbers::pi * (sector + 0.5) / steps;
            const glm::dvec3 light(std::sqrt(1 - z * z) * glm::dvec2(std::cos(angle), std::sin(angle)), z);
            const glm::dvec3 half = glm::normalize(view + light);
            const double distribution = alpha2 / std::numbers::pi / std::pow(half.z * half.z * (alpha2 - 1) + 1, 2);
            const double fresnel = std::pow(1 - glm::dot(view, half), 5);
            sum +=
                glm::dvec2(1 - fresnel, fresnel) * distribution / (1 + lambda(cos_view) + lambda(z)) / (4 * cos_view);
        }
    }
    return sum * 2.0 * std::numbers::pi / double(steps * steps);
}

TEST(GgxAlbedo, MatchesQuadrature) {
    const GgxAlbedo table;
    for (const float roughness : {0.4f, 0.7f, 1.0f}) {
        for (const float cos_view : {0.15f, 0.5f, 0.95f}) {
            const glm::dvec2 expected = albedo_by_quadrature(cos_view, roughness);
            EXPECT_NEAR(table.at(cos_view, roughness).x, expected.x, 0.004) << roughness << ' ' << cos_view;
            EXPECT_NEAR(table.at(cos_view, roughness).y, expected.y, 0.004) << roughness << ' ' << cos_view;
        }
    }
}

TEST(GgxAlbedo, AMirrorReflectsSchlicksTerm) {
    const glm::vec2 albedo = GgxAlbedo().at(0.3f, 0);
    EXPECT_NEAR(albedo.y, std::pow(0.7, 5), 0.002);
    EXPECT_NEAR(albedo.x + albedo.y, 1, 1e-4);
}

}  // namespace
}  // namespace dewdrop::shading
