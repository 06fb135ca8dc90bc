// Clearcoat, sheen, anisotropy, iridescence, dispersion and diffuse transmission in real time, against the path tracer.
#include <numbers>

#include <dewdrop/compare.hpp>
#include <dewdrop/shader.hpp>
#include <dewdrop/tracer.hpp>

#include "scene/lighting/lighting_presets.hpp"
#include "set.hpp"
#include "support/files.hpp"

namespace dewdrop::test {
namespace {

class Finishes : public Set {
protected:
    static constexpr uint32_t kCell = 48;  ///< Pixels across a ball's square.

    /// A row of balls, far enough apart in depth that none lights or shades another.
    void add_balls(const std::vector<Material>& materials) {
        const auto count = static_cast<uint32_t>(materials.size());
        for (uint32_t i = 0; i < count; ++i) add(ball(0.5), materials[i], {{i + 0.5 - count / 2.0, 0, -4.0 * i}});
        options.width = count * kCell;
        options.height = kCell;
        options.samples = 8;
        look({0, 0, 5}, {0, 0, 0});
        snapshot.camera.ortho_height = 1;
        snapshot.environment.backdrop = glm::vec3(0);
        add_studio_lighting(snapshot);
    }

    static glm::dvec3 sum_over_ball(const Image& image, uint32_t index) {
        glm::dvec3 sum(0);
        for_each_pixel(image, [&](uint32_t x, uint32_t y) {
            if (x / kCell == index) sum += color_at(image, x, y);
        });
        return sum;
    }
};

TEST_F(Finishes, AgreeWithPathsOnEachBall) {
    const glm::vec4 dark(0.05f, 0.02f, 0.02f, 1), gold(0.9f, 0.6f, 0.2f, 1);
    const std::vector<Material> materials{
        {.name = "coat", .color = dark, .specular = 0, .clearcoat = 1, .clearcoat_roughness = 0.2f},
        {.name = "coat on metal", .color = gold, .metallic = 1, .clearcoat = 1, .clearcoat_roughness = 0.5f},
        {.name = "sheen", .color = dark, .specular = 0, .sheen_color = {0.9f, 0.5f, 0.7f}},
        {.name = "rough sheen", .color = dark, .sheen_color = glm::vec3(1), .sheen_roughness = 0.9f},
        {.name = "brushed", .color = gold, .metallic = 1, .roughness = 0.25f, .anisotropy = 0.7f},
        {.name = "brushed across",
         .color = gold,
         .metallic = 1,
         .roughness = 0.4f,
         .anisotropy = 0.5f,
         .anisotropy_rotation = 90},
        {.name = "film", .color = dark, .roughness = 0.3f, .iridescence = 1, .iridescence_ior = 2},
        {.name = "film on metal", .color = {0.4f, 0.4f, 0.4f, 1}, .metallic = 1, .roughness = 0.3f, .iridescence = 1},
        {.name = "specular-glossiness", .color = dark, .roughness = 0.3f, .ior = 1000, .specular_color = gold}};
    add_balls(materials);
    const Image traced = Tracer({.device = "cpu"})
                             .render(snapshot, {.width = options.width, .height = options.height, .samples = 64})
                             .radiance;
    for (const bool traces_rays : {false, true}) {
        options.global_illumination = traces_rays;
        const Image drawn = radiance();
        for (uint32_t i = 0; i < materials.size(); ++i) {
            const glm::dvec3 expected = sum_over_ball(traced, i);
            const double difference = glm::distance(sum_over_ball(drawn, i), expected) / glm::length(expected);
            RecordProperty(materials[i].name + (traces_rays ? ", with rays" : ""), std::to_string(difference));
            EXPECT_LT(difference, 0.05) << materials[i].name << ' ' << traces_rays;
        }
        EXPECT_LT(compare_images(drawn, traced).error, 0.05) << traces_rays;
    }
}

TEST_F(Finishes, PaperShowsTheLightAndTheShadowsBehindIt) {
    add(card(4, 4), {.specular = 0, .diffuse_transmission = 0.5f, .diffuse_transmission_color = {1, 0.5f, 0}});
    add(box(glm::dvec3(1)), matte(glm::vec3(0)), {{1, 0, -2}});
    snapshot.lights = {{.intensity = std::numbers::pi_v<float>, .direction = {0, 0, 1}}};
    look({0, 0, 5}, {0, 0, 0});
    const Image image = radiance();
    EXPECT_LT(glm::distance(seen_at(image, {-1, 0, 0}), glm::vec3(0.5f, 0.25f, 0)), 0.01);
    EXPECT_LT(seen_at(image, {1, 0, 0}).r, 0.01);

    clear();
    add(card(4, 4), {.specular = 0, .diffuse_transmission = 0.5f, .diffuse_transmission_color = {1, 0.5f, 0}});
    add(card(100, 100), {.color = {0, 0, 0, 1}, .emission = glm::vec3(1), .specular = 0}, {{0, 0, -1}});
    snapshot.lights = {};
    options.global_illumination = true;
    options.samples = 8;
    EXPECT_LT(glm::distance(seen_at(radiance(), {0, 0, 0}), glm::vec3(0.5f, 0.25f, 0)), 0.025);
}

TEST_F(Finishes, DispersionShiftsEachChannelBySnellsLaw) {
    const Material flint{.color = glm::vec4(1), .roughness = 0, .transmission = 1, .thickness = 1, .dispersion = 10};
    add(floor_of(20), flint);
    add(floor_of(0.4), unlit(glm::vec3(1)), {{0, -1, 0}});
    look({-5, 4, 0}, {0, -1, 0});
    snapshot.camera.ortho_height = 1.5;
    const Image image = radiance();
    const auto landing = [](double ior) { return std::tan(std::asin(std::sqrt(0.5) / ior)); };
    // The way through is taken to be as long as the glass is thick, where it is truly a fifth longer.
    const double pixels = (landing(1.375) - landing(1.625)) * std::sqrt(0.5) * options.height / 1.5;
    EXPECT_NEAR(centroid(image, 0).y - centroid(image, 2).y, pixels, 0.25 * pixels);
}

TEST_F(Finishes, AShaderSetsThemAsAMaterialDoes) {
    const ScratchFolder folder;
    const auto shader = load_shader(folder.write("a.glsl", R"(void surface(inout Surface s) {
        s.clearcoat = 1; s.clearcoat_roughness = 0.3; s.sheen_color = vec3(0, 1, 0); s.sheen_roughness = 0.7;
        s.anisotropy = 0.6; s.iridescence = 1; s.iridescence_ior = 2; s.iridescence_thickness = 300;
        s.diffuse_transmission = 0.5; s.diffuse_transmission_color = vec3(1, 0, 0);
    })"));
    add_balls({{.metallic = 0.5f, .shader = shader},
               {.metallic = 0.5f,
                .clearcoat = 1,
                .clearcoat_roughness = 0.3f,
                .sheen_color = {0, 1, 0},
                .sheen_roughness = 0.7f,
                .anisotropy = 0.6f,
                .iridescence = 1,
                .iridescence_ior = 2,
                .iridescence_thickness = 300,
                .diffuse_transmission = 0.5f,
                .diffuse_transmission_color = {1, 0, 0}},
               {.metallic = 0.5f}});
    options.ambient_occlusion = options.shadows = false;
    const Image image = radiance();
    const glm::dvec3 expected = sum_over_ball(image, 1);
    EXPECT_LT(glm::distance(sum_over_ball(image, 0), expected), 0.005 * glm::length(expected));
    EXPECT_GT(glm::distance(sum_over_ball(image, 2), expected), 0.1 * glm::length(expected));
}

TEST_F(Finishes, ADrawableThatAClipHidesIsLeftOut) {
    add(card(4, 4), unlit({1, 0, 0}));
    add(Drawable{std::make_shared<Mesh>(ball(1)), std::make_shared<Material>()});
    look({0, 0, 5}, {0, 0, 0});
    EXPECT_NEAR(seen_at(radiance(), {0, 0, 0}).r, 1, 0.01);
    const Image traced = Tracer({.device = "cpu"})
                             .render(snapshot, {.width = options.width, .height = options.height, .samples = 1})
                             .radiance;
    EXPECT_EQ(seen_at(traced, {0, 0, 0}), glm::vec3(1, 0, 0));
}

}  // namespace
}  // namespace dewdrop::test
