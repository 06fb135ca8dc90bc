#include "drops.hpp"

#include "bins.hpp"
#include "helpers.hpp"

namespace dewdrop::physics {

// physics_bench runs the same for 100,000 seeds.
TEST(Drops, RandomHullsComeToRestOnEveryGround) {
    const DropRange range;
    for (uint32_t seed = 0; seed < 1440; ++seed) {
        const Drop drop = range.run(seed);
        EXPECT_EQ(drop.fault(), "") << drop.description;
    }
}

TEST(Drops, AThinPlateIsNotCaughtUnderThePitOfAHeightField) {
    EXPECT_EQ(DropRange().run(35983).fault(), "");
}

TEST(Drops, BinsOfThinCompoundsLoseNothing) {
    Dice dice(21);
    std::vector<Shape> shapes;
    for (int shape = 0; shape < 4; ++shape) {
        // A bent chain of flat hulls, as the parts of a tool are.
        std::vector<CompoundPart> parts;
        for (int part = 0; part < 6; ++part) {
            std::vector<vec3> points(40);
            for (vec3& point : points) point = normalize(dice.vector(-1, 1)) * vec3(0.025f, 0.002f, 0.012f);
            parts.push_back({Shape::convex_hull(points),
                             {vec3(0.03f * part, 0, 0) + dice.vector(-0.006f, 0.006f), dice.rotation()}});
        }
        shapes.push_back(Shape::compound(parts));
    }
    for (uint32_t seed = 0; seed < 9; ++seed) {
        const BodyList bodies = random_bin(shapes, seed);
        World world({.threads = 1});
        const std::vector<BodyId> ids = add_all(world, bodies);
        world.advance(3);
        std::vector<Placement> placements;
        placements.reserve(ids.size());
        for (const BodyId id : ids) placements.push_back(world.state(id).placement);
        const BinResult result = inspect_bin(bodies, placements);
        EXPECT_EQ(result.lost, 0) << seed;
        EXPECT_LT(result.deepest_overlap, 1e-3) << seed;
    }
}

}  // namespace dewdrop::physics
