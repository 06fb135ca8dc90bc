// Tone maps, white balance and the sun's disc in real time, against the CPU's.
#include <dewdrop/develop.hpp>
#include <dewdrop/simulation.hpp>
#include <dewdrop/tracer.hpp>

#include "core/color.hpp"
#include "set.hpp"

namespace dewdrop::test {
namespace {

using Display = Set;

TEST_F(Display, EachToneMapGivesTheBytesOfTheCpuAndAPrecisePicture) {
    snapshot.environment.color = {2.5f, 0.6f, 0.04f};
    for (const ToneMap map : {ToneMap::neutral, ToneMap::agx, ToneMap::aces, ToneMap::none}) {
        options.display = {.tone_map = map, .white_balance = 4000, .tint = 0.2f, .precise = true};
        const Frame drawn = frame();
        const Bitmap expected = develop(drawn.radiance, options.display);
        for (int channel = 0; channel < 3; ++channel) {
            EXPECT_NEAR(drawn.picture.rgba[channel], expected.rgba[channel], 1);
            EXPECT_NEAR(255 * linear_to_srgb(drawn.precise_picture.values.at(channel)), expected.rgba[channel], 0.51);
        }
    }
}

TEST_F(Display, TheSunsDiscHoldsItsLightInEachModeAndLightsNothingTwice) {
    Scene scene{.camera = {.position = glm::dvec3(0), .target = glm::dvec3(0, 1, 0), .fov = 1},
                .sky = 1,
                .lights = {{.intensity = 3}}};
    snapshot = Simulation(scene).snapshot();
    options.samples = 8;
    const TraceOptions trace{.width = options.width, .height = options.height, .samples = 8};
    const double steradians_per_pixel = std::pow(glm::radians(1.0) / options.height, 2);
    EXPECT_NEAR(sum_of(radiance()) * steradians_per_pixel, 3, 0.03);
    EXPECT_NEAR(sum_of(Tracer({.device = "cpu"}).render(snapshot, trace).radiance) * steradians_per_pixel, 3, 0.03);

    add(floor_of(10), matte(), {{0, -1, 0}});
    look({0, 0, 0}, {0, -1, 0});
    const Image lit = Tracer({.device = "cpu"}).render(snapshot, trace).radiance;
    snapshot.environment.sun_disc.reset();
    EXPECT_TRUE(Tracer({.device = "cpu"}).render(snapshot, trace).radiance.values == lit.values);
}

}  // namespace
}  // namespace dewdrop::test
