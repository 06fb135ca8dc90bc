#include <dewdrop/crowd.hpp>
#include <dewdrop/shader.hpp>
#include <dewdrop/simulation.hpp>
#include <dewdrop/tracer.hpp>
#include <dewdrop/walker.hpp>

#include "set.hpp"
#include "support/device.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace dewdrop::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Each new shader has kernels compiled for it, so few serve many checks.
constexpr const char* kProbe = R"(
in vec3 POSITION;
in vec2 TEXCOORD_0;
in float _HEAT;
uniform mat4 world, view, projection, world_view_projection;
uniform vec3 camera_position;
uniform float time;
uniform int instance_id;
uniform int shows;
uniform vec3 tint = vec3(0.1, 0.2, 0.3);
uniform sampler2D picture;
uniform dataSampler2D numbers;
void surface(inout Surface s) {
    vec4 clip = world_view_projection * vec4(POSITION, 1), also = projection * view * vec4(s.position, 1);
    if (shows == 0) s.color = tint;
    if (shows == 1) s.color = vec3(_HEAT, time, instance_id);
    if (shows == 2) s.color = vec3(clip.xy / clip.w * 0.5 + 0.5, clip.w);
    if (shows == 3) s.color = vec3(distance(clip, also), distance(s.position, camera_position),
                                   distance((world * vec4(POSITION, 1)).xyz, s.position));
    if (shows == 4) s.color = vec3(texture(picture, TEXCOORD_0 * 64).r, texture(numbers, vec2(0)).g, fwidth(TEXCOORD_0.x));
    if (shows == 5) s.color = vec3(sqrt(-1 - _HEAT));
})";

constexpr const char* kMover = R"(
uniform float time;
uniform vec3 shift;
uniform float hole;
uniform float max_displacement = 50;
void vertex(inout Vertex v) {
    v.position += shift * time;
    v.extra.xyz = v.position;
}
void surface(inout Surface s) {
    if (length(s.extra.xz) < hole) discard;
})";

constexpr const char* kSkinner = R"(
in vec3 POSITION;
in uvec4 JOINTS_0;
in vec4 WEIGHTS_0;
uniform mat4 world, joint_matrices[];
uniform vec3 shift;
const float max_displacement = 10;
void vertex(inout Vertex v) {
    mat4 skin = mat4(0);
    for (int i = 0; i < 4; ++i) skin += WEIGHTS_0[i] * joint_matrices[JOINTS_0[i]];
    v.position = (world * skin * vec4(POSITION, 1)).xyz + shift;
})";

class ShaderMaterials : public Set {
protected:
    static Material with(Material material, const std::shared_ptr<const Shader>& shader,
                         std::map<std::string, glm::vec4> parameters = {}) {
        material.shader = shader;
        material.parameters = std::move(parameters);
        return material;
    }

    static Mesh heated_card() {
        Mesh mesh = card(2, 2);
        mesh.attributes = {{"_HEAT", 1, {0, 1, 1, 0}}};
        return mesh;
    }

    void expect_alike(const Image& image, const Image& expected) {
        EXPECT_GT(sum_of(expected), 10);
        EXPECT_LT(share_differing(image, expected, 0.05f), 0.01);
    }
};

TEST_F(ShaderMaterials, ReadTheirInputsParametersTexturesAndReservedVariables) {
    Material material = with(unlit(glm::vec3(1)), compile_shader(kProbe));
    const Transform left{{-1.2, 0, 0}}, right{{1.2, 0.2, 0}, glm::dquat(glm::dvec3(0, 0.3, 0))};
    look({0.5, 1, 5}, {0, 0, 0});
    snapshot.time = 0.75;
    const auto show = [&](float what) {
        material.parameters["shows"].x = what;
        clear();
        add({std::make_shared<const Mesh>(heated_card()),
             std::make_shared<const Material>(material),
             nullptr,
             {left.matrix(), right.matrix()}});
        return radiance();
    };
    const auto expect_near = [&](const Image& image, const glm::vec3& expected, const glm::vec3& tolerance) {
        const glm::vec3 seen = seen_at(image, right.position);
        for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(seen[channel], expected[channel], tolerance[channel]);
    };
    // Emitted light is stored in LogLUV, which keeps each channel to about 3% of the brightest.
    expect_near(show(0), {0.1, 0.2, 0.3}, glm::vec3(0.01));
    material.parameters["tint"] = {0.9, 0.5, 0.2, 0};
    expect_near(show(0), {0.9, 0.5, 0.2}, glm::vec3(0.03));
    expect_near(show(1), {0.5, 0.75, 1}, glm::vec3(0.04));
    const glm::dvec2 pixel = project(right.position) / glm::dvec2(options.width, options.height);
    const double depth = -(glm::inverse(snapshot.camera.rotation) * (right.position - snapshot.camera.position)).z;
    expect_near(show(2), {pixel.x, 1 - pixel.y, depth}, {0.06, 0.06, 0.1});
    expect_near(show(3), {0, glm::distance(right.position, snapshot.camera.position), 0}, glm::vec3(0.08));

    // Far too fine a pattern, which only the right mipmap shows as its mean.
    material.textures["picture"].image =
        std::make_shared<const Bitmap>(Bitmap{2, 1, {0, 0, 0, 255, 255, 255, 255, 255}});
    material.textures["numbers"].image = std::make_shared<const Bitmap>(Bitmap{1, 1, {0, 64, 0, 255}});
    const double pixels_across = project(right.position + right.rotation * glm::dvec3(0.5, 0, 0)).x -
                                 project(right.position - right.rotation * glm::dvec3(0.5, 0, 0)).x;
    expect_near(show(4), {0.5, 0.25, 0.5 / pixels_across}, glm::vec3(0.01));
    EXPECT_EQ(range_of(show(5)), std::pair(0.0f, 0.0f)) << "a NaN is black";
}

TEST_F(ShaderMaterials, LoopsRunAsWrittenAndAnEndlessOneShowsAsMagenta) {
    const auto shader = compile_shader(R"(
uniform float step_size;
void surface(inout Surface s) {
    s.color = vec3(0);
    for (int i = 0, j = 1000; i < j; ++i, --j) s.color.r += 0.001;
    do s.color.g += 0.125; while (s.color.g < 0.75);
    for (;;) if ((s.color.b += step_size) > 0.2) break;
})");
    look({0, 0, 3}, {0, 0, 0});
    options.width = options.height = 8;
    for (const auto& [step, expected] : {std::pair(0.125f, glm::vec3(0.5, 0.75, 0.25)), {0, {1, 0, 1}}}) {
        clear();
        add(card(1, 1), with(unlit(glm::vec3(1)), shader, {{"step_size", glm::vec4(step)}}));
        EXPECT_LT(glm::distance(color_at(radiance(), 4, 4), expected), 0.04) << step;
    }
}

TEST_F(ShaderMaterials, WhatIsMissingIsNamed) {
    const auto shader = compile_shader(kProbe, "probe.glsl");
    const auto message = [&](Mesh mesh, const Material& material) {
        clear();
        add({std::make_shared<const Mesh>(std::move(mesh)),
             std::make_shared<const Material>(material),
             nullptr,
             {glm::dmat4x3(1)},
             "sign"});
        return error_from([&] { frame(); });
    };
    EXPECT_THAT(message(card(1, 1), with({}, shader)), AllOf(HasSubstr("\"sign\": probe.glsl"), HasSubstr("_HEAT")));
    EXPECT_THAT(message(heated_card(), with({}, shader, {{"tnit", {}}})),
                AllOf(HasSubstr("tnit"), HasSubstr("shows, tint")));
    EXPECT_THAT(message(heated_card(), with({}, std::make_shared<Shader>())), HasSubstr("load_shader"));

    clear();
    add(heated_card(), with(unlit({0, 1, 0}), shader));
    look({0, 0, 5}, {0, 0, 0});
    Warnings traced;
    const Frame base =
        Tracer({"cpu", false, traced.handler()}).render(snapshot, {.width = 96, .height = 64, .samples = 1});
    EXPECT_EQ(seen_at(base.radiance, {0, 0, 0}), glm::vec3(0, 1, 0));
    EXPECT_THAT(traced.text, AllOf(HasSubstr("probe.glsl"), HasSubstr("base material")));
}

TEST_F(ShaderMaterials, RaysSeeTheirColoursHolesAndDisplacement) {
    const auto shader = compile_shader(R"(
in vec3 POSITION;
uniform float time;
uniform int instance_id;
const float max_displacement = 9;
void vertex(inout Vertex v) {
    v.position.y += time * (1 + instance_id);
    v.extra.x = 0.25 * (1 + instance_id);
}
void surface(inout Surface s) {
    if (length(POSITION.xz) < 0.4) discard;
    s.color = vec3(s.extra.x, s.position.y / 4, 0);
})");
    const Transform left{{998, 0, 0}}, right{{1002, 0, 0}};
    add(floor_of(40), matte(glm::vec3(1)), {{1000, 0, 0}});
    add({std::make_shared<const Mesh>(floor_of(2)),
         std::make_shared<const Material>(with(matte(), shader)),
         nullptr,
         {left.matrix(), right.matrix()}});
    snapshot.time = 1.5;
    snapshot.lights = {{.intensity = glm::pi<float>() / 0.6f, .direction = {0, -0.6f, 0.8f}}};
    look({1000, 20, 2}, {1000, 0, 2});
    snapshot.camera.ortho_height = 8;
    const Image traced = Tracer({.validate = use_validation()})
                             .render(snapshot, {.width = 96, .height = 96, .samples = 1, .bounces = 1})
                             .radiance;
    // The picture has 12 pixels to a metre, and a shadow falls 4 / 3 of its caster's height along Z.
    const auto expect_at = [&](double x, double z, const glm::vec3& expected) {
        const glm::vec3 seen = color_at(traced, uint32_t(48 + 12 * x), uint32_t(24 + 12 * z));
        EXPECT_LT(glm::distance(seen, expected), 1e-3) << x << ' ' << z;
    };
    expect_at(-2.7, 0, {0.25, 0.375, 0});
    expect_at(2.7, 0, {0.5, 0.75, 0});
    expect_at(2, 0, glm::vec3(1));
    expect_at(-2.7, 2, glm::vec3(0));
    expect_at(-2, 2, glm::vec3(1));
    expect_at(2.7, 4, glm::vec3(0));
    expect_at(2.7, 2, glm::vec3(1));
}

TEST_F(ShaderMaterials, DisplacedSurfacesAndTheirShadowsAreWhereTheyMoveTo) {
    const auto shader = compile_shader(kMover);
    const glm::dvec3 far_away(-30, -5, 20), place(0, 1.5, 0);
    const Transform shape{.rotation = glm::dquat(glm::dvec3(0, 0.5, 0)), .scale = {-2, 0.1, 3}};
    snapshot.lights = {{.direction = glm::normalize(glm::vec3(0.3, -1, 0))}};
    look({0, 7, 6}, {0, 0.5, 0});
    const auto set_up = [&](const Material& material, const glm::dvec3& position) {
        clear();
        add(floor_of(12), matte());
        add(box(glm::dvec3(1)), material, {position, shape.rotation, shape.scale});
    };
    set_up(matte({1, 0.3, 0.1}), place);
    const Image expected = radiance();

    std::map<std::string, glm::vec4> parameters{{"shift", {place - far_away, 0}}};
    for (const Rasterizer rasterizer : {Rasterizer::compute, Rasterizer::hardware}) {
        options.rasterizer = rasterizer;
        set_up(with(matte({1, 0.3, 0.1}), shader, parameters), far_away);
        snapshot.time = 0;
        EXPECT_GT(seen_at(radiance(), {0.45, 0, 0.9}).g, 0.2);
        snapshot.time = 1;  // Nothing else changes, and the shadow map must still be drawn again.
        expect_alike(radiance(), expected);
    }

    options.rasterizer = Rasterizer::compute;
    snapshot.time = 0.99;
    frame();
    snapshot.time = 1;
    const glm::dvec2 motion = project(place) - project(glm::mix(far_away, place, 0.99));
    EXPECT_LT(glm::distance(glm::dvec2(seen_at(pass(Pass::motion), place)), motion), 0.3);

    parameters["hole"].x = 0.6;
    set_up(with(matte({1, 0.3, 0.1}), shader, parameters), far_away);
    options.passes = {Pass::id};
    const Frame holed = frame();
    EXPECT_EQ(seen_at(holed.passes.at(Pass::id), place).x, 1);
    EXPECT_EQ(seen_at(holed.passes.at(Pass::id), place + glm::dvec3(0, 0, 1)).x, 2);
    look({0, 1, 6}, {0, 0, 0}, 20);
    const Image below = radiance();
    EXPECT_GT(seen_at(below, {0.45, 0, 0}).g, 0.2) << "light falls through the hole";
    EXPECT_EQ(seen_at(below, {0.45, 0, 1}).g, 0);

    // The limit holds, so that nothing is ever culled by mistake.
    look({0, 7, 6}, {0, 0.5, 0});
    options.passes = {};
    set_up(with(matte({1, 0.3, 0.1}), shader, {{"shift", {0, 100, 0, 0}}, {"max_displacement", glm::vec4(1)}}),
           {0, 0.5, 0});
    expect_alike(radiance(), expected);
}

TEST_F(ShaderMaterials, SkinACrowdAsTheEngineDoes) {
    const Crowd plain =
        make_crowd(make_walker(), {.count = 6, .area = glm::vec2(3), .clips = {"Run"}, .scale = {0.8f, 1.2f}});
    add(floor_of(12), matte());
    snapshot.lights = {{.direction = glm::normalize(glm::vec3(0.5, -1, -0.6))}};
    snapshot.time = 0.31;
    options.detail_error = 0;
    look({0, 2, 5}, {0, 0.7, 0});
    snapshot.crowds = {std::make_shared<const Crowd>(plain)};
    const Image expected = radiance();

    Crowd shaded = plain;
    BakedModel model = *plain.model;
    const auto shader = compile_shader(kSkinner);
    for (Part& part : model.parts)
        part.material = std::make_shared<const Material>(with(*part.material, shader, {{"shift", {0, 0, -9, 0}}}));
    shaded.model = std::make_shared<const BakedModel>(model);
    shaded.origin.z = 9;  // Behind the camera.
    snapshot.crowds = {std::make_shared<const Crowd>(shaded)};
    expect_alike(radiance(), expected);
}

TEST_F(ShaderMaterials, TheStarterLeavesAModelAsItWas) {
    const ScratchFolder folder;
    const std::filesystem::path model = source_path("tests/io/data/rig.glb");
    const std::string file = folder.write("start.glsl", starter_shader(load_model(model)));
    snapshot = Simulation(load_scene(model)).snapshot(0.4);
    const Image expected = radiance();
    snapshot = Simulation(load_scene(model, {{"object.material.shader='" + file + "'"}})).snapshot(0.4);
    ASSERT_TRUE(snapshot.drawables->front()->material->shader);
    EXPECT_GT(sum_of(expected), 10);
    EXPECT_EQ(share_differing(radiance(), expected, 0.01f), 0);
}

TEST_F(ShaderMaterials, AVersion1MaterialStillMeansTheSame) {
    snapshot = Simulation(load_scene(source_path("tests/render/data/v1/material.toml"))).snapshot(2, 1.5);
    const Image image = radiance();
    EXPECT_LT(glm::distance(seen_at(image, {0, 1, 0.5}), glm::vec3(0.5, 0.25, 1)), 0.04);
    EXPECT_EQ(seen_at(image, {0, 0, 0.5}), glm::vec3(0));
    EXPECT_THAT(error_from([] {
                    load_scene(source_path("tests/render/data/v1/material.toml"),
                               {{"object.material.parameters.gian=1"}});
                }),
                HasSubstr("gain"));
}

}  // namespace
}  // namespace dewdrop::test
