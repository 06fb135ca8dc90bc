// Bodies, joints and cloth, from a scene file to snapshots and recordings.

#include <sstream>

#include <fmt/core.h>

#include <dewdrop/recording.hpp>

#include "core/files.hpp"
#include "sim/posed.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace dewdrop::test {
namespace {

constexpr double kFall = 9.81 / 2;  ///< Metres in the first second.

class ScenePhysics : public testing::Test {
protected:
    /// `objects` are inline tables, which get a floor at height 0 after them.
    Scene load(const std::string& objects, const std::string& rest = "") const {
        return load_scene(folder_.write(
            "scene.toml", "object = [" + objects + "{ shape = 'plane', size = 99, body = true }]\n" + rest));
    }

    static Bounds bounds_named(const Snapshot& snapshot, const std::string& name) {
        DrawableList named = *snapshot.drawables;
        std::erase_if(named, [&](const auto& drawable) { return drawable->name != name; });
        return bounds_of(named);
    }

    std::vector<std::string> csv_lines(const Scene& scene, double seconds) const {
        record_csv(scene, folder_ / "out.csv", {seconds});
        std::istringstream text(read_file(folder_ / "out.csv"));
        std::vector<std::string> lines;
        for (std::string line; std::getline(text, line);) lines.push_back(line);
        return lines;
    }

    /// A unit cube whose node rises by 1 m in a second.
    static std::shared_ptr<const Model> lift_model() {
        const Part part{std::make_shared<const Mesh>(make_mesh({})), std::make_shared<const Material>()};
        return std::make_shared<const Model>(
            Model{{Node{.parts = {part}}}, {}, {{"rise", 1, {{.times = {0, 1}, .values = {0, 0, 0, 0, 1, 0}}}}}});
    }

    const ScratchFolder& folder() const { return folder_; }

private:
    ScratchFolder folder_;
};

TEST_F(ScenePhysics, ADraggedBodyHangsFromTheHandAtAnySizeAndStaysOutOfTheFloor) {
    for (const double size : {0.03, 1.0, 10.0}) {
        SCOPED_TRACE(size);
        Simulation simulation(load(fmt::format(
            "{{ name = 'a', shape = 'box', size = {}, position = [0, {}, 0], body = true }},", size, size / 2)));
        const auto box_at = [&](double time) { return bounds_named(simulation.snapshot(time), "a"); };
        box_at(2);
        EXPECT_FALSE(simulation.grab({30, 50, 0}, {0, -1, 0})) << "the floor is not dynamic";
        EXPECT_NEAR(simulation.grab({0, 50, 0}, {0, -1, 0}).value_or(glm::dvec3(0)).y, size, 0.01 * size);

        simulation.drag(glm::dvec3(1, 3, -1) * size);
        EXPECT_LT(glm::distance(box_at(5).center(), glm::dvec3(1, 2.5, -1) * size), 0.01 * size);
        simulation.drag(glm::dvec3(1, -20, -1) * size);
        for (int step = 1; step <= 60; ++step) EXPECT_GT(box_at(5 + step / 60.0).min.y, -0.1 * size);
        simulation.drag(glm::dvec3(1, 3, -1) * size);
        EXPECT_GT(box_at(8).min.y, size);
        simulation.release();
        EXPECT_NEAR(box_at(12).min.y, 0, 0.01 * size);
    }
}

TEST_F(ScenePhysics, ADragIsReplayedUntilTimeGoesBackBeforeIt) {
    Simulation simulation(load("{ name = 'a', shape = 'box', position = [0, 0.5, 0], body = { mass = 10 } },"));
    const auto place_at = [&](double time) { return bounds_named(simulation.snapshot(time), "a").center(); };
    const glm::dvec3 undisturbed = place_at(9);
    place_at(1);
    double load_on_floor = 0;
    for (const physics::Contact& contact : simulation.contacts()) load_on_floor += contact.force;
    EXPECT_NEAR(load_on_floor, 98.1, 1);

    ASSERT_TRUE(simulation.grab({0.3, 5, 0.1}, {0, -1, 0}));
    simulation.drag({4, 3, 0});
    place_at(1.2);
    simulation.release();
    const glm::dvec3 flying = place_at(1.5), landed = place_at(9);
    EXPECT_GT(landed.x, 4);
    EXPECT_EQ(place_at(1.5), flying);
    EXPECT_EQ(place_at(9), landed);
    place_at(0.5);
    EXPECT_EQ(place_at(9), undisturbed);
}

TEST_F(ScenePhysics, ADragOutlastsAShutterThatOpensBeforeIt) {
    Scene scene = load("{ name = 'a', shape = 'box', position = [0, 0.5, 0], body = true },");
    scene.camera.shutter = 0.05;
    Simulation simulation(scene);
    Snapshot snapshot = simulation.snapshot(0.1);
    ASSERT_TRUE(simulation.grab({0, 5, 0}, {0, -1, 0}));
    for (int frame = 1; frame <= 60; ++frame) {
        simulation.drag({0, 3, 0});
        snapshot = simulation.snapshot(0.1 + frame / 60.0);
    }
    EXPECT_NEAR(bounds_named(snapshot, "a").max.y, 3, 0.01);
}

TEST_F(ScenePhysics, AHandLetsGoOfABodyThatIsGone) {
    Simulation simulation(load(""));
    simulation.set_controller([](physics::World& world, double time) {
        if (time == 0) world.add(physics::BodySettings{.placement = {{0, 0.5, 0}}});
    });
    simulation.snapshot(0.5);
    ASSERT_TRUE(simulation.grab({0, 5, 0}, {0, -1, 0}));
    simulation.set_controller([](physics::World&, double) {});
    simulation.drag({0, 3, 0});
    EXPECT_NO_THROW(simulation.snapshot(1));
}

TEST_F(ScenePhysics, ANewControllerMovesTheTrailOfAnEmitterToo) {
    Scene scene =
        load("{ name = 'a', shape = 'box', position = [0, 5, 0], body = true },", "physics.gravity = [0, 0, 0]");
    scene.emitters = {{.emitter = {.life = 0.5f}, .attachment = Attachment{"a"}}};
    Simulation simulation(scene);
    simulation.snapshot(1);
    simulation.set_controller([body = simulation.body("a")](physics::World& world, double) {
        world.set_velocity(body, {2, 0, 0});
    });
    const Snapshot snapshot = simulation.snapshot(1);
    for (const Waypoint& point : snapshot.effects.at(0).path) ASSERT_NEAR(point.position.x, 2 * point.time, 1e-4);
}

TEST_F(ScenePhysics, ADynamicBodyOfNoSizeIsRefused) {
    Scene scene = load("{ name = 'a', shape = 'box', body = true },");
    scene.objects[0].transform.scale = glm::dvec3(0);
    EXPECT_THAT(error_from([&] { Simulation{scene}; }), testing::HasSubstr("object \"a\": the box's size is 0"));
}

TEST_F(ScenePhysics, FallsBetweenStepsWhateverWasAskedBefore) {
    Simulation simulation(load("{ name = 'a', shape = 'sphere', position = [0, 200, 0], body = true },"));
    const auto height_at = [&](double time) { return bounds_named(simulation.snapshot(time), "a").center().y; };
    const double early = height_at(1.51);
    EXPECT_NEAR(early, 200 - kFall * 1.51 * 1.51, 1e-3);
    for (const double time : {6.0, 5.9, 3.3, 0.0, 4.005}) EXPECT_NEAR(height_at(time), 200 - kFall * time * time, 2e-3);
    EXPECT_EQ(height_at(1.51), early);
    EXPECT_EQ(height_at(-1), 200);
    EXPECT_THAT(error_from([&] { height_at(1e9); }), testing::HasSubstr("over the limit"));
}

TEST_F(ScenePhysics, EveryColliderRestsWhereItIsDrawnAndThenCostsNothing) {
    for (const char* keys :
         {"shape = 'box', scale = [1, -2, 3], body = true", "shape = 'sphere', scale = 0.3, body = true",
          "shape = 'sphere', scale = [2, 0.5, 2], body = true", "shape = 'capsule', rotation = [0, 0, 90], body = true",
          "shape = 'walker', clip = false, scale = 0.5, body.collider = 'box'",
          "shape = 'walker', clip = false, rotation = [-90, 0, 0], body.mass = 70"}) {
        Simulation simulation(load(fmt::format("{{ name = 'a', position = [0, 1.5, 0], {} }},", keys)));
        const Snapshot resting = simulation.snapshot(8);
        EXPECT_NEAR(bounds_named(resting, "a").min.y, 0, 0.01) << keys;
        EXPECT_EQ(simulation.snapshot(8.51).drawables, resting.drawables) << keys;
    }
}

TEST_F(ScenePhysics, MasslessBodiesGoWhereTheyAreTaken) {
    Scene scene = load(R"({ name = 'on_clip', shape = 'box', position = [0, 1, 0], body = true },
        { name = 'tray', shape = 'box', position = [5, 0, 0], visible = false, body = { mass = 0, velocity = [0, 1, 0] } },
        { name = 'on_tray', shape = 'box', position = [5, 1, 0], body = true },
        { shape = 'box', position = [3, 0, 0], attach.object = 'tray', body = true },
        { name = 'on_arm', shape = 'box', position = [8, 1, 0], body = true },)");
    scene.objects.push_back({.model = lift_model(), .body = RigidBody{.mass = 0.0f}});
    const Snapshot snapshot = Simulation(scene).snapshot(0.9);
    for (const char* name : {"on_clip", "on_tray", "on_arm"})
        EXPECT_NEAR(bounds_named(snapshot, name).center().y, 1.9, 0.005) << name;
    EXPECT_TRUE(bounds_named(snapshot, "tray").empty());
}

TEST_F(ScenePhysics, HingeStopsAtItsLimitInDegrees) {
    Simulation simulation(
        load("{ name = 'a', shape = 'sphere', radius = 0.1, position = [0, 5, 0], grid = { count = [2, 1, 1], spacing "
             "= 2 }, body = true },",
             R"(joint = [{ type = 'fixed', object = 'a.0' },
        { type = 'hinge', object = 'a.1', other = 'a.0', anchor = [0, 5, 0], axis = [0, 0, 1], limits = [-30, 0] }])"));
    const Bounds both = bounds_named(simulation.snapshot(3), "a");
    EXPECT_NEAR(both.min.y, 3.9, 0.03);
    EXPECT_NEAR(both.max.y, 5.1, 0.005);
}

TEST_F(ScenePhysics, ClothHangsFromTheSideThatIsNamed) {
    for (const auto& [pins, lowest] : {std::pair{"'top'", 4.0},
                                       {"['top_left', 'bottom_right', 'top_right', 'bottom_left']", 4.95},
                                       {"'left'", 3.0},
                                       {"{ within = [[0.9, 4, -1], [2, 6, 1]] }", 3.0},
                                       {"[]", 0.02}}) {
        Simulation simulation(load(
            "",
            fmt::format("[[cloth]]\nname = 'c'\nsize = [2, 1]\nresolution = [9, 5]\nposition = [0, 5, 0]\npins = {}",
                        pins)));
        const Snapshot snapshot = simulation.snapshot(12);
        EXPECT_NEAR(bounds_named(snapshot, "c").min.y, lowest, 0.05) << pins;
        EXPECT_TRUE(snapshot.drawables->back()->material->double_sided);
        EXPECT_EQ(snapshot.drawables->back()->object_id, 2);
    }
}

TEST_F(ScenePhysics, ClothFromAModelIsPinnedInPlaceAndHangs) {
    Scene scene;
    const Part part{std::make_shared<const Mesh>(make_mesh({PrimitiveType::plane})),
                    std::make_shared<const Material>()};
    const Model halves{{Node{.parts = {part}}, Node{.transform = {{1, 0, 0}}, .parts = {part}}}};
    scene.cloths = {{.name = "c",
                     .model = std::make_shared<const Model>(halves),
                     .transform = {.position = {0, 9, 0}, .scale = glm::dvec3(2)},
                     .fabric = {.damping = 2},
                     .pins = {{.within = {{-1, 9, -1}, {-1, 9, 1}}}}}};
    const Bounds bounds = bounds_named(Simulation(scene).snapshot(10), "c");
    EXPECT_NEAR(bounds.min.y, 5, 0.005);
    EXPECT_EQ(bounds.max.y, 9);
    EXPECT_NEAR(bounds.size().z, 2, 0.005);
}

TEST_F(ScenePhysics, CapeFollowsItsJointAndStaysOutOfTheBody) {
    const auto nearest_to_spine = [&](const char* body) {
        Simulation simulation(
            load(fmt::format(
                     "{{ name = 'a', shape = 'walker', clip = 'Idle', body = {} }},"
                     "{{ name = 'mark', shape = 'box', size = 0.01, attach = {{ object = 'a', joint = 'chest' }} }},",
                     body),
                 R"([[cloth]]
            size = [0.2, 0.6]
            resolution = [9, 25]
            position = [0, 1.4, -0.45]
            rotation = [180, 0, 0]
            pins = { at = 'top', object = 'a', joint = 'chest' }
            [physics]
            wind = [0, 0, 3])"));
        double nearest = 1;
        std::vector<double> to_pin;
        for (int frame = 0; frame <= 30; ++frame) {
            const Snapshot snapshot = simulation.snapshot(frame / 10.0);
            const std::vector<glm::dvec3> cape =
                posed_vertices({.drawables = std::make_shared<const DrawableList>(1, snapshot.drawables->back())});
            to_pin.push_back(glm::distance(cape[0], bounds_named(snapshot, "mark").center()));
            EXPECT_NEAR(to_pin.back(), to_pin[0], 1e-4);
            for (const glm::dvec3& vertex : cape) nearest = std::min(nearest, std::hypot(vertex.x, vertex.z));
        }
        return nearest;
    };
    EXPECT_LT(nearest_to_spine("false"), 0.03);
    EXPECT_GT(nearest_to_spine("{ mass = 0 }"), 0.07);
}

TEST_F(ScenePhysics, CsvHasARowPerStepForEachNamedDynamicBody) {
    const std::vector<std::string> lines = csv_lines(load(R"({ shape = 'box', position = [9, 9, 9], body = true },
        { name = 'wall', shape = 'box', body.mass = 0 },
        { name = '=a,"b"', shape = 'box', position = [1, 9, 5], body.velocity = [2, 0, 0] },
        { name = 'c', shape = 'box', position = [0, 9, 0], grid = { count = [2, 1, 1], spacing = 3 }, body = true },)",
                                                          "physics = { rate = 4, gravity = [0, -8, 0] }"),
                                                     1);
    ASSERT_EQ(lines.size(), 13);
    EXPECT_EQ(lines[0], "time,name,x,y,z,qx,qy,qz,qw,vx,vy,vz");
    EXPECT_EQ(lines[1], R"(0.25,"'=a,""b""",1.5,8.75,5,0,0,0,1,2,-2,0)");
    EXPECT_EQ(lines[12], "1,c.1,3,5,0,0,0,0,1,0,-8,0");
}

TEST_F(ScenePhysics, BakedModelPlaysAsTheSceneDoes) {
    const Scene scene = load(
        R"({ name = 'a', shape = 'box', scale = [-1, 2, 0.5], position = [3, 2, 0], body.angular_velocity = [300, 100, 0] },
        { shape = 'box', size = 0.1, position = [0, 1, 0], attach.object = 'a' },
        { shape = 'walker', scale = 2, rotation = [0, 40, 0], body = { mass = 0, velocity = [0, 0, 1] } },)",
        "cloth = [{ resolution = 5, position = [-3, 2, 0], pins = 'top' }]\ncamera.position = [1, 2, 9]");
    save_model(folder() / "out.glb", record_model(scene, {2}).model);
    Simulation original(scene), baked(load_scene(folder() / "out.glb"));
    EXPECT_NEAR(baked.duration(), 2, 1e-6);
    EXPECT_LT(glm::distance(baked.snapshot().camera.position, glm::dvec3(1, 2, 9)), 1e-6);
    for (const double time : {0.0, 0.7, 1.9}) {
        const std::vector<glm::dvec3> expected = posed_vertices(original.snapshot(time)),
                                      found = posed_vertices(baked.snapshot(time));
        ASSERT_EQ(found.size(), expected.size());
        for (size_t index = 0; index < found.size(); ++index)
            ASSERT_LT(glm::distance(found[index], expected[index]), 1e-4) << "vertex " << index << " at " << time;
    }
}

TEST_F(ScenePhysics, BakedModelGrowsAlongItsPath) {
    const Scene scene{
        .objects = {{.shape = Primitive(),
                     .path = {{.time = 0, .scale = glm::dvec3(1)}, {.time = 1, .scale = glm::dvec3(3)}}}}};
    Simulation baked(scene_of(record_model(scene, {2}).model));
    for (const auto& [time, size] : {std::pair(0.0, 1.0), {0.5, 2.0}, {1.5, 3.0}})
        EXPECT_NEAR(bounds_of(*baked.snapshot(time).drawables).size().x, size, 1e-4);
}

TEST_F(ScenePhysics, BakedCameraLooksAtTheCrowdThatIsItsSubject) {
    Scene scene = load("", "crowd = [{ name = 'folk', shape = 'walker', count = 4 }]");
    scene.crowds.at(0).origin = {30, 0, 0};
    scene.camera = {.position = glm::dvec3(0, 1, 0), .subject = {"folk"}};
    const Camera camera = record_model(scene, {0}).model.nodes.back().camera.value_or(Camera());
    EXPECT_GT((camera.rotation * glm::dvec3(0, 0, -1)).x, 0.99);
}

TEST_F(ScenePhysics, MistakesAreRefusedByName) {
    const std::string box = "{ name = 'a', shape = 'box', body = true },";
    const std::array<std::string, 3> cases[] = {
        {"{ shape = 'box', body.mass = -1 },", "", "scene.toml:1: object.0.body.mass: expected a number of at least 0"},
        {"{ shape = 'box', body.velocity = [0, nan, 0] },", "", "body.velocity.1"},
        {"{ name = 'a', shape = 'box', size = 1e-9, body = true },", "", "object \"a\": the box's size is 1e-09"},
        {"{ shape = 'plane', body.mass = 1 },", "", "a plane has no volume"},
        {box + "{ shape = 'box', attach.object = 'a', body = true },", "", "use a joint"},
        {box, "joint = [{ object = 'b' }]", "no object is named \"b\""},
        {box, "joint = [{ object = 'a.1' }]", "no object is named \"a.1\""},
        {box, "joint = [{ object = 'a', limits = [0, 1] }]", "joint.0.limits"},
        {"", "cloth = [{ pins = 'tpo' }]", "\"top\""},
        {"", "cloth = [{ resolution = 2, pins = 4 }]", "cloth 0: a pin names vertex 4"},
        {"", "cloth = [{ pins = { within = [[0, 1, 0], [1, 2, 1]] } }]", "no vertex is within"},
        {"", "physics.rate = 0", "physics.rate"},
    };
    for (const auto& mistake : cases) {
        EXPECT_THAT(error_from([&] { Simulation(load(mistake[0], mistake[1])); }), testing::HasSubstr(mistake[2]));
    }
}

TEST_F(ScenePhysics, ExamplesDoWhatTheySay) {
    const auto end_of = [](const char* name, double time) {
        return Simulation(load_scene(source_path("examples") / name)).snapshot(time);
    };
    const Snapshot dominoes = end_of("dominoes.toml", 5);
    for (const auto& drawable : *dominoes.drawables) {
        if (drawable->transforms.size() < 3) continue;
        for (const glm::dmat4x3& domino : drawable->transforms) EXPECT_LT(domino[3].y, 0.1) << drawable->name;
    }
    EXPECT_LT(bounds_of({end_of("pyramid.toml", 3).drawables->back()}).max.y, 3.5);
    const Snapshot machines = end_of("machines.toml", 3);
    EXPECT_NEAR(bounds_named(machines, "crate").min.y, 1.08, 1e-3);
    EXPECT_LT(bounds_named(machines, "post").max.y, 0.2);
    EXPECT_GT(bounds_named(machines, "cart").min.x, 2);
    EXPECT_GT(bounds_of({end_of("flag.toml", 2).drawables->back()}).max.x, 1.4);
    EXPECT_NEAR(bounds_of({end_of("drape.toml", 1).drawables->back()}).max.y, 1.01, 0.01);
    EXPECT_LT(bounds_of({end_of("cape.toml", 2).drawables->back()}).max.z, 0.1);
}

}  // namespace
}  // namespace dewdrop::test
