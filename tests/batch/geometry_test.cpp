// What a batch's rays hit, against the CPU's RayCaster and closed forms.
#include <gmock/gmock.h>

#include <dewdrop/projector.hpp>
#include <dewdrop/simulation.hpp>

#include "support/lenses.hpp"
#include "support/vectors.hpp"
#include "worlds.hpp"

namespace dewdrop::test {
namespace {

using testing::ElementsAre;

class BatchGeometry : public Worlds {
protected:
    BatchGeometry() { options.passes = {Pass::depth, Pass::id, Pass::instance, Pass::position, Pass::motion}; }

    /// The pixels of a view whose id or position is not what a ray of the CPU's finds. Rounding decides a few at edges.
    int wrong_pixels(const BatchImages& images, size_t view, const Scene& truth, const Camera& camera,
                     double tolerance = 1e-3) const {
        const Snapshot snapshot = Simulation(truth).snapshot();
        const RayCaster caster(snapshot);
        const Projector projector(camera, {options.width, options.height});
        const auto depths = values_of<float>(images.passes.at(Pass::depth));
        const auto ids = values_of<int32_t>(images.passes.at(Pass::id));
        const auto instances = values_of<int32_t>(images.passes.at(Pass::instance));
        int wrong = 0;
        for (uint32_t pixel = 0; pixel < options.width * options.height; ++pixel) {
            const size_t index = view * options.width * options.height + pixel;
            const glm::uvec2 place(pixel % options.width, pixel / options.width);
            const auto hit = caster.closest_hit(projector.ray(place));
            if (!hit) {
                wrong += ids[index] != 0 || depths[index] != 0;
                continue;
            }
            const Label label = (*snapshot.drawables)[hit->drawable]->label_of(hit->copy);
            wrong += ids[index] != int(hit->object_id) || instances[index] != int(label.instance_id) ||
                     distance(projector.unproject(place, depths[index]).value(), hit->position) > tolerance;
        }
        return wrong;
    }

    Camera own_camera() const { return Simulation(scene).snapshot(0, double(options.width) / options.height).camera; }
};

/// Three links in a row, each a box on a node below the link's own.
std::shared_ptr<const Model> three_links() {
    Model model;
    const Part part{std::make_shared<Mesh>(make_mesh({.size = {0.3, 0.6, 0.2}})), std::make_shared<Material>()};
    for (const char* name : {"base", "elbow", "wrist"}) {
        const auto index = uint32_t(model.nodes.size());
        model.nodes.push_back({.name = name,
                               .parent = index > 0 ? std::optional(index - 2) : std::nullopt,
                               .transform = {{0, index > 0 ? 0.6 : 0, 0}},
                               .link = RobotLink()});
        model.nodes.push_back({.parent = index,
                               .transform = {{0, 0.3, 0}},
                               .parts = {part},
                               .instances = {{}, {.position = {0.2, 0, 0}, .scale = {-0.5, 0.5, 2}}}});
    }
    return std::make_shared<const Model>(model);
}

TEST_F(BatchGeometry, RandomWorldsMatchTheRayCaster) {
    const auto lump = lumpy_model(6);
    for (int number = 0; number < 70; ++number)
        scene.objects.push_back(
            {.name = std::to_string(number), .model = lump, .transform = {.scale = glm::dvec3(uniform(0.05, 0.3))}});
    for (const size_t bodies : {1, 2, 3, 9, 73}) {
        Scene part = scene;
        part.objects.resize(bodies);
        options.worlds = 5;
        Batch batch(part, options);
        std::vector<Scene> truths(3, part);
        std::vector<glm::vec3> positions, scales;
        std::vector<glm::dquat> rotations;
        std::vector<uint8_t> visible;
        std::vector<Camera> cameras;
        std::vector<glm::mat4> poses;
        for (Scene& truth : truths) {
            for (Object& object : truth.objects) {
                const bool moves = object.name != "floor";
                object.transform.position = positions.emplace_back(moves ? somewhere(2) : glm::dvec3(0));
                object.transform.rotation = rotations.emplace_back(moves ? any_rotation() : glm::dquat(1, 0, 0, 0));
                object.transform.scale *=
                    scales.emplace_back(uniform(0.5, 1) * (uniform(0, 1) < 0.3 ? -1 : 1), uniform(0.5, 1.5), 1);
                object.visible = visible.emplace_back(uniform(0, 1) < 0.8);
            }
            for (int camera = 0; camera < 2; ++camera) poses.push_back(rows_of(cameras.emplace_back(any_camera())));
        }
        const BatchImages images = batch.render({.worlds = std::vector<uint32_t>{4, 0, 2},
                                                 .positions = view_of(positions, {3, bodies, 3}),
                                                 .rotations = view_of<double>(rotations, {3, bodies, 4}),
                                                 .scales = view_of(scales, {3, bodies, 3}),
                                                 .visible = view_of<uint8_t>(visible, {3, bodies}),
                                                 .camera_to_world = view_of(poses, {3, 2, 4, 4})});
        ASSERT_THAT(images.color.shape(), ElementsAre(3, 2, 30, 44, 4));
        for (size_t view = 0; view < 6; ++view)
            EXPECT_LE(wrong_pixels(images, view, truths[view / 2], cameras[view]), 2) << bodies;

        // Each world keeps what it was given, and the others are as in the scene.
        const BatchImages all = batch.render();
        EXPECT_LE(wrong_pixels(all, 9, truths[0], cameras[1]), 2);
        EXPECT_LE(wrong_pixels(all, 2, part, own_camera()), 2);
    }
}

TEST_F(BatchGeometry, EveryLensMatchesTheRayCaster) {
    options.width = kLensPictureSize.x;
    options.height = kLensPictureSize.y;
    options.cameras.clear();
    auto lenses = every_lens();
    lenses["parallel"] = {.rotation = glm::angleAxis(-0.3, glm::dvec3(1, 0, 0)), .ortho_height = 2};
    for (const auto& [name, lens] : lenses) {
        options.cameras.push_back(name);
        scene.other_cameras.push_back(
            {.position = glm::dvec3(0, 1.5, 3),
             .rotation = lens.rotation,
             .fov = lens.fov,
             .ortho_height = lens.ortho_height > 0 ? std::optional(lens.ortho_height) : std::nullopt,
             .name = name,
             .projection = lens.projection,
             .intrinsics = lens.intrinsics,
             .distortion = lens.distortion});
    }
    Batch batch(scene, options);
    const BatchImages images = batch.render();
    for (size_t view = 0; view < lenses.size(); ++view)
        EXPECT_LE(wrong_pixels(images, view, scene, batch.cameras()[view], 5e-3), 3) << options.cameras[view];
}

TEST_F(BatchGeometry, PosesLinksAndCopiesAndCarriesACamera) {
    scene.objects[1].copies = {{}, {{0, 0, -2}}};
    scene.objects.push_back({.name = "arm", .model = three_links(), .transform = {{0, 0, 1}}});
    scene.other_cameras = {{.position = glm::dvec3(0.5, 1, 2),
                            .target = glm::dvec3(0),
                            .name = "hand",
                            .attachment = Attachment{"arm", "wrist"}}};
    options.cameras = {"", "hand"};
    EXPECT_THAT(Batch(scene, options).bodies(),
                ElementsAre("floor", "crate.0", "crate.1", "ball", "arm.base", "arm.elbow", "arm.wrist"));

    options.bodies = {"arm.wrist", "crate.1"};
    Batch batch(scene, options);
    EXPECT_THAT(batch.bodies(), ElementsAre("arm.wrist", "crate.1"));
    EXPECT_THAT(batch.materials(), ElementsAre("floor", "crate", "crate.1", "ball", "arm"));
    EXPECT_TRUE(is_near(batch.rest_poses()[0].position, {0, 1.2, 1}));
    const glm::dquat turn = glm::angleAxis(0.4, glm::dvec3(0.6, 0.8, 0));
    const std::vector<glm::vec3> positions{{0.25, 1.5, 1}, {2, 0.5, -1}};
    const std::vector<glm::mat3> rotations{transpose(mat3_cast(turn)), glm::mat3(1)};
    const BatchImages images =
        batch.render({.positions = view_of(positions, {2, 3}), .rotations = view_of(rotations, {1, 2, 3, 3})});

    Model bent = *scene.objects[3].model;
    bent.nodes[4].transform = {{0.25, 0.9, 0}, turn};
    scene.objects[3].model = std::make_shared<const Model>(bent);
    scene.objects[1].copies[1].position = {3, 0, -1};
    EXPECT_LE(wrong_pixels(images, 0, scene, own_camera()), 2);
    EXPECT_LE(wrong_pixels(images, 1, scene, Simulation(scene).snapshot(0, 1, "hand").camera), 2);
}

TEST_F(BatchGeometry, CarriesWhatIsAttachedToABody) {
    scene.objects[1].copies = {{}, {{0, 0, -2}}};
    scene.objects.push_back(shape("lid", {.size = {0.5, 0.2, 0.5}}, {{0, 0.7, 0}}));
    scene.objects.back().attachment = Attachment{"crate"};
    scene.objects.push_back(shape("knob", {.size = glm::vec3(0.3f)}, {{0.2, 0.3, 0}}));
    scene.objects.back().attachment = Attachment{"lid"};
    options.bodies = {"crate.1"};
    const BatchImages images =
        Batch(scene, options).render({.positions = view_of(std::vector{glm::vec3(2, 0.5, -1)}, {1, 3})});
    EXPECT_GT(wrong_pixels(images, 0, scene, own_camera()), 20);
    scene.objects[1].copies[1].position = {3, 0, -1};
    EXPECT_LE(wrong_pixels(images, 0, scene, own_camera()), 2);
}

TEST_F(BatchGeometry, IsTheSameWhereTrianglesAreTooManyOrTooLargeToRasterise) {
    options.width = 100;
    options.height = 70;
    scene.objects.push_back({.name = "dense", .model = lumpy_model(120), .transform = {{2, 1, 0}}});
    EXPECT_LE(wrong_pixels(Batch(scene, options).render(), 0, scene, own_camera()), 4);

    scene.objects.back() = shape("walls", {.size = {30, 30, 0.01}}, {{0, 0, -2}});
    for (int wall = 0; wall < 600; ++wall) scene.objects.back().copies.push_back({{0, 0, 0.02 * (wall - 600)}});
    EXPECT_LE(wrong_pixels(Batch(scene, options).render(), 0, scene, own_camera()), 4);
}

TEST_F(BatchGeometry, IsAsExactFarFromTheOrigin) {
    const glm::dvec3 far(1e5 + 0.3, 0, -1e5);
    for (Object& object : scene.objects) object.transform.position += far;
    scene.camera.position = scene.camera.position.value() + far;
    scene.camera.target = far;
    options.bodies = {"ball"};
    Batch batch(scene, options);
    const std::vector positions{scene.objects[2].transform.position += glm::dvec3(0.123, 0.2, 0.011)};
    EXPECT_LE(wrong_pixels(batch.render({.positions = view_of<double>(positions, {1, 1, 3})}), 0, scene, own_camera()),
              2);
}

TEST_F(BatchGeometry, DetailLevelsStayWithinTheirError) {
    scene.objects = {{.model = lumpy_model(60), .transform = {{0, 0.5, 0}}}};
    const auto full = values_of<glm::vec3>(Batch(scene, options).render().passes.at(Pass::position));
    options.detail_error = 0.5;
    const auto coarse = values_of<glm::vec3>(Batch(scene, options).render().passes.at(Pass::position));
    const double pixel_size = 4.4 * 2 * std::tan(glm::radians(22.5)) / options.height;
    double sum = 0, count = 0;
    for (size_t pixel = 0; pixel < full.size(); ++pixel) {
        if (coarse[pixel] == glm::vec3(0)) continue;
        const glm::vec3 offset = coarse[pixel] - glm::vec3(0, 0.5, 0), way = normalize(offset);
        const double gap = std::abs(length(offset) - 1 - 0.08 * std::sin(7 * way.x) * std::sin(6 * way.y + 5 * way.z));
        EXPECT_LT(gap, 0.5 * pixel_size * 1.5);
        sum += gap;
        ++count;
    }
    EXPECT_NEAR(count, double(full.size() - std::ranges::count(full, glm::vec3(0))), 0.05 * count);
    EXPECT_GT(sum / count, 2e-3) << "no coarser level was used";
}

TEST_F(BatchGeometry, MotionIsSinceEachWorldWasLastDrawn) {
    options.worlds = 2;
    options.bodies = {"ball"};
    Batch batch(scene, options);
    const auto is_still = testing::Each(glm::vec2(0));
    EXPECT_THAT(values_of<glm::vec2>(batch.render().passes.at(Pass::motion)), is_still);
    EXPECT_THAT(values_of<glm::vec2>(batch.render({.worlds = std::vector<uint32_t>{0}}).passes.at(Pass::motion)),
                is_still);

    const glm::dvec3 step(0.25, 0.125, 0);
    const std::vector positions{glm::vec3(scene.objects[2].transform.position + step)};
    const Camera camera = any_camera();
    const std::vector poses{rows_of(camera)};
    const BatchImages images = batch.render({.worlds = std::vector<uint32_t>{1},
                                             .positions = view_of(positions, {1, 1, 3}),
                                             .camera_to_world = view_of(poses, {1, 1, 4, 4})});
    const auto motion = values_of<glm::vec2>(images.passes.at(Pass::motion));
    const auto points = values_of<glm::vec3>(images.passes.at(Pass::position));
    const auto ids = values_of<int32_t>(images.passes.at(Pass::id));
    const Projector before(own_camera(), {options.width, options.height});
    ASSERT_GT(std::ranges::count(ids, 3), 10);
    for (uint32_t pixel = 0; pixel < ids.size(); ++pixel) {
        if (ids[pixel] == 0) continue;
        const glm::dvec2 then =
            before.project(glm::dvec3(points[pixel]) - (ids[pixel] == 3 ? step : glm::dvec3(0))).value();
        EXPECT_LT(distance(glm::dvec2(motion[pixel]),
                           glm::dvec2(glm::uvec2(pixel % options.width, pixel / options.width)) - then),
                  1e-2);
    }
}

TEST_F(BatchGeometry, LidarMatchesTheRayCaster) {
    options.worlds = 2;
    options.bodies = {"crate"};
    Batch batch(scene, options);
    std::vector<glm::vec3> directions(301);
    for (glm::vec3& direction : directions) direction = any_rotation() * glm::dvec3(0, 0, 3);
    const std::vector<glm::vec3> positions{{0, 1, 0}, {1, 0.5, 2}};
    std::vector<Camera> sensors;
    std::vector<glm::mat4> poses;
    poses.reserve(6);
    for (int sensor = 0; sensor < 6; ++sensor)
        poses.push_back(rows_of(sensors.emplace_back(somewhere(2), any_rotation())));
    const LidarScan scan = batch.scan({view_of(directions, {301, 3}), view_of(poses, {2, 3, 4, 4}), 0.2f, 9},
                                      {.positions = view_of(positions, {2, 1, 3})});
    ASSERT_THAT(scan.normal.shape(), ElementsAre(2, 3, 301, 3));
    const auto distances = values_of<float>(scan.distance);
    const auto ids = values_of<int32_t>(scan.id);
    const auto normals = values_of<glm::vec3>(scan.normal);
    for (size_t sensor = 0, index = 0; sensor < 6; ++sensor) {
        scene.objects[1].transform.position = positions[sensor / 3];
        const RayCaster caster(Simulation(scene).snapshot());
        for (const glm::vec3& direction : directions) {
            const Ray ray{sensors[sensor].position, sensors[sensor].rotation * glm::dvec3(direction), 0.2, 9};
            const RayHit hit = caster.closest_hit(ray).value_or(RayHit());
            ASSERT_NEAR(distances[index], hit.distance, 1e-3);
            ASSERT_EQ(ids[index], int(hit.object_id));
            ASSERT_TRUE(is_near(normals[index++], faceforward(hit.normal, glm::vec3(ray.direction), hit.normal), 1e-3));
        }
    }
}

}  // namespace
}  // namespace dewdrop::test
