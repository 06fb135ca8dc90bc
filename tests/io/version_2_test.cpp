// The scene file in data/v2, which has the tables and keys that came with release 0.2.0, keeps its meaning.
#include <numbers>

#include <dewdrop/scene.hpp>

#include "io/loading.hpp"
#include "scene/textures/texture_slots.hpp"

namespace dewdrop::test {
namespace {

constexpr double kPi = std::numbers::pi;

class Version2 : public testing::Test {
protected:
    Warnings warnings;
    Scene scene = load_scene(source_path("tests/io/data/v2/scene.toml"), {.on_warning = warnings.handler()});
};

TEST_F(Version2, SettingsAndClassesKeepTheirMeaning) {
    EXPECT_EQ(warnings.text, "");
    EXPECT_FALSE(scene.render.global_illumination);
    EXPECT_EQ(scene.render.bounces, 3);
    EXPECT_TRUE(scene.render.display ==
                (DisplayOptions{.tone_map = ToneMap::agx, .white_balance = 3200, .tint = 0.25f}));
    EXPECT_TRUE(scene.environment.image);
    EXPECT_FALSE(scene.studio_lighting || scene.sun_disc);
    EXPECT_THAT(scene.classes, ElementsAre("ground", "lamp"));
    EXPECT_THAT((std::array{scene.terrain_class, scene.objects.at(0).class_name, scene.crowds.at(0).class_name,
                            scene.cloths.at(0).class_name}),
                ElementsAre("ground", "lamp", "audience", "flag"));
}

TEST_F(Version2, CamerasKeepTheirMeaning) {
    EXPECT_EQ(scene.camera.name, "calibrated");
    EXPECT_TRUE(scene.camera.intrinsics ==
                (Intrinsics{.fx = 500, .fy = 510, .cx = 319, .cy = 241, .width = 640, .height = 480}));
    EXPECT_TRUE(
        scene.camera.distortion ==
        (Distortion{
            .k1 = 0.01, .k2 = 0.02, .p1 = 0.003, .p2 = 0.004, .k3 = 0.005, .k4 = 0.006, .k5 = 0.007, .k6 = 0.008}));
    EXPECT_EQ(scene.camera.far, 80);

    const SceneCamera &fisheye = scene.other_cameras.at(0), &panorama = scene.other_cameras.at(1),
                      &portrait = scene.other_cameras.at(2);
    EXPECT_EQ(fisheye.projection, Projection::fisheye);
    EXPECT_EQ(fisheye.fov, 200);
    EXPECT_TRUE(fisheye.distortion == (Distortion{.k1 = 0.01, .k2 = 0.002, .k3 = 0.0003, .k4 = 0.00004}));
    EXPECT_EQ(fisheye.attachment.value().joint, "arm");
    EXPECT_EQ(panorama.projection, Projection::equirectangular);
    EXPECT_TRUE(is_near(panorama.path.at(1).position, {0, 2, 0}));
    EXPECT_TRUE(is_near(panorama.path[1].rotation.value() * glm::dvec3(0, 0, -1), {-1, 0, 0}));
    EXPECT_THAT(portrait.subject, ElementsAre("lamp", "drum"));
    EXPECT_TRUE(is_near({portrait.f_number, portrait.sensor_height.value(), portrait.shutter}, {2.8, 0.016, 0.02}));
    EXPECT_EQ(portrait.focus.value().joint, "bulb");
    EXPECT_EQ(scene.other_cameras.at(3).focus_distance, 1.5);
}

TEST_F(Version2, LightsAndPathsKeepTheirMeaning) {
    const std::vector<Light>& lights = scene.lights;
    ASSERT_EQ(lights.size(), 4);
    EXPECT_EQ(lights[0].angle, 2);
    EXPECT_EQ(lights[1].type, LightType::rectangle);
    EXPECT_EQ(lights[1].size, glm::vec2(2, 0.5));
    EXPECT_EQ(lights[1].up, glm::vec3(1, 0, 0));
    EXPECT_EQ(lights[2].type, LightType::disc);
    EXPECT_THAT((std::array{lights[2].radius, lights[3].radius}), ElementsAre(0.5f, 0.125f));

    const LightGroup& firefly = scene.light_groups.at(3);
    EXPECT_EQ(firefly.name, "firefly");
    EXPECT_TRUE(firefly.loop_path);
    EXPECT_EQ(firefly.path.at(0).direction, glm::dvec3(0, 0, -1));
    const LightKey& last = firefly.path.at(1);
    EXPECT_EQ(last.time, 2);
    EXPECT_EQ(last.position, glm::dvec3(4, 1, 0));
    EXPECT_EQ(last.target, glm::dvec3(1, 2, 3));
    EXPECT_EQ(last.color.value() * last.intensity.value(), glm::vec3(0, 0, 6));

    const Object& gate = scene.objects.at(5);
    EXPECT_TRUE(gate.loop_path && gate.face_ahead);
    EXPECT_FALSE(gate.path.at(0).rotation);
    const ObjectKey& end = gate.path.at(1);
    EXPECT_TRUE(is_near(end.position.value() + end.rotation.value() * end.scale.value(), {7, 8, -3}));
}

TEST_F(Version2, ModelsKeepTheirLooksAndPoses) {
    const Model& lamp = *scene.objects.at(0).model;
    EXPECT_THAT(scene.objects[0].variants, ElementsAre("Navy", "Plain"));
    EXPECT_FALSE(lamp.nodes.at(1).visible);
    const Material& navy = *lamp.nodes[0].parts.at(1).material;
    EXPECT_THAT((std::array{navy.roughness, navy.point_size, navy.line_width}), ElementsAre(0.25f, 3, 4));
    EXPECT_NEAR(std::pow((navy.ior - 1) / (navy.ior + 1), 2) * navy.specular_color.r, 0.5, 0.005);
    EXPECT_EQ(lamp.nodes[0].parts[0].material->size_unit, SizeUnit::pixels);
    // The bulb slides a centimetre for each degree that the arm turns.
    EXPECT_TRUE(is_near(node_matrices(lamp, rest_pose(lamp))[2][3], 1.55 * glm::dvec3(-0.5, std::sqrt(0.75), 0)));

    const Object& nodding = scene.objects.at(1);
    EXPECT_FALSE(nodding.playbacks.at(0).loop);
    ModelPose pose = rest_pose(*nodding.model);
    apply_clip(nodding.model->clips.at(0), 2, pose);
    EXPECT_TRUE(is_near(node_matrices(*nodding.model, pose)[1][0], {std::cos(1.5), std::sin(1.5), 0}));

    const Clip& show = find_clips(*scene.objects.at(2).model, scene.objects[2].playbacks.at(0).clip).front();
    const FieldOwner paint{.material = "paint"}, bulb{Property::light, 2}, eye{Property::camera, 4};
    FieldPose fields{{paint, {}}, {bulb, {}}, {eye, {}}};
    apply_clip(show, 1, fields);
    EXPECT_TRUE(
        is_near({fields[paint]["clearcoat"].x, fields[bulb]["intensity"].x, fields[eye]["fov"].x}, {0.625, 5, 50}));
    EXPECT_TRUE(is_near(fields[paint]["sheen_color_texture.offset"], {0.5, 1.5, 0}));

    EXPECT_TRUE(std::ranges::any_of(scene.crowds.at(0).model->parts, [](const Part& part) {
        return part.material->name == "navy" && part.material->metallic == 1;
    }));
    EXPECT_EQ(scene.cloths.at(0).model->nodes[0].parts[1].material->metallic, 0.5f);
}

TEST_F(Version2, FinishesKeepTheirMeaning) {
    const Material& it = *scene.objects.at(3).material;
    EXPECT_THAT((std::array{it.clearcoat, it.clearcoat_roughness, it.clearcoat_normal_scale, it.sheen_color.b,
                            it.sheen_roughness, it.anisotropy, it.anisotropy_rotation}),
                ElementsAre(0.05f, 0.1f, 2, 0.25f, 0.3f, 0.35f, 30));
    EXPECT_THAT((std::array{it.iridescence, it.iridescence_ior, it.iridescence_thickness, it.iridescence_thinnest,
                            it.dispersion, it.diffuse_transmission, it.diffuse_transmission_color.b}),
                ElementsAre(0.4f, 1.7f, 900, 50, 0.45f, 0.55f, 0.7f));

    const Material& mapped = *scene.objects.at(4).material;
    EXPECT_EQ(std::ranges::count_if(maps_of(mapped), [](const auto& map) { return map.first->image != nullptr; }), 10);
    EXPECT_THAT((std::array{mapped.clearcoat, mapped.clearcoat_roughness, mapped.sheen_color.r, mapped.sheen_roughness,
                            mapped.anisotropy, mapped.iridescence, mapped.diffuse_transmission}),
                testing::Each(1));
    EXPECT_TRUE(scene.objects.at(5).material->shadow_catcher);
}

TEST_F(Version2, BodiesAndJointsKeepTheirMeaning) {
    const Primitive drum = scene.objects.at(3).shape.value();
    EXPECT_EQ(drum.type, PrimitiveType::cylinder);
    EXPECT_EQ(glm::dvec2(drum.radius, drum.height), glm::dvec2(0.25, 2));
    const RigidBody body = scene.objects[3].body.value();
    EXPECT_EQ(body.collider, Collider::cylinder);
    EXPECT_EQ(body.center_of_mass, glm::vec3(0, -0.5, 0));
    EXPECT_EQ(body.inertia, glm::mat3(4, 0.1f, 0.2f, 0.1f, 5, 0.3f, 0.2f, 0.3f, 6));
    const auto& [position_locks, rotation_locks] = body.locked;
    EXPECT_EQ(position_locks, glm::bvec3(true, false, true));
    EXPECT_EQ(rotation_locks, glm::bvec3(false, true, false));
    EXPECT_TRUE(scene.objects.at(4).body.value().collider_model);
    EXPECT_TRUE(scene.objects.at(5).body.value().trigger);

    const SceneJoint &rail = scene.joints.at(0), &hinge = scene.joints.at(1), &ball = scene.joints.at(2);
    EXPECT_EQ(rail.name, "rail");
    EXPECT_EQ(rail.type, physics::JointType::slider);
    const physics::JointMotor motor = rail.motor.value();
    EXPECT_TRUE(is_near({motor.position.value(), motor.speed, motor.max_force.value()}, {0.5, 3, 40}));
    EXPECT_TRUE(
        is_near({rail.limits.value().max, rail.break_force.value(), rail.break_torque.value()}, {2, 5000, 600}));
    const physics::JointSpring spring = hinge.spring.value();
    EXPECT_TRUE(is_near({spring.stiffness, spring.damping, spring.rest.value()}, {7, 8, kPi / 4}));
    EXPECT_FLOAT_EQ(hinge.motor.value().speed, kPi / 2);
    EXPECT_TRUE(
        is_near({ball.cone.value(), ball.twist.value().min, ball.twist.value().max}, {kPi / 6, -kPi / 18, kPi / 9}));
}

}  // namespace
}  // namespace dewdrop::test
