#include <dewdrop/image.hpp>

#include "cli/command_line.hpp"

namespace dewdrop::test {
namespace {

class CameraCommand : public CommandLine {
protected:
    CameraCommand() {
        folder.write("rig.toml", R"([[camera]]
name = "front"
position = [0, 0, 4]

[[camera]]
name = "rider"
attach = { object = "crate" }
position = [3, 0, 0]
path = [{ time = 0, rotation = [0, 60, 0] }, { time = 2, rotation = [0, 120, 0] }]
intrinsics = [40, 41, 19, 14.5]
distortion = [-0.2, 0.05, 0.001, 0.002, 0.01]
resolution = [40, 30]

[[object]]
name = "crate"
shape = "box"
position = [0, 7, 0]
)");
    }

    std::string error_with(const std::string& arguments) const {
        const Outcome outcome = run("render rig.toml -o a.png --device cpu --mode path --spp 1 " + arguments);
        EXPECT_EQ(outcome.status, 1) << arguments;
        return outcome.err;
    }
};

TEST_F(CameraCommand, DrawsANamedCameraAtItsOwnResolutionAndReportsItsCalibration) {
    const Outcome outcome = run("render rig.toml --camera rider --time 1 --mode path --spp 1 --passes depth -o a.png");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const Image depth = load_image(folder / "a.depth.exr");
    EXPECT_EQ(depth.width, 40);
    EXPECT_NEAR(*depth.at(20, 15), 2.5, 1e-5);
    const nlohmann::json camera = read_json("a.json")["camera"];
    EXPECT_EQ(camera["position"], nlohmann::json({3, 7, 0}));
    EXPECT_EQ(camera["opencv"]["intrinsics"], nlohmann::json({40, 41, 19, 14.5}));
    EXPECT_EQ(camera["opencv"]["distortion"], nlohmann::json({-0.2, 0.05, 0.001, 0.002, 0.01, 0, 0, 0}));
}

TEST_F(CameraCommand, SaysWhatIsWrongWithACamera) {
    const std::pair<std::string, std::string> cases[] = {
        {"--camera top", R"(rig.toml: no camera is named "top"; the scene has "front", "rider")"},
        {"--set camera.rider.intrinsics.0=0", "camera.1.intrinsics: the focal lengths are 0 and 41"},
        {"--camera rider --set camera.rider.distortion.0=-2", "rig.toml: the camera's distortion cannot be inverted"},
        {"--set camera.rider.projection=fisheye", "expected a fisheye's [k1, k2, k3, k4]"},
        {"--set camera.rider.projection=equirectangular", "only a perspective or a fisheye"},
        {"--set camera.rider.name=front", "also named \"front\""},
        {"--set camera.2.fov=30", "needs a name"},
        {"--set camera.front.fov=200", "camera.0.fov"},
        {"--set camera.front.near=2 --set camera.front.far=1", "beyond `near`"},
        {"--set camera.rider.attach.joint=wrist", R"(camera "rider": "crate" has no joint "wrist")"},
    };
    for (const auto& [arguments, message] : cases) EXPECT_THAT(error_with(arguments), HasSubstr(message));
}

}  // namespace
}  // namespace dewdrop::test
