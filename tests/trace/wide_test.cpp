#include <gtest/gtest.h>

#include "prepared.hpp"
#include "trace/cpu/shade_batch.hpp"
#include "trace/sample_scheduler.hpp"

namespace dewdrop::test {
namespace {

using namespace trace;

/// Every kind of opaque surface and of light, merged and instanced.
Stage gallery() {
    const auto checks = std::make_shared<Bitmap>(Bitmap{2, 1, {255, 40, 200, 255, 90, 255, 255, 255}});
    Material screen = glowing(4);
    screen.emission_texture.image = checks;
    Material one_sided = glowing(9);
    one_sided.double_sided = false;
    const std::vector<Material> materials{
        matte(0.6f),
        matte(0),
        metal(0),
        metal(0.4f),
        {.roughness = 0},
        {.roughness = 0.3f},
        {.color = {0.9f, 0.4f, 0.1f, 1}, .metallic = 0.5f},
        {.color_texture = {checks}, .normal_texture = {checks}},
        {.unlit = true},
        glass(0.2f),
        screen,
        one_sided,
        {.roughness = 0, .clearcoat = 1},
        {.metallic = 1, .clearcoat = 0.5f, .clearcoat_roughness = 0.3f, .clearcoat_normal_texture = {checks}},
        {.sheen_color = {1, 0.5f, 0.2f}, .iridescence = 1},
        {.metallic = 0.5f, .anisotropy = 0.7f, .anisotropy_texture = {checks}}};
    Stage stage;
    stage.add(sheet(20), matte(0.8f), {{0, -0.5, 0}, {1, 0, 0, 0}, {-1, 1, 1}});
    for (int i = 0; i < std::ssize(materials); ++i) {
        stage.add(i % 2 ? ball(0.45) : block({0.7, 0.7, 0.7}), materials[i], {glm::ivec3(i % 4 - 2, 0, i / 4 - 1)});
    }
    stage.add_copies(ball(0.3), metal(0.6f), {{{2, 0, 0}}, {{2, 0, 1}}});
    stage.add_copies(sheet(0.3), glowing(5), {{{0, 2, 0}}, {{1, 2, 0}}});
    stage.lights = {{.direction = {0.6f, -0.8f, 0}},
                    {.type = LightType::point, .position = {1, 1, 1}, .range = 3, .shadows = false},
                    {.type = LightType::spot, .intensity = 5, .position = {-1, 2, 0}, .inner_angle = 20}};
    stage.environment = {.color = vec3(0.2f), .image = std::make_shared<Image>(Image{2, 1, 1, {1, 3}})};
    stage.look({0, 4, 3}, {0, 0, 0}, 45);
    return stage;
}

bool is_close(const vec3& value, const vec3& expected) {
    return largest(abs(value - expected)) <= 1e-3f * largest(abs(expected)) + 1e-6f;
}

bool is_close(const Path& path, const Path& expected) {
    const auto counters = [](const Path& of) {
        return std::tie(of.source_triangle, of.source_instance, of.medium, of.bounces, of.steps, of.is_sharp, of.near);
    };
    if (!is_close(path.gathered, expected.gathered) || !is_close(path.throughput, expected.throughput)) return false;
    return !is_alive(expected) ||
           (counters(path) == counters(expected) && is_close(path.origin, expected.origin) &&
            is_close(path.direction, expected.direction) && is_close(path.last_normal, expected.last_normal) &&
            is_close(vec3(path.last_density), vec3(expected.last_density)));
}

bool is_close(const ShadowRay& ray, const ShadowRay& expected) {
    return is_close(ray.radiance, expected.radiance) &&
           (expected.radiance == vec3(0) ||
            (is_close(ray.origin, expected.origin) && is_close(ray.direction, expected.direction) &&
             is_close(vec3(ray.distance), vec3(expected.distance))));
}

TEST(WideShading, DoesWhatTheSharedCodeDoesForEachPath) {
    if (!has_avx2()) GTEST_SKIP() << "this processor has no AVX2";
    const Stage stage = gallery();
    Prepared prepared(stage, 0);
    const PathSettings settings =
        make_settings(stage, {.width = 32, .height = PathBatch::kCapacity / 32}, glm::dvec3(0));
    const auto batch = std::make_unique<PathBatch>();
    size_t steps = 0;
    size_t differing = 0;
    for (uint32_t sample = 0; sample < 20; ++sample) {
        for (uint32_t i = 0; i < PathBatch::kCapacity; ++i)
            batch->paths[i] = camera_path(prepared.view, settings, i, sample);
        for (batch->start(PathBatch::kCapacity); batch->size() > 0; batch->finish_step(prepared.rays)) {
            batch->find_hits(prepared.rays);
            std::vector<Path> expected(batch->paths.begin(), batch->paths.end());
            shade_batch(prepared.view, settings, *batch);
            for (uint32_t i = 0; i < batch->size(); ++i, ++steps) {
                Path& path = expected[batch->place(i)];
                const ShadowRay shadow = advance_path(prepared.view, settings, batch->hits[i], path);
                differing += !is_close(batch->path(i), path) || !is_close(batch->shadows[i], shadow);
            }
        }
    }
    EXPECT_GT(steps, 40000);
    EXPECT_LT(differing, 3) << "only a choice that rounding tips the other way may differ";
}

}  // namespace
}  // namespace dewdrop::test
