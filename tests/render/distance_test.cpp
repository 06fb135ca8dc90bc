// What must survive being seen from afar.
#include "set.hpp"

namespace dewdrop::test {
namespace {

using FromAfar = Set;

TEST_F(FromAfar, AMaskedFenceCoversItsShare) {
    constexpr uint32_t kSide = 256;
    Bitmap wire{kSide, kSide, std::vector<uint8_t>(size_t{4} * kSide * kSide, 255)};
    for (uint32_t texel = 0; texel < kSide * kSide; ++texel) wire.rgba[4 * texel + 3] = texel % 16 < 4 ? 255 : 0;
    Material fence = unlit(glm::vec3(1));
    fence.alpha_mode = AlphaMode::mask;
    fence.color_texture.image = std::make_shared<const Bitmap>(wire);
    Mesh panel = card(2, 2);
    panel.uvs[0].clear();
    for (const glm::vec3& corner : panel.positions) panel.uvs[0].emplace_back(corner / 2.0f);
    add(panel, fence);
    look({0, 0, 3}, {0, 0, 0});
    snapshot.camera.ortho_height = 2;
    options.samples = 8;
    for (const uint32_t side : {8, 16, 50}) {
        options.width = options.height = side;
        EXPECT_NEAR(sum_of(radiance()) / (side * side), 0.25, 0.04) << side;
    }
}

TEST_F(FromAfar, AShellDoesNotShowThroughTheOneAroundIt) {
    const auto shell = [](float radius, int segments) {
        Mesh mesh = lumpy_ball(segments);
        for (glm::vec3& position : mesh.positions) position = radius * glm::normalize(position);
        return mesh;
    };
    add(shell(1, 60), unlit({1, 0, 0}));
    add(shell(1.006f, 71), unlit({0, 1, 0}));
    look({0, 0, 4}, {0, 0, 0});
    const Image image = radiance();
    EXPECT_LT(sum_of(image, 0), 0.005 * sum_of(image, 1));
}

TEST_F(FromAfar, ThePartsInsideManyCopiesDoNotPokeOut) {
    Mesh core = lumpy_ball(17), skin = lumpy_ball(30);
    for (glm::vec3& position : core.positions) position = 0.9f * glm::normalize(position) * glm::vec3(0.1f, 1, 0.1f);
    for (glm::vec3& position : skin.positions) position = glm::normalize(position);
    std::vector<glm::dmat4x3> places;
    places.reserve(400);
    for (int copy = 0; copy < 400; ++copy)
        places.emplace_back(
            Transform{{copy % 20 * 3 - 28.5, copy / 20 * 3 - 28.5, 0}}.matrix());  // NOLINT(bugprone-integer-division)
    add({std::make_shared<const Mesh>(core), std::make_shared<const Material>(unlit({1, 0, 0})), {}, places});
    add({std::make_shared<const Mesh>(skin), std::make_shared<const Material>(unlit({0, 1, 0})), {}, places});
    look({0, 0, 80}, {0, 0, 0});
    options.samples = 4;
    const Image image = radiance();
    EXPECT_LT(sum_of(image, 0), 0.002 * sum_of(image, 1));
}

}  // namespace
}  // namespace dewdrop::test
