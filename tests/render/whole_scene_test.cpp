#include <dewdrop/eyes.hpp>
#include <dewdrop/simulation.hpp>
#include <dewdrop/terrain.hpp>
#include <dewdrop/tracer.hpp>

#include "set.hpp"
#include "support/files.hpp"

namespace dewdrop::test {
namespace {

constexpr const char* kEveryKind = R"(
camera = { position = [0, 7, 7], target = [0, 1, 0], eye_distance = 0.6 }
light = [{ direction = [0.3, -1, 0.6] }]
terrain = { noise = true, samples = 33, size = 40, height = [-0.5, 0], material = { specular = 0 } }
object = [
    { name = "static", shape = "sphere", position = [-4, 1.5, 0] },
    { name = "skinned", shape = "walker", clip = "Run", position = [-2, 0.3, 0], scale = 1.6 },
    { name = "body", shape = "box", position = [0, 3, 0], body = { angular_velocity = [90, 50, 0] } },
]
cloth = [{ name = "cloth", size = 1.4, resolution = 10, position = [2, 2, 0], on_terrain = true, pins = ["top", "bottom"] }]
crowd = [{ name = "crowd", shape = "walker", count = 4, area = [1.5, 2], position = [4.2, 0, 0], scale = 1.3 }]
)";

using WholeScene = Set;

TEST_F(WholeScene, EachEyeSeesEveryKindOfGeometryAndItsShadowAsTheTracerDoes) {
    const ScratchFolder folder;
    snapshot = Simulation(load_scene(folder.write("all.toml", kEveryKind))).snapshot(0.5, 2);
    options = {.width = 240,
               .height = 120,
               .samples = 1,
               .detail_error = 0,
               .passes = {Pass::depth, Pass::id, Pass::shadow},
               .global_illumination = false};
    Tracer tracer({"cpu"});
    for (const Stereo eye : {Stereo::left_eye, Stereo::right_eye}) {
        options.stereo = eye;
        snapshot.camera.convergence = 1e9;  // The tracer's camera cannot be sheared.
        const Frame drawn = frame();
        Snapshot from_eye = snapshot;
        from_eye.camera = eye_views(snapshot.camera, {options.width, options.height}, eye).at(0).camera;
        const Frame traced = tracer.render(from_eye, {.width = options.width,
                                                      .height = options.height,
                                                      .samples = 4,
                                                      .bounces = 1,
                                                      .passes = {Pass::depth, Pass::id}});

        struct Tally {
            int pixels = 0;
            int agreeing = 0;
        };
        std::map<float, Tally> by_id;
        std::array<Tally, 5> shadows;  // On the ground, in a strip for each object.
        for_each_pixel(traced.radiance, [&](uint32_t x, uint32_t y) {
            const auto value = [&](const Frame& frame, Pass pass) { return *frame.passes.at(pass).at(x, y); };
            const float id = value(traced, Pass::id), depth = value(traced, Pass::depth);
            if (id == 0) return;
            ++by_id[id].pixels;
            by_id[id].agreeing +=
                value(drawn, Pass::id) == id && std::abs(value(drawn, Pass::depth) - depth) < 1e-3 * depth;
            if (id != float(snapshot.terrain->object_id) || *traced.radiance.at(x, y) > 0) return;
            const double across = from_eye.camera.position.x + ray_through(x, y).x * depth;
            Tally& strip = shadows.at(std::clamp(int((across + 4.6) / 2), 0, 4));
            ++strip.pixels;
            strip.agreeing += value(drawn, Pass::shadow) < 0.5;
        });
        EXPECT_EQ(by_id.size(), 6);
        for (const auto& [id, tally] : by_id) {
            EXPECT_GT(tally.pixels, 50) << id;
            EXPECT_GT(tally.agreeing, 0.98 * tally.pixels) << id;
        }
        for (const Tally& strip : shadows) {
            EXPECT_GT(strip.pixels, 15);
            EXPECT_GT(strip.agreeing, 0.85 * strip.pixels);
        }
    }
}

}  // namespace
}  // namespace dewdrop::test
