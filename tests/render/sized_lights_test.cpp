// Rectangles, discs, balls and suns with an angle, in every renderer, against closed forms.
#include <numbers>

#include <dewdrop/tracer.hpp>

#include "set.hpp"
#include "support/errors.hpp"
#include "support/shared_device.hpp"

namespace dewdrop::test {
namespace {

constexpr double kHalfTurn = std::numbers::pi;

class SizedLights : public Set, public testing::WithParamInterface<std::string> {
protected:
    SizedLights() { options = {.width = 32, .height = 32, .shadow_size = 1024, .read_radiance = true, .bounces = 1}; }

    Image draw() {
        if (GetParam() == "realtime") return radiance();
        if (!tracer_)
            tracer_.emplace(GetParam() == "vulkan" ? TracerOptions{.shared_device = shared_device()}
                                                   : TracerOptions{"cpu"});
        return tracer_
            ->render(snapshot, {.width = options.width, .height = options.height, .samples = 64, .bounces = 1})
            .radiance;
    }

    double mean() { return sum_of(draw()) / (options.width * options.height); }

private:
    std::optional<Tracer> tracer_;
};

INSTANTIATE_TEST_SUITE_P(In, SizedLights, testing::Values("realtime", "cpu", "vulkan"),
                         [](const auto& mode) { return mode.param; });

TEST_P(SizedLights, LightAFloorAsTheirFormFactorsSayAndAreNotSeen) {
    add(floor_of(20), matte(glm::vec3(1)));
    look({0, 5, 0.01}, {0, 0, 0}, 0.5);
    // Of a rectangle with one corner over the point, in sides over height.
    const auto corner = [](double x, double y) {
        const auto half = [](double a, double b) { return a / std::hypot(1, a) * std::atan(b / std::hypot(1, a)); };
        return (half(x, y) + half(y, x)) / (2 * kHalfTurn);
    };
    const std::pair<Light, double> cases[] = {
        {{.type = LightType::disc, .position = {0, 1, 0}, .radius = 0.5}, 0.2},
        {{.type = LightType::rectangle, .position = {1, 1, 0.25}, .size = {2, 0.5}}, corner(2, 0.5)},
        {{.type = LightType::rectangle, .position = {1, 1, 0.25}, .size = {0.5, 2}, .up = {1, 0, 0}}, corner(2, 0.5)},
        {{.type = LightType::disc, .position = {0, 1, 0}, .direction = {0, 1, 0}, .radius = 0.5}, 0},
        {{.type = LightType::point, .position = {0, 2, 0}, .radius = 1}, 0.25 / kHalfTurn},
        {{.type = LightType::spot, .position = {0, 2, 0}, .radius = 0.3f}, 0.25 / kHalfTurn},
        {{.angle = 40}, 1 / kHalfTurn}};
    for (const auto& [light, expected] : cases) {
        snapshot.lights = {light};
        EXPECT_NEAR(mean(), expected, 0.02 * expected) << int(light.type);
    }
}

TEST_P(SizedLights, ShowInAMirrorWithTheirRadiance) {
    add(floor_of(20), {.color = glm::vec4(1), .metallic = 1, .roughness = 0});
    look({0, 5, 0.01}, {0, 0, 0}, 0.5);
    const std::pair<Light, double> cases[] = {
        {{.type = LightType::rectangle, .intensity = 3, .position = {0, 2, 0}}, 3},
        {{.type = LightType::point, .position = {0, 4, 0}, .radius = 1}, 1 / kHalfTurn},
        {{.angle = 30}, 1 / (kHalfTurn * std::pow(std::sin(glm::radians(15.0)), 2))}};
    for (const auto& [light, expected] : cases) {
        snapshot.lights = {light};
        EXPECT_NEAR(mean(), expected, 0.06 * expected) << int(light.type);
    }
}

TEST_P(SizedLights, CastAPenumbraThatWidensWithTheCastersHeight) {
    look({0, 0.4, 0.001}, {0, 0, 0});
    snapshot.camera.ortho_height = 0.8;
    // Each fills 20 degrees, as seen from the floor.
    const float tangent = std::tan(glm::radians(10.0f));
    for (const Light& light :
         {Light{.angle = 20}, {.type = LightType::point, .position = {0, 10, 0}, .radius = 10 * tangent}}) {
        for (const double height : {0.6, 1.5}) {
            clear();
            add(floor_of(8), matte(glm::vec3(1)));
            add(box({4, 0.002, 8}), matte(glm::vec3(0)), {{-2, height, 0}});
            snapshot.lights = {light};
            const Image image = draw();
            // Half a disc's light is moved across the edge by 4 / (3 pi) of its radius on average.
            double in_shade = 0;
            for_each_pixel(image, [&](uint32_t x, uint32_t y) { in_shade += x < 16 ? *image.at(x, y) : 0; });
            const double metres = in_shade / 32 / *image.at(31, 16) * 0.8 / 32;
            const double radius = height * tangent * (light.radius > 0 ? 10 / (10 - height) : 1);
            EXPECT_NEAR(metres, 2 * radius / (3 * kHalfTurn), 0.03 * radius) << int(light.type) << " " << height;
        }
    }
}

TEST_P(SizedLights, AreRefusedWithASizeBelowZero) {
    snapshot.lights = {{.type = LightType::point, .radius = -1}};
    EXPECT_THAT(error_from([&] { draw(); }), testing::HasSubstr("light 0 needs a radius"));
}

}  // namespace
}  // namespace dewdrop::test
