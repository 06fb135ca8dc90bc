// Colliders, masses and joints as a scene file gives them, and a program's access to them.

#include <fmt/core.h>

#include "sim/posed.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace dewdrop::test {
namespace {

using glm::dvec3;
using testing::HasSubstr;

class Mechanisms : public testing::Test {
protected:
    /// `objects` are inline tables, which get a floor at height 0 after them.
    Simulation start(const std::string& objects, const std::string& rest = "") const {
        return Simulation(load_scene(folder_.write(
            "scene.toml", "object = [" + objects + "{ shape = 'plane', size = 99, body = true }]\n" + rest)));
    }

    static dvec3 position_at(Simulation& simulation, const std::string& name, double time) {
        simulation.snapshot(time);
        return simulation.world().state(simulation.body(name)).placement.position;
    }

    /// An OBJ file with an object for each box, which is given by two corners.
    void write_boxes(const std::string& file, const std::vector<std::pair<dvec3, dvec3>>& boxes) const {
        const Mesh cube = make_mesh({});
        std::string text;
        for (size_t index = 0; index < boxes.size(); ++index) {
            text += fmt::format("o part_{}\n", index);
            for (const uint32_t corner : cube.indices) {
                const dvec3 point =
                    glm::mix(boxes[index].first, boxes[index].second, dvec3(cube.positions[corner]) + 0.5);
                text += fmt::format("v {} {} {}\n", point.x, point.y, point.z);
            }
            for (int first = -36; first < 0; first += 3)
                text += fmt::format("f {} {} {}\n", first, first + 1, first + 2);
        }
        folder_.write(file, text);
    }

private:
    ScratchFolder folder_;
};

TEST_F(Mechanisms, AFileOfConvexPartsMakesAHollowBody) {
    write_boxes("trough.obj", {{{-1, 0, -1}, {1, 0.1, 1}}, {{-1, 0, -1}, {-0.9, 1, 1}}, {{0.9, 0, -1}, {1, 1, 1}}});
    const std::string ball = "{ name = 'ball', shape = 'sphere', radius = 0.1, position = [0, 3, 0], body = true },";
    for (const auto& [object, height] :
         {std::pair("model = 'trough.obj', body = true", 1.1),
          std::pair("model = 'trough.obj', body = { collider = 'hulls' }", 0.2),
          std::pair("shape = 'box', scale = 2, body = { collider = 'trough.obj' }", 0.3)}) {
        Simulation simulation = start(ball + "{ " + object + " },");
        EXPECT_NEAR(position_at(simulation, "ball", 2).y, height, 1e-3) << object;
    }
    write_boxes("flat.obj", {{dvec3(0), dvec3(1)}, {dvec3(0), {1, 0, 1}}});
    EXPECT_THAT(error_from([&] { start("{ name = 'a', shape = 'box', body = { collider = 'flat.obj' } },"); }),
                HasSubstr("object \"a\": its collider: node \"part_1\": the convex hull is flat"));
    EXPECT_THAT(error_from([&] { start("{ shape = 'box', body = { collider = 'absent.obj' } },"); }),
                HasSubstr("absent.obj"));
}

TEST_F(Mechanisms, CylindersAreShapesAndColliders) {
    write_boxes("beam.obj", {{{-0.3, -0.4, -2}, {0.3, 0.4, 2}}});
    Simulation simulation = start(R"(
        { name = 'can', shape = 'cylinder', radius = 0.2, height = 0.5, scale = [2, 3, 2], position = [0, 1, 0], body = true },
        { name = 'log', model = 'beam.obj', position = [5, 1, 0], body = { collider = 'cylinder' } },)");
    EXPECT_NEAR(position_at(simulation, "can", 2).y, 0.75, 1e-3);
    EXPECT_NEAR(position_at(simulation, "log", 2).y, 0.5, 1e-3);
    EXPECT_NEAR(simulation.world().state(simulation.body("can")).mass, 1000 * glm::pi<double>() * 0.16 * 1.5, 0.01);
}

TEST_F(Mechanisms, APlaneLiftsAnObjectThatIsPutOnItsOrigin) {
    Simulation simulation = start("{ name = 'a', shape = 'box', position = [0, -0.2, 0], body = true },");
    EXPECT_NEAR(position_at(simulation, "a", 2).y, 0.5, 1e-3);
}

TEST_F(Mechanisms, MassesLocksAndTriggersReachTheWorld) {
    Simulation simulation = start(R"(
        { name = 'top', shape = 'box', scale = 2, position = [0, 9, 0], body = { mass = 1, center_of_mass = [1, 0, 0], inertia = [2, 4, 5], lock_position = 'y' } },
        { name = 'ball', shape = 'sphere', position = [9, 4, 0], body = { velocity = [0, 0, 3], lock_position = 'xz', lock_rotation = true } },
        { name = 'gate', shape = 'box', position = [9, 2, 0], body = { trigger = true } },)");
    const physics::BodyId top = simulation.body("top"), gate = simulation.body("gate");
    int crossings = 0;
    simulation.set_controller([&](physics::World& world, double time) {
        if (time == 0) world.add_torque(top, {0, 60 * 4 * glm::half_pi<float>(), 0});
        crossings += static_cast<int>(std::ranges::count(world.events(), gate, &physics::ContactEvent::first));
    });
    EXPECT_LT(glm::distance(position_at(simulation, "top", 2), dvec3(4, 9, 0)), 1e-3);
    EXPECT_LT(glm::distance(position_at(simulation, "ball", 2), dvec3(9, 0.5, 0)), 1e-3);
    EXPECT_EQ(crossings, 2);
}

TEST_F(Mechanisms, JointsTakeMetresAndDegrees) {
    Simulation simulation = start(
        "{ name = 'a', shape = 'box', position = [0, 5, 0], body = { mass = 2 }, grid = { count = [6, 1, 1], spacing = "
        "9 } },",
        R"(joint = [
        { name = 'cart', type = 'slider', object = 'a.0', axis = [0, 0, 1], motor = { speed = 0.5 } },
        { name = 'wheel', type = 'hinge', object = 'a.1', motor = { speed = 90 } },
        { name = 'arm', type = 'hinge', object = 'a.2', motor = { position = -45, speed = 60, max_force = 50 } },
        { name = 'seat', type = 'slider', object = 'a.3', limits = [-1, 1], spring = { stiffness = 98.1, damping = 25, rest = 0.5 } },
        { name = 'hook', object = 'a.4', break_force = 19 },
        { name = 'neck', object = 'a.5', anchor = [44, 5, 0], axis = [1, 0, 0], cone = 30, twist = [-5, 5] }])");
    EXPECT_NEAR(position_at(simulation, "a.5", 3).y, 4.5, 2e-3);
    const auto position_of = [&](const std::string& name) {
        return simulation.world().state(simulation.joint(name)).position;
    };
    EXPECT_NEAR(position_of("cart"), 1.5, 1e-3);
    EXPECT_NEAR(position_of("wheel"), glm::radians(270.0), 1e-3);
    EXPECT_NEAR(position_of("arm"), glm::radians(-45.0), 1e-3);
    EXPECT_NEAR(position_of("seat"), 0.3, 1e-3);
    EXPECT_FALSE(simulation.world().contains(simulation.joint("hook")));
    EXPECT_THAT(error_from([&] { simulation.joint("leg"); }), HasSubstr("no joint is named \"leg\""));
    EXPECT_THAT(error_from([&] { simulation.body("a"); }), HasSubstr("has copies"));
}

TEST_F(Mechanisms, AControllerGivesTheSameInAnyOrderOfTimes) {
    Simulation simulation = start("{ name = 'a', shape = 'box', position = [0, 5, 0], body = true },",
                                  "joint = [{ name = 'rail', type = 'slider', object = 'a', axis = [1, 0, 0] }]");
    simulation.snapshot(2);
    simulation.set_controller([rail = simulation.joint("rail")](physics::World& world, double time) {
        world.set_motor(rail, physics::JointMotor{time < 3 ? 1.0f : -2.0f});
    });
    const dvec3 first = position_at(simulation, "a", 7);
    EXPECT_NEAR(first.x, -5, 1e-3);
    EXPECT_NEAR(position_at(simulation, "a", 1).x, 1, 1e-3);
    EXPECT_EQ(position_at(simulation, "a", 7), first);
}

TEST_F(Mechanisms, MistakesNameTheirKey) {
    const auto joint_error = [&](const std::string& keys) {
        return error_from(
            [&] { start("{ name = 'a', shape = 'box', body = true },", "joint = [{ object = 'a', " + keys + " }]"); });
    };
    EXPECT_THAT(joint_error("type = 'fixed', motor = { speed = 1 }"),
                HasSubstr("scene.toml:2: joint.0.motor: a joint of type \"fixed\" cannot"));
    EXPECT_THAT(joint_error("type = 'hinge', motor = {}"), HasSubstr("needs a speed or a position"));
    EXPECT_THAT(joint_error("type = 'hinge', motor = { sped = 1 }"), HasSubstr("speed"));
    EXPECT_THAT(joint_error("type = 'slider', cone = 9"), HasSubstr("joint.0.cone"));
    EXPECT_THAT(joint_error("spring = { stiffness = 1, rest = 2 }"), HasSubstr("joint.0.spring.rest"));
    const auto body_error = [&](const std::string& keys) {
        return error_from([&] { start("{ shape = 'box', body = { " + keys + " } },"); });
    };
    EXPECT_THAT(body_error("lock_rotation = 'w'"), HasSubstr("letters of axes"));
    EXPECT_THAT(body_error("inertia = [1, 2]"), HasSubstr("[xx, yy, zz]"));
    EXPECT_THAT(body_error("inertia = [1, 1, 1, 2, 0, 0]"), HasSubstr("principal moments"));
    EXPECT_THAT(body_error("trigger = true, mass = 1"), HasSubstr("trigger cannot be"));
    EXPECT_THAT(
        error_from([&] {
            start("{ shape = 'box', body = true, grid = { count = [12, 12, 12], spacing = 0.02 } },").snapshot(1);
        }),
        HasSubstr("bodies overlap at"));
}

TEST_F(Mechanisms, ScannedObjectsLandAndSleep) {
    SKIP_WITHOUT_SHARED_DATA();
    const std::string scans = shared_path("data/scans").string();
    std::string objects;
    const auto add = [&](const std::string& name, int index, const std::string& keys) {
        objects += fmt::format("{{ name = '{}', position = [{}, 0.3, 0], rotation = [{}, 10, {}], {} }},", name, index,
                               37 * index, 71 * index, keys);
    };
    std::vector<std::string> names;
    for (int index = 0; index < 24; ++index) {
        const std::string folder = scans + (index % 4 == 1 ? "/scissors" : index % 4 == 2 ? "/magnifier" : "/wagon");
        add(names.emplace_back(fmt::format("scan_{}", index)), index,
            index % 4 == 0
                ? fmt::format("model = '{}/gelatin.ply', body = true", scans)
                : fmt::format("model = '{0}/model.obj', body = {{ collider = '{0}/coacd_merged.obj' }}", folder));
    }
    Simulation simulation = start(objects);
    simulation.snapshot(5);
    for (const std::string& name : names) EXPECT_TRUE(simulation.world().state(simulation.body(name)).asleep) << name;
    EXPECT_THAT(simulation.world().overlaps(physics::Shape::box({99, 1, 99}), {{0, -0.501, 0}}), testing::IsEmpty());
    for (const std::string& name : names) EXPECT_NEAR(position_at(simulation, name, 5).y, 0.07, 0.1) << name;
}

}  // namespace
}  // namespace dewdrop::test
