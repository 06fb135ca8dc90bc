#include <set>

#include "chi_squared.hpp"
#include "prepared.hpp"
#include "scene/lighting/equirect.hpp"
#include "trace/photon/projection_map.hpp"

namespace dewdrop::test {
namespace {

using namespace trace;

TEST(ChiSquared, RejectsASlightlyWrongDensity) {
    EXPECT_FALSE(follows_density([](const vec4& u) { return sample_cosine(u); },
                                 [](const vec3& w) { return std::pow(max(w.z, 0.0f), 1.1f) * 2.1f / (2 * kPi); }));
}

TEST(Sampling, SobolPointsAreStratified) {
    const std::vector<uvec4> table = make_sobol_table();
    for (const uint32_t first : {0U, 256U, kSobolLength}) {
        for (uint32_t columns = 1; columns <= 256; columns *= 2) {
            std::array<std::set<int>, 3> cells;
            for (uint32_t i = 0; i < 256; ++i) {
                const vec4 u = sample_set({table.data()}, make_sampler(3, 99, first + i), columns);
                cells[0].insert(int(u.x * columns) * 256 + int(u.y * (256.0f / columns)));
                cells[1].insert(int(u.z * 256));
                cells[2].insert(int(u.w * 256));
            }
            for (const std::set<int>& filled : cells) EXPECT_EQ(filled.size(), 256);
        }
    }
}

TEST(Sampling, DimensionsAndSetsAreIndependentAndUniform) {
    const std::vector<uvec4> table = make_sobol_table();
    constexpr int kCells = 1024;
    constexpr int kEach = 64;
    std::vector<double> counts(kCells);
    for (uint32_t i = 0; i < kCells * kEach; ++i) {
        const Sampler sampler = make_sampler(0, i / 4, i % 4);
        const uvec4 first(sample_set({table.data()}, sampler, 1) * 4.0f);
        const auto next = static_cast<uint32_t>(sample_set({table.data()}, sampler, 2).x * 4);
        ++counts[first.x + 4 * first.y + 16 * first.z + 64 * first.w + 256 * next];
    }
    EXPECT_TRUE(counts_fit(counts, std::vector<double>(kCells, kEach)));
}

TEST(Sampling, ShapesFollowTheirDensities) {
    EXPECT_TRUE(follows_density([](const vec4& u) { return sample_cosine(u); },
                                [](const vec3& w) { return max(w.z, 0.0f) / kPi; }));
    for (const float height : {1 - std::cos(kPi / 5), 2.0f}) {
        EXPECT_TRUE(follows_density([&](const vec4& u) { return sample_cone(u, height); },
                                    [&](const vec3& w) { return 1 - w.z < height ? 1 / (2 * kPi * height) : 0; }));
    }
    // The triangle between the three axes, seen from the origin.
    EXPECT_TRUE(follows_density(
        [](const vec4& u) {
            const vec2 weights = sample_triangle(u);
            return glm::normalize(vec3(weights, 1 - weights.x - weights.y));
        },
        [](const vec3& w) { return largest(-w) < 0 ? 2 / std::pow(w.x + w.y + w.z, 3.0f) : 0; }));
}

TEST(Sampling, MaterialsFollowTheirDensitiesAndValues) {
    const std::vector<Material> materials{matte(0.5f),
                                          metal(0.5f),
                                          glass(0.6f),
                                          glass(0.5f, 0),
                                          {.roughness = 0.4f, .subsurface = 0.6f},
                                          {.metallic = 0.3f, .roughness = 0.9f, .transmission = 0.5f, .thickness = 1}};
    Stage stage;
    for (const Material& material : materials)
        stage.add({.indices = {0, 1, 2}, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}, material);
    const Prepared prepared(stage);
    for (uint32_t index = 0; index < materials.size(); ++index) {
        for (const vec3& to_viewer : {vec3(0.6f, 0, 0.8f), vec3(0, 0.96f, -0.28f)}) {
            const Bsdf bsdf = make_bsdf(
                prepared.view, contact_at(prepared.view, {1, 0.3f, 0.3f, index, kNone}, -to_viewer), to_viewer);
            float worst_weight = 0;
            const auto sample = [&](const vec4& u) {
                const BsdfSample chosen = sample_bsdf(bsdf, u);
                const vec3 value = evaluate_bsdf(bsdf, chosen.direction).value;
                if (chosen.density == 0) return vec3(0);
                worst_weight = max(worst_weight, largest(abs(value / chosen.density - chosen.weight)));
                return chosen.direction;
            };
            EXPECT_TRUE(follows_density(sample, [&](const vec3& w) { return evaluate_bsdf(bsdf, w).density; }))
                << "material " << index << " seen from z = " << to_viewer.z;
            EXPECT_LT(worst_weight, 1e-2);
        }
    }
}

std::shared_ptr<Image> patchy_sky() {
    auto image = std::make_shared<Image>(Image{16, 8, 3});
    for (uint32_t i = 0; i < 16 * 8 * 3; ++i) image->values.push_back(i / 3 == 53 ? 20 : unit_float(hash_bits(i)));
    return image;
}

TEST(Sampling, TheEnvironmentFollowsItsDensityAndItsConvention) {
    Stage stage;
    stage.environment = {.color = vec3(1), .image = patchy_sky(), .rotation = 90};
    const Prepared prepared(stage);
    const EnvironmentView& sky = prepared.view.lights.environment;
    // The test's poles are on Z and the image's on Y.
    EXPECT_TRUE(follows_density(
        [&](const vec4& u) {
            const vec3 w = sample_environment(sky, u).direction;
            return vec3(w.z, w.x, w.y);
        },
        [&](const vec3& w) {
            return environment_toward(sky, {w.y, w.z, w.x}).density;
        }));

    const vec3 bright = glm::angleAxis(kPi / 2, vec3(0, 1, 0)) * equirect_direction({5.5f / 16, 3.5f / 8});
    EXPECT_NEAR(environment_toward(sky, bright).radiance.g, 20, 0.01);
}

TEST(Sampling, ManyLightsFollowTheDensityThatWeighsTheirHits) {
    std::vector<Transform> places;
    for (int i = 0; i < 12; ++i) {
        const glm::dquat turn = glm::angleAxis(i * std::numbers::pi / 6, glm::normalize(glm::dvec3(0.1, 0.2, 1)));
        places.push_back({turn * glm::dvec3(0.1, -2 - i % 3, 0), turn, {0.2 * (2 + i % 3), 1, i % 2 ? 3 : -3}});
    }
    Stage stage;
    Material lamp = glowing(2);
    lamp.double_sided = false;
    stage.add_copies(sheet(1), lamp, places);
    for (const size_t copy_budget : {kMergedCopyBudget, size_t{0}}) {
        const Prepared prepared(stage, copy_budget);
        const Receiver receiver{vec3(0), vec3(0)};
        const auto density = [&](const vec3& w) {
            const Intersection hit = prepared.accelerator.closest({vec3(0), 0, w});
            return hit.triangle == kNone
                       ? 0
                       : emitter_density(prepared.view, receiver, hit, contact_at(prepared.view, hit, w), w);
        };
        EXPECT_TRUE(follows_density(
            [&](const vec4& u) { return sample_light(prepared.view, receiver, u, 0).direction; }, density));
    }
}

TEST(Sampling, TheLightTreeLeavesOutNoLightThatReachesAPoint) {
    Stage stage;
    const auto random = [](uint32_t key) {
        return vec3(unit_float(hash_pair(key, 1)), unit_float(hash_pair(key, 2)), unit_float(hash_pair(key, 3))) - 0.5f;
    };
    for (uint32_t i = 0; i < 300; ++i) {
        stage.lights.push_back({.type = i % 3 ? LightType::spot : LightType::point,
                                .position = random(i) * 10.0f,
                                .direction = glm::normalize(random(i + 1000)),
                                .range = i % 2 ? 4.0f : 0.0f,
                                .outer_angle = 10.0f + i % 60});
    }
    const Prepared prepared(stage);
    for (uint32_t probe = 0; probe < 10; ++probe) {
        const Receiver receiver{random(probe + 2000) * 8.0f, glm::normalize(random(probe + 3000))};
        for (uint32_t i = 0; i < stage.lights.size(); ++i) {
            const LightSample light = sample_point_light(prepared.lights.points[i], receiver.position);
            if (light.weight.r * dot(light.direction, receiver.normal) <= 0) continue;
            EXPECT_GT(light_leaf_chance(prepared.view.lights, receiver, prepared.lights.emitter_leaves[i]), 0);
        }
    }
}

TEST(Sampling, PhotonsAimedAtOverlappingTargetsCarryOneOverTheirDensity) {
    Stage stage;
    stage.lights = {{.type = LightType::point}};
    const Prepared prepared(stage);
    const std::vector<Sphere> targets{
        {{0, 0, 1}, std::sin(kPi / 5)}, {{0, 0, 2}, 2 * std::sin(kPi / 10)}, {vec3(0), 5}};
    const ProjectionMap projection(prepared.view, prepared.lights, targets.back(), targets,
                                   std::array{1.0f, 2.0f, 1.0f});
    const auto density = [](const vec3& w) {
        const auto cone = [&](float angle) {
            return w.z >= std::cos(angle) ? 1 / (2 * kPi * (1 - std::cos(angle))) : 0;
        };
        return (cone(kPi / 5) + 2 * cone(kPi / 10) + cone(kPi)) / 4;
    };
    uint32_t index = 0;
    int wrong_powers = 0;
    EXPECT_TRUE(follows_density(
        [&](const vec4&) {
            const EmittedPhoton photon = projection.emit(make_sampler(0, ++index, 0));
            wrong_powers += std::abs(photon.power.r * density(photon.direction) - 1) > 1e-3f;
            return photon.direction;
        },
        density));
    EXPECT_LT(wrong_powers, 3) << "only a photon on the very rim of a cone may differ";
}

}  // namespace
}  // namespace dewdrop::test
