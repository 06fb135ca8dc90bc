// Clearcoat, sheen, anisotropy, iridescence, dispersion and diffuse transmission, in the tracers.
#include <complex>
#include <numbers>

#include "chi_squared.hpp"
#include "prepared.hpp"
#include "rig.hpp"

namespace dewdrop::test {
namespace {

using namespace trace;

constexpr glm::vec4 kWhiteColor(1);

/// White all through, so that none of them absorbs.
std::vector<Material> white_finishes() {
    return {{.name = "coat", .color = kWhiteColor, .clearcoat = 1, .clearcoat_roughness = 0.4f},
            {.name = "smooth coat on metal", .color = kWhiteColor, .metallic = 1, .clearcoat = 1},
            {.name = "coat on glass",
             .color = kWhiteColor,
             .roughness = 0.5f,
             .transmission = 1,
             .clearcoat = 1,
             .clearcoat_roughness = 0.5f},
            {.name = "sheen", .color = kWhiteColor, .sheen_color = vec3(1), .sheen_roughness = 0.4f},
            {.name = "rough sheen", .color = kWhiteColor, .sheen_color = vec3(1), .sheen_roughness = 1},
            {.name = "brushed metal",
             .color = kWhiteColor,
             .metallic = 1,
             .roughness = 0.4f,
             .anisotropy = 0.7f,
             .anisotropy_rotation = 30},
            {.name = "brushed plastic", .color = kWhiteColor, .roughness = 0.4f, .anisotropy = 1},
            {.name = "film on metal", .color = kWhiteColor, .metallic = 1, .roughness = 0.5f, .iridescence = 1},
            {.name = "paper", .color = kWhiteColor, .diffuse_transmission = 0.6f},
            {.name = "specular-glossiness",
             .color = kWhiteColor,
             .roughness = 0.4f,
             .ior = 1000,
             .specular_color = vec3(0.5f)},
            {.name = "all",
             .color = kWhiteColor,
             .metallic = 0.5f,
             .roughness = 0.5f,
             .clearcoat = 0.7f,
             .clearcoat_roughness = 0.4f,
             .sheen_color = vec3(0.5f),
             .anisotropy = 0.5f,
             .diffuse_transmission = 0.3f}};
}

/// On a triangle that faces +Z, with its tangent along +X.
Bsdf bsdf_of(const Material& material, const vec3& to_viewer) {
    Stage stage;
    stage.add({.indices = {0, 1, 2},
               .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
               .normals = {3, {0, 0, 1}},
               .tangents = {3, {1, 0, 0, 1}}},
              material);
    const Prepared prepared(stage);
    return make_bsdf(prepared.view, contact_at(prepared.view, {1, 0.3f, 0.3f, 0, kNone}, -to_viewer), to_viewer);
}

vec3 sampled_albedo(const Bsdf& bsdf) {
    constexpr uint32_t kSamples = 16384;
    const std::vector<uvec4> sobol = make_sobol_table();
    glm::dvec3 sum(0);
    for (uint32_t i = 0; i < kSamples; ++i)
        sum += sample_bsdf(bsdf, sample_set({sobol.data()}, make_sampler(0, 0, i), 0)).weight;
    return sum / double{kSamples};
}

TEST(Finish, EachLobeFollowsItsDensity) {
    std::vector<Material> materials = white_finishes();
    materials.push_back({.name = "film on glass",
                         .roughness = 0.5f,
                         .transmission = 1,
                         .thickness = 1,
                         .iridescence = 1,
                         .iridescence_ior = 2});
    materials.push_back({.name = "tilted coat",
                         .color = {0, 0, 0, 1},
                         .clearcoat = 1,
                         .clearcoat_roughness = 0.5f,
                         .clearcoat_normal_texture = {std::make_shared<Bitmap>(Bitmap{1, 1, {170, 110, 245, 255}})}});
    for (const Material& material : materials) {
        const Bsdf bsdf = bsdf_of(material, glm::normalize(vec3(0.7f, 0.4f, 0.5f)));
        const auto sample = [&](const vec4& u) {
            const BsdfSample chosen = sample_bsdf(bsdf, u);
            return chosen.density == 0 ? vec3(0) : chosen.direction;
        };
        EXPECT_TRUE(follows_density(sample, [&](const vec3& w) { return evaluate_bsdf(bsdf, w).density; }))
            << material.name;
    }
}

TEST(Finish, AWhiteSurfaceKeepsItsEnergyFromEveryView) {
    for (const vec3& to_viewer : {vec3(0, 0, 1), vec3(0.8f, 0, 0.6f), vec3(0, 0.96f, 0.28f)}) {
        for (const Material& material : white_finishes()) {
            // The albedo of an anisotropic lobe is a fit.
            const double tolerance = material.anisotropy > 0 ? 0.03 : 0.006;
            EXPECT_NEAR(sampled_albedo(bsdf_of(material, to_viewer)).g, 1, tolerance)
                << material.name << " from z = " << to_viewer.z;
        }
        // As glTF has it, the base gets what the film passes in the channel that it reflects most.
        const Material film{.color = kWhiteColor, .roughness = 0.3f, .iridescence = 1, .iridescence_ior = 2};
        EXPECT_NEAR(largest(sampled_albedo(bsdf_of(film, to_viewer))), 1, 0.006);
    }
}

TEST_P(EveryTracer, FinishedBallsVanishInAFurnace) {
    std::vector<Material> materials = white_finishes();
    materials.push_back(glass(0));
    materials.back().dispersion = 5;
    Stage stage;
    stage.environment.color = vec3(1);
    // They touch, so each is also lit by its neighbours.
    for (int i = 0; i < std::ssize(materials); ++i) {
        materials[i].double_sided = true;
        stage.add(ball(0.5), materials[i], {glm::ivec3(i, 0, 0)});
    }
    const auto count = static_cast<uint32_t>(materials.size());
    stage.look({(count - 1) / 2.0, 0, 5}, {(count - 1) / 2.0, 0, 0}, 45);
    stage.camera.ortho_height = 1;
    constexpr uint32_t kCell = 16;
    const Image image = render(stage, {.width = count * kCell, .height = kCell, .samples = 16}).radiance;
    for (uint32_t i = 0; i < count; ++i) {
        // Dispersion moves light between the channels of a sample, so their sum has the least noise.
        double sum = 0;
        for (uint32_t pixel = 0; pixel < kCell * kCell; ++pixel) {
            const float* color = image.at(i * kCell + pixel % kCell, pixel / kCell);
            sum += color[0] + color[1] + color[2];
        }
        EXPECT_NEAR(sum / (3 * kCell * kCell), 1, GetParam() == "photon" ? 0.02 : 0.01) << materials[i].name;
    }
}

TEST(Finish, ASmoothCoatReflectsFourPercentAndDimsWhatIsUnderIt) {
    const Material paint{.color = {0.5f, 0, 0, 1}, .specular = 0, .clearcoat = 1};
    EXPECT_LT(glm::distance(sampled_albedo(bsdf_of(paint, {0, 0, 1})), vec3(0.04f + 0.96f * 0.5f, 0.04f, 0.04f)), 1e-3);
}

TEST(Finish, AnisotropyStretchesTheHighlightAlongTheTurnedTangent) {
    // Head on, GGX has a quarter of its peak where the facet's slope is alpha.
    const Bsdf bsdf =
        bsdf_of({.color = kWhiteColor, .metallic = 1, .roughness = 0.1f, .anisotropy = 0.2f, .anisotropy_rotation = 30},
                {0, 0, 1});
    const auto share_of_peak = [&](float degrees, float slope) {
        const vec2 way(std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees)));
        const vec3 light = glm::reflect(vec3(0, 0, -1), glm::normalize(vec3(way * slope, 1)));
        return evaluate_bsdf(bsdf, light).value.r / evaluate_bsdf(bsdf, {0, 0, 1}).value.r;
    };
    EXPECT_NEAR(share_of_peak(30, 0.01f + 0.99f * 0.04f), 0.25, 0.005);
    EXPECT_NEAR(share_of_peak(120, 0.01f), 0.25, 0.005);
}

TEST(Finish, SheenIsThatOfTheSpecification) {
    const double alpha = 0.36, blend = (1 - alpha) * (1 - alpha);
    const auto curve = [&](double x) {
        return std::lerp(21.5473, 25.3245, blend) /
                   (1 + std::lerp(3.82987, 3.32435, blend) * std::pow(x, std::lerp(0.19823, 0.16801, blend))) +
               std::lerp(-1.97760, -1.27393, blend) * x + std::lerp(-4.32054, -4.85967, blend);
    };
    const vec3 view(0.96f, 0, 0.28f), light(0, 0.6f, 0.8f);
    const double cosine = glm::normalize(view + light).z;
    const double fibres = (2 + 1 / alpha) * std::pow(1 - cosine * cosine, 0.5 / alpha) / (2 * std::numbers::pi);
    const double masking = 1 + std::exp(curve(0.28)) + std::exp(2 * curve(0.5) - curve(0.2));
    const Bsdf bsdf =
        bsdf_of({.color = {0, 0, 0, 1}, .specular = 0, .sheen_color = vec3(1), .sheen_roughness = 0.6f}, view);
    EXPECT_NEAR(evaluate_bsdf(bsdf, light).value.g, fibres / (masking * 4 * 0.28), 1e-4);
}

TEST(Finish, AFilmIsAsBrightAsAirysSumOverTheSpectrum) {
    for (const double ior : {1.22, 1.8}) {
        for (const double thickness : {60, 113, 230, 400}) {
            double reflected = 0, total = 0;
            for (int wavelength = 400; wavelength <= 720; wavelength += 4) {
                // A fit to the eye's sensitivity (Wyman and others 2013).
                const double weight = std::exp(-0.5 * std::pow(std::log(wavelength / 556.3) / 0.075, 2));
                const double top = (1 - ior) / (1 + ior), bottom = (ior - 1.5) / (ior + 1.5);
                const std::complex<double> echo =
                    bottom * std::polar(1.0, 4 * std::numbers::pi * ior * thickness / wavelength);
                reflected += weight * std::norm((top + echo) / (1.0 + top * echo));
                total += weight;
            }
            const Material film{.color = {0, 0, 0, 1},
                                .roughness = 0,
                                .iridescence = 1,
                                .iridescence_ior = float(ior),
                                .iridescence_thickness = float(thickness)};
            const vec3 albedo = sampled_albedo(bsdf_of(film, {0, 0, 1}));
            EXPECT_NEAR(dot(albedo, vec3(0.2126f, 0.7152f, 0.0722f)), reflected / total, 0.004)
                << ior << ' ' << thickness;
        }
    }
}

TEST_P(EveryTracer, PaperShowsTheSunBehindItInItsOwnColour) {
    Stage stage;
    stage.add(sheet(10), {.double_sided = true,
                          .specular = 0,
                          .diffuse_transmission = 0.5f,
                          .diffuse_transmission_color = {1, 0.5f, 0}});
    stage.lights = {{.intensity = std::numbers::pi_v<float>}};
    stage.look({0, -1, 0}, {0, 0, 0}, 45);
    EXPECT_LT(glm::distance(mean(stage, 4), glm::dvec3(0.5, 0.25, 0)), 1e-3);
}

TEST_P(EveryTracer, DispersionBendsBlueMoreThanRedBySnellsLaw) {
    // A ray at 45 degrees enters deep glass, and finds a lamp only if its index is in that of one channel.
    Material flint = glass(0);
    flint.dispersion = 4;
    const auto landing = [](double place) {
        return std::tan(std::asin(std::sqrt(0.5) / (1.5 + 0.5 * 4 / 20 * place)));
    };
    for (const int channel : {0, 1, 2}) {
        const double near = landing(0.5 * channel - 0.25), far = landing(0.5 * channel - 0.75);
        Stage stage;
        stage.add(sheet(10), flint);
        stage.add(block({far - near, 1e-5, 1}), glowing(1), {{(near + far) / 2, -1, 0}});
        stage.look({-1, 1, 0}, {0, 0, 0}, 1e-3);
        const glm::dvec3 seen = mean(stage, 16);
        // Fresnel's 5% is reflected, and radiance falls by the squared index on the way out.
        EXPECT_NEAR(seen[channel], 0.95 / std::pow(1.5 + 0.05 * (channel - 1), 2), 0.015) << channel;
        EXPECT_LT(seen.r + seen.g + seen.b - seen[channel], 0.005) << channel;
    }
}

}  // namespace
}  // namespace dewdrop::test
