#include <cstdlib>
#include <numbers>
#include <random>

#include <fmt/format.h>

#include <dewdrop/scene.hpp>

#include "scene/animation/clips.hpp"
#include "scene/stage/rest_drawables.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/vectors.hpp"

namespace dewdrop {
namespace {

/// A planar arm with links of 1 and 0.5 m, on a lift, with a finger that slides 0.1 m for each radian of the elbow.
constexpr std::string_view kArm = R"(<?xml version="1.0"?>
<robot name="arm" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <material name="red"><color rgba="1 0 0 0.5"/></material>
  <link name="tip"/>
  <link name="finger"/>
  <link name="base"><visual><geometry><cylinder radius="0.1" length="0.6"/></geometry><material name="red"/></visual></link>
  <link name="mast"/>
  <link name="upper"/>
  <link name="lower"><visual><geometry><box size="0.1 0.1 0.1"/></geometry></visual></link>
  <joint name="end" type="fixed"><parent link="lower"/><child link="tip"/><origin xyz="0.5 0 0"/></joint>
  <joint name="lift" type="prismatic"><parent link="base"/><child link="mast"/><axis xyz="0 0 2"/>
    <limit lower="0" upper="1"/></joint>
  <joint name="shoulder" type="continuous"><parent link="mast"/><child link="upper"/><axis xyz="0 0 1"/></joint>
  <joint name="elbow" type="revolute"><parent link="upper"/><child link="lower"/><origin xyz="+1 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-1.5707963" upper="1.5707963"/></joint>
  <joint name="grip" type="prismatic"><parent link="base"/><child link="finger"/>
    <mimic joint="elbow" multiplier="0.1" offset="0.02"/></joint>
  <gazebo reference="base"><material>Gazebo/Red</material></gazebo>
</robot>)";

constexpr std::string_view kTriangleStl =
    "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 3\nendloop\nendfacet\nendsolid\n";

/// In URDF's axes.
glm::dvec3 place_of_link(const Model& model, std::string_view name, double time = -1) {
    ModelPose pose = rest_pose(model);
    if (time >= 0) apply_clip(model.clips.at(0), time, pose);
    const auto node = std::ranges::find(model.nodes, name, &Node::name) - model.nodes.begin();
    const glm::dvec3 place = node_matrices(model, pose).at(node)[3];
    return {place.x, -place.z, place.y};
}

glm::dvec3 tip_by_formula(double lift, double shoulder, double elbow) {
    const double first = glm::radians(shoulder), second = glm::radians(shoulder + elbow);
    return {std::cos(first) + 0.5 * std::cos(second), std::sin(first) + 0.5 * std::sin(second), lift};
}

std::string one_link(std::string_view visual) {
    return fmt::format("<robot name='r'>\n<link name='a'>\n<visual>{}</visual></link></robot>", visual);
}

class Urdf : public testing::Test {
protected:
    Model load(std::string_view text, const std::string& name = "robot.urdf") {
        return load_model(folder_.write(name, text), warnings_.handler());
    }
    Model played(std::string_view csv, AngleUnit unit = AngleUnit::degrees) {
        return with_trajectory(load(kArm), folder_.write("move.csv", csv), unit, warnings_.handler());
    }

    test::ScratchFolder folder_;
    test::Warnings warnings_;
};

TEST_F(Urdf, JointsFollowTheFormulaAlsoAfterConverting) {
    const Model arm = with_joints(load(kArm), {{"elbow", 20}});
    std::vector<Model> models{arm};
    for (const char* name : {"arm.dew", "arm.glb"}) {
        save_model(folder_ / name, arm);
        models.push_back(load_model(folder_ / name));
    }
    std::mt19937 random(1);
    std::uniform_real_distribution<double> share(0, 1);
    for (const Model& model : models) {
        for (int turn = 0; turn < 20; ++turn) {
            const double lift = share(random), shoulder = 720 * share(random), elbow = 180 * share(random) - 90;
            const Model posed = with_joints(model, {{"lift", lift}, {"shoulder", shoulder}, {"elbow", elbow}});
            EXPECT_TRUE(test::is_near(place_of_link(posed, "tip"), tip_by_formula(lift, shoulder, elbow), 1e-6));
            EXPECT_TRUE(test::is_near(place_of_link(posed, "finger"), {0.1 * glm::radians(elbow) + 0.02, 0, 0}, 1e-6));
        }
    }
    EXPECT_EQ(warnings_.text, "");
}

TEST_F(Urdf, RollComesBeforePitchAndYaw) {
    const Model model = load(R"(<robot name="r"><link name="a"/><link name="b"/>
        <link name="c"><visual><geometry><sphere radius="1"/></geometry></visual></link>
        <joint name="j" type="fixed"><parent link="a"/><child link="b"/><origin rpy="0.3 0.5 0.7"/></joint>
        <joint name="k" type="fixed"><parent link="b"/><child link="c"/><origin xyz="0 1 0"/></joint></robot>)");
    using std::cos, std::sin;
    EXPECT_TRUE(test::is_near(place_of_link(model, "c"),
                              {cos(0.7) * sin(0.5) * sin(0.3) - sin(0.7) * cos(0.3),
                               sin(0.7) * sin(0.5) * sin(0.3) + cos(0.7) * cos(0.3), cos(0.5) * sin(0.3)}));
}

TEST_F(Urdf, LimitsStopAJointAndWrongNamesAreRefused) {
    const Model arm = load(kArm);
    EXPECT_TRUE(
        test::is_near(place_of_link(with_joints(arm, {{"elbow", 120}}, warnings_.handler()), "tip"), {1, 0.5, 0}));
    EXPECT_THAT(warnings_.text, testing::HasSubstr("-90 to 90 degrees"));
    for (const auto& [joint, message] :
         {std::pair("knee", R"("lift", "shoulder", "elbow")"), {"end", "is fixed"}, {"grip", "mimics \"elbow\""}})
        EXPECT_THAT(test::error_from([&, name = joint] {
                        with_joints(arm, {{name, 1}});
                    }),
                    testing::HasSubstr(message));
}

TEST_F(Urdf, ACylinderStandsUpInItsMaterial) {
    const auto base = drawables_at_rest(load(kArm)).at(0);
    EXPECT_TRUE(test::is_near(bounds_of({base}).size(), {0.2, 0.6, 0.2}));
    EXPECT_TRUE(test::is_near(base->material->color, {1, 0, 0}));
    EXPECT_EQ(base->material->alpha_mode, AlphaMode::blend);
}

TEST_F(Urdf, MeshesAreScaledAndFoundInPackages) {
    folder_.write("checkout/meshes/part.stl", kTriangleStl);
    folder_.write("checkout/package.xml", "<package><name>own</name></package>");
    folder_.write("sibling/meshes/part.stl", kTriangleStl);
    folder_.write("workspace/src/far/only_here/part.stl", kTriangleStl);
    setenv("ROS_PACKAGE_PATH", (folder_ / "workspace").c_str(), 1);
    for (const char* file : {"package://own/meshes/part.stl", "package://sibling/meshes/part.stl",
                             "package://far/only_here/part.stl", "../meshes/part.stl", "meshes\\part.stl"}) {
        const Model model =
            load(one_link(fmt::format("<geometry><mesh filename='{}' scale='2 1 0.5'/></geometry>", file)),
                 "checkout/urdf/robot.urdf");
        const Bounds bounds = bounds_of(drawables_at_rest(model));
        EXPECT_TRUE(test::is_near(bounds.max, {2, 1.5, 0})) << file;
        EXPECT_TRUE(test::is_near(bounds.min, {0, 0, -2})) << file;
    }
    unsetenv("ROS_PACKAGE_PATH");
}

TEST_F(Urdf, ColladaKeepsItsUnitButNotItsUpAxis) {
    for (const char* axis : {"X_UP", "Y_UP", "Z_UP"}) {
        folder_.write("part.dae",
                      fmt::format(R"(<COLLADA version="1.4.1"><asset><unit meter="0.1"/><up_axis>{}</up_axis></asset>
            <library_geometries><geometry id="g"><mesh><source id="p"><float_array id="a" count="9">0 0 0 1 0 0 0 2 3</float_array>
            <technique_common><accessor source="#a" count="3" stride="3"><param name="X" type="float"/>
            <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
            <vertices id="v"><input semantic="POSITION" source="#p"/></vertices><triangles count="1">
            <input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
            <library_visual_scenes><visual_scene id="s"><node><instance_geometry url="#g"/></node></visual_scene>
            </library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)",
                                  axis));
        const Bounds bounds =
            bounds_of(drawables_at_rest(load(one_link("<geometry><mesh filename='part.dae'/></geometry>"))));
        EXPECT_TRUE(test::is_near(bounds.max, {0.1, 0.3, 0})) << axis;
        EXPECT_TRUE(test::is_near(bounds.min, {0, 0, -0.2})) << axis;
    }
}

TEST_F(Urdf, MistakesNameTheirLineAndCause) {
    const auto joined = [](std::string_view joints) {
        return fmt::format("<robot><link name='a'/><link name='b'/>\n{}</robot>", joints);
    };
    const std::string ab = "<joint name='j' type='continuous'><parent link='a'/><child link='b'/>";
    const std::pair<std::string, std::string> cases[] = {
        {"<robot>\n<link name='a'>", "line 2: it is not valid XML"},
        {"<sdf/>", "not a URDF"},
        {"<robot>\n\n<xacro:include filename='x'/></robot>", "line 3: <xacro:include>: it is a xacro template"},
        {one_link("<geometry><sphere radius='${r}'/></geometry>"), "xacro"},
        {one_link("<geometry><box size='1,5 1 1'/></geometry>"), "line 3: <box>: \"size\" is \"1,5 1 1\""},
        {one_link("<geometry><mesh filename='package://gone/a.stl'/></geometry>"), "ROS_PACKAGE_PATH"},
        {one_link("<geometry><mesh filename='robot.urdf'/></geometry>"), "another URDF"},
        {joined(""), "neither \"b\" nor \"a\""},
        {joined("<joint name='j'><parent link='a'/><child link='c'/></joint>"),
         "line 2: <child>: there is no link \"c\""},
        {joined("<joint name='j'><parent link='b'/><child link='b'/></joint>"), "loop"},
        {joined(ab + "<axis xyz='0 0 0'/></joint>"), "no length"},
        {joined(ab + "</joint>"), "none of its links"}};
    for (const auto& [text, message] : cases)
        EXPECT_THAT(test::error_from([&, own = text] { load(own); }), testing::HasSubstr(message));
    EXPECT_THAT(test::error_from([&] { load(kArm, "arm.urdf.xacro"); }), testing::HasSubstr("expand it first"));
    std::string circle(kArm);
    circle.replace(circle.find("joint=\"elbow\""), 13, "joint=\"grip\"");
    EXPECT_THAT(test::error_from([&] { load(circle); }), testing::HasSubstr("circle"));
}

TEST_F(Urdf, TrajectoriesPlayTheSameHoweverTheyWereSaved) {
    for (const char* csv : {"time,shoulder,elbow,lift\n0,0,0,0\n2,540,60,0.5\n",
                            "\xEF\xBB\xBFTime (s);\"shoulder\";elbow;lift;\r\n0;0;0;0;\r\n2;540;60;0,5;\r\n;;;;\r\n",
                            "# made by a script\n# t lift shoulder elbow\n0.0e+00 0 0 0\n2.0e+00  5e-1 +540 60",
                            (",timestamp,lift,shoulder,elbow,end\n0,1700000000,0,0,0,0\n1,1700000001,,270,,0\n"
                             "2,1700000002,0.5,540,60,0\n"),
                            "time\tshoulder [rad]\telbow (deg)\tlift\r0\t0\t0\t0\r\r2\t9.42477796\t60\t0.5\r"}) {
        const Model model = played(csv);
        EXPECT_EQ(model.clips.at(0).duration, 2) << csv;
        for (const double share : {0.1, 0.45, 1.0}) {
            EXPECT_TRUE(test::is_near(place_of_link(model, "tip", 2 * share),
                                      tip_by_formula(0.5 * share, 540 * share, 60 * share)))
                << csv;
            EXPECT_NEAR(place_of_link(model, "finger", 2 * share).x, 0.1 * glm::radians(60 * share) + 0.02, 1e-6);
        }
    }
    EXPECT_TRUE(test::is_near(place_of_link(played("time,elbow\n0,1", AngleUnit::radians), "tip", 0),
                              tip_by_formula(0, 0, glm::degrees(1.0))));
    EXPECT_EQ(warnings_.text, "");
    played("time,elbow,speed\n0,1,3");
    EXPECT_THAT(warnings_.text, testing::AllOf(testing::HasSubstr("radians"), testing::HasSubstr("\"speed\"")));
}

TEST_F(Urdf, ABadTrajectoryNamesItsLine) {
    for (const auto& [csv, message] : {std::pair("0,1\n1,2", "must name the columns"),
                                       {"elbow\n1", "\"time\""},
                                       {"time,knee\n0,1", "\"elbow\""},
                                       {"time,elbow\n", "no values"},
                                       {"time,elbow\n0,10\n0,20", "move.csv: line 3: its time"},
                                       {"time,elbow\n0,nan", "line 2: \"elbow\" is \"nan\""},
                                       {"time,elbow\n0,1,5", "line 2: it has 3 values"},
                                       {"time,shoulder\n0,0\n1,1e20", "quarter turns"}})
        EXPECT_THAT(test::error_from([&, text = csv] { played(text); }), testing::HasSubstr(message));
}

TEST_F(Urdf, ASceneSetsJointsAndHidesLinks) {
    const auto path = folder_.write("arm.urdf", kArm);
    const Scene scene = load_scene(path, {{"object.joints.elbow=-60", "object.hide=upper", "object.class=robot"}});
    const Object& arm = scene.objects.at(0);
    EXPECT_TRUE(test::is_near(place_of_link(*arm.model, "tip"), tip_by_formula(0, 0, -60)));
    EXPECT_EQ(drawables_at_rest(*arm.model).size(), 1);
    EXPECT_EQ(arm.class_name, "robot");
    EXPECT_THAT(test::error_from([&] { load_scene(path, {{"object.hide=['hand']"}}); }),
                testing::HasSubstr("\"finger\""));
}

}  // namespace
}  // namespace dewdrop
