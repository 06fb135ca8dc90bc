// Surfaces whose shading normals are not their faces'.
#include <numbers>

#include <dewdrop/compare.hpp>

#include "rig.hpp"

namespace dewdrop::test {
namespace {

/// Of radius 1, with twelve sides and smooth normals.
Mesh coarse_ball() {
    constexpr uint32_t kRings = 6, kSides = 12;
    Mesh mesh;
    for (uint32_t ring = 0; ring <= kRings; ++ring) {
        for (uint32_t side = 0; side < kSides; ++side) {
            const double down = std::numbers::pi * ring / kRings, around = 2 * std::numbers::pi * side / kSides;
            mesh.positions.emplace_back(std::sin(down) * std::sin(around), std::cos(down),
                                        std::sin(down) * std::cos(around));
            const uint32_t own = ring * kSides + side, next = ring * kSides + (side + 1) % kSides;
            if (ring < kRings - 1) mesh.indices.insert(mesh.indices.end(), {own, own + kSides, next + kSides});
            if (ring > 0 && ring < kRings) mesh.indices.insert(mesh.indices.end(), {own, next + kSides, next});
        }
    }
    mesh.normals = mesh.positions;
    return mesh;
}

TEST_P(EveryTracer, ACoarseBallIsLitAsItsNormalsSayRightUpToItsShadow) {
    const glm::vec3 to_light = glm::normalize(glm::vec3(1, 0.4f, 0.1f));
    Stage stage;
    stage.add(coarse_ball(), matte(1));
    stage.look({0, 0, 6}, {0, 0, 0}, 12);
    // Two lamps are chosen between by the tree of lights.
    const Light sun{.intensity = std::numbers::pi_v<float>, .direction = -to_light};
    const Light lamp{.type = LightType::point, .intensity = 1e6f * sun.intensity, .position = 1e3f * to_light};
    for (const std::vector<Light>& lights : {std::vector{sun}, std::vector{lamp, lamp}}) {
        stage.lights = lights;
        Frame frame = render(stage, {.width = 32, .height = 32, .samples = 1, .bounces = 1, .passes = {Pass::normal}});
        for (uint32_t index = 0; index < 32 * 32; ++index) {
            const float* normal = frame.passes[Pass::normal].at(index % 32, index / 32);
            const float expected = std::max(glm::dot(to_light, {normal[0], normal[1], normal[2]}), 0.0f);
            ASSERT_NEAR(*frame.radiance.at(index % 32, index / 32) / float(lights.size()), expected, 0.005) << index;
        }
    }

    stage.look({0, 0, 0}, {0, 1, 0.2}, 120);
    EXPECT_EQ(mean(stage, 4, 1), glm::dvec3(0)) << "no light gets inside";
}

/// A lamp lights a floor with a tilted normal map, and only the floor lights the ceiling that is in view.
TEST(PhotonMapper, LightOffATiltedNormalMapIsAsThePathTracerFindsIt) {
    for (const Material& base : {metal(0), metal(0.25f), matte(0.8f)}) {
        for (const std::vector<uint8_t>& texel : {std::vector<uint8_t>{171, 128, 247, 255}, {84, 128, 247, 255}}) {
            Material floor = base;
            floor.normal_texture.image = std::make_shared<Bitmap>(Bitmap{1, 1, texel});
            Material lamp = glowing(10);
            lamp.double_sided = false;
            Stage stage;
            stage.add(sheet(3), floor);
            stage.add(sheet(9), matte(0.8f), {{0, 1, 0}});
            stage.add(sheet(0.6), lamp, {{0, 0.5, 0}, {1, 0, 0, 0}, {1, -1, 1}});
            stage.look({0, 0.9, 0}, {0, 1, 0}, 45);
            stage.camera.ortho_height = 5;
            const auto image = [&](TraceMethod method, uint32_t samples) {
                return Tracer({.device = "cpu"})
                    .render(stage, {.width = 32, .height = 32, .method = method, .samples = samples, .photons = 40000})
                    .radiance;
            };
            const ImageDifference difference =
                compare_images(image(TraceMethod::photon, 16), image(TraceMethod::path, 256), {.block_size = 16});
            EXPECT_LT(difference.error, 0.08) << base.roughness << ' ' << int(texel[0]);
        }
    }
}

}  // namespace
}  // namespace dewdrop::test
