#include "trace/bake.hpp"

#include <map>

#include "stage.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace dewdrop::test {
namespace {

/// Separate squares that face +Y, so that every inner vertex is split four ways.
Mesh tiled_floor(int tiles, float side) {
    Mesh mesh;
    for (int i = 0; i < tiles * tiles; ++i) {
        const auto first = static_cast<uint32_t>(mesh.positions.size());
        for (const glm::ivec2 corner : {glm::ivec2(0, 0), {0, 1}, {1, 1}, {1, 0}}) {
            const glm::vec2 place = (glm::vec2(glm::ivec2(i % tiles, i / tiles) + corner) / float(tiles) - 0.5f) * side;
            mesh.positions.emplace_back(place.x, 0, place.y);
        }
        mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
    }
    return mesh;
}

TEST(BakeAccess, AFloorUnderABallMatchesTheClosedFormWithoutSeams) {
    Stage stage;
    stage.add(tiled_floor(8, 6), {});
    stage.add(ball(1), {}, {{0, 1.5, 0}});
    const std::vector<float> access = trace::bake_drawables(stage.list, {.rays = 1024, .distance = 100})[0];
    std::map<std::pair<float, float>, float> by_place;
    for (size_t i = 0; i < access.size(); ++i) {
        const glm::vec3 position = stage.list[0]->mesh->positions[i];
        const double expected = 1 - 1.5 / std::pow(glm::distance(position, {0, 1.5f, 0}), 3);
        EXPECT_NEAR(access[i], expected, 0.02 * expected);
        EXPECT_EQ(by_place.try_emplace({position.x, position.z}, access[i]).first->second, access[i]);
    }
}

TEST(BakeAccess, OnlyWhatIsWithinTheDistanceOccludes) {
    Stage stage;
    stage.add(sheet(1), {});
    stage.add(sheet(100), {}, {{0, 1, 0}});
    for (const double distance : {0.9, 1.5, 2.0}) {
        const double expected = std::min(1 / (distance * distance), 1.0);
        EXPECT_NEAR(trace::bake_drawables(stage.list, {.distance = distance})[0][0], expected, 0.02 * expected);
    }
}

TEST(BakeAccess, ConvexShapesAreOpenAndAWallsFootIsHalfClosed) {
    for (const Mesh& mesh : {ball(1), block({1, 2, 3})}) {
        Stage alone;
        alone.add(mesh, {}, {{1e5, 0, 0}, glm::dquat(glm::dvec3(1, 2, 3)), {-1, 1, 2}});
        EXPECT_GT(std::ranges::min(trace::bake_drawables(alone.list, {.rays = 64})[0]), 0.98f);
    }
    Stage stage;
    stage.add(block({1, 1, 1}), {}, {{0, 0.5, 0}});
    stage.add(sheet(1000), {});
    const std::vector<float> access = trace::bake_drawables(stage.list)[0];
    for (size_t i = 0; i < access.size(); ++i) {
        const float upward = stage.list[0]->mesh->normals[i].y;
        if (upward >= 0) {
            EXPECT_NEAR(access[i], (1 + upward) / 2, 0.01);
        }
    }
}

TEST(BakeAccess, EachNodeGetsItsOwnAndFilesKeepItApartFromTheColors) {
    Mesh tile = sheet(1);
    tile.colors.assign(tile.positions.size(), {1, 0.5f, 0, 1});
    const auto material = std::make_shared<const Material>();
    const Part shared{std::make_shared<const Mesh>(tile), material};
    const Model baked = bake_access({{{.parts = {shared}},
                                      {.transform = {{0, 5, 0}}, .parts = {shared}},
                                      {.transform = {{0, 1, 0}, {1, 0, 0, 0}, {-1, 1, 1}},
                                       .parts = {{std::make_shared<const Mesh>(sheet(100)), material}}}}},
                                    {.distance = 2});
    const ScratchFolder folder;
    save_model(folder / "baked.glb", baked);
    const Model glb = load_model(folder / "baked.glb");
    EXPECT_THAT(glb.nodes.at(0).parts.at(0).mesh->access, testing::Each(testing::FloatNear(0.25f, 0.005f)));
    EXPECT_THAT(glb.nodes.at(1).parts.at(0).mesh->access, testing::ElementsAre(1, 1, 1, 1));
    EXPECT_EQ(glb.nodes[0].parts[0].mesh->colors, tile.colors);
    EXPECT_TRUE(glb.nodes.at(2).parts.at(0).mesh->colors.empty());

    save_model(folder / "baked.ply", baked);
    const auto ply = load_model(folder / "baked.ply").nodes.at(0).parts.at(0).mesh;
    EXPECT_TRUE(ply->colors.empty());
    ASSERT_EQ(ply->access.size(), 12);
    for (size_t i = 0; i < ply->indices.size(); i += 3) {
        const auto corner = [&](size_t offset) { return ply->positions[ply->indices[i + offset]]; };
        EXPECT_GT(glm::cross(corner(1) - corner(0), corner(2) - corner(0)).y, 0);
        EXPECT_NEAR(ply->access[ply->indices[i]], corner(0).y == 0 ? 0.25 : 1, 0.005);
    }
}

TEST(BakeAccess, RefusesBadOptions) {
    EXPECT_THAT(error_from([] { trace::bake_drawables({}, {.rays = 0}); }), testing::HasSubstr("rays"));
    EXPECT_THAT(error_from([] { trace::bake_drawables({}, {.distance = -1}); }), testing::HasSubstr("distance"));
    EXPECT_TRUE(trace::bake_drawables({}).empty());
}

}  // namespace
}  // namespace dewdrop::test
