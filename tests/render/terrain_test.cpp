#include <dewdrop/simulation.hpp>
#include <dewdrop/tracer.hpp>
#include <dewdrop/walker.hpp>

#include "scene/crowd/expansion.hpp"
#include "set.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

class Ground : public Set {
protected:
    /// Neither square nor a power of two.
    static Terrain hills() {
        return make_terrain(
            {.samples = {203, 150}, .size = {400, 330}, .height = {-20, 50}, .feature_size = 160, .seed = 3});
    }

    static Terrain shaped(uint32_t side, double size, const std::function<double(double x, double z)>& height) {
        Terrain terrain{.samples = glm::uvec2(side), .size = glm::dvec2(size)};
        for (uint32_t index = 0; index < side * side; ++index) {
            const glm::dvec2 place = (glm::dvec2(glm::uvec2(index % side, index / side)) / (side - 1.0) - 0.5) * size;
            terrain.heights.push_back(height(place.x, place.y));
        }
        return terrain;
    }

    static std::shared_ptr<const Material> paint(const glm::vec3& color) {
        return std::make_shared<const Material>(matte(color));
    }

    const Terrain& use(Terrain terrain) {
        return *(snapshot.terrain = std::make_shared<const Terrain>(std::move(terrain)));
    }

    /// The most that the drawn ground is above or below the height query, in pixels.
    double worst_gap(const Image& depth) {
        double worst = 0;
        for_each_pixel(depth, [&](uint32_t x, uint32_t y) {
            const glm::dvec3 offset = ray_through(x, y) * double(*depth.at(x, y)),
                             point = snapshot.camera.position + offset;
            const double pixel =
                glm::length(offset) * 2 * std::tan(glm::radians(snapshot.camera.fov) / 2) / options.height;
            if (*depth.at(x, y) > 0)
                worst = std::max(worst, std::abs(point.y - height_at(*snapshot.terrain, point.x, point.z)) / pixel);
        });
        return worst;
    }
};

TEST_F(Ground, TheQueryTheDepthARayAndARestingBallAgree) {
    const Terrain& terrain = use(hills());
    look({-150, 90, 140}, {0, 0, 0});
    options.detail_error = 0;
    options.shadows = false;
    for (const Rasterizer rasterizer : {Rasterizer::compute, Rasterizer::hardware}) {
        options.rasterizer = rasterizer;
        EXPECT_LT(worst_gap(pass(Pass::depth)), 0.01);
    }
    const Frame traced =
        Tracer({.device = "cpu"}).render(snapshot, {.width = 96, .height = 64, .samples = 1, .passes = {Pass::depth}});
    EXPECT_GT(sum_of(traced.passes.at(Pass::depth)), 5e5);
    EXPECT_LT(share_differing(pass(Pass::depth), traced.passes.at(Pass::depth), 1e-4f), 0.005);

    // One raised corner: the middle of the cell is high on one diagonal and low on the other.
    Scene scene{.objects = {{.shape = Primitive{.size = glm::dvec3(0.02)},
                             .transform = {{0.3, 1, -0.2}},
                             .body = RigidBody{.friction = 1}}}};
    scene.terrain = std::make_shared<const Terrain>(Terrain{{2, 2}, {0, 0, 0, 1}, {10, 10}});
    const glm::dvec3 rest = Simulation(scene).snapshot(3).drawables->at(0)->transforms[0][3];
    EXPECT_NEAR(rest.y, height_at(*scene.terrain, rest.x, rest.z) + 0.01, 0.003);
    EXPECT_GT(rest.y, 0.4);
    EXPECT_EQ(height_at(terrain, -1e9, -1e9), terrain.heights[0]);
}

TEST_F(Ground, DetailFollowsTheErrorAllowed) {
    use(make_terrain({.samples = {1000, 700}, .size = {400, 330}, .height = {0, 40}, .feature_size = 160}));
    look({-190, 45, 150}, {0, 0, 0});
    options.shadows = false;
    options.passes = {Pass::depth};
    const Frame reduced = frame();
    EXPECT_LT(worst_gap(reduced.passes.at(Pass::depth)), 1.5);
    EXPECT_LT(reduced.stats.counts.at("triangles"), reduced.stats.counts.at("scene_triangles") / 30);
    options.culling = false;
    const Frame whole = frame();
    EXPECT_EQ(whole.passes.at(Pass::depth).values, reduced.passes.at(Pass::depth).values);
    EXPECT_GT(whole.stats.counts.at("triangles"), reduced.stats.counts.at("triangles"));
}

TEST_F(Ground, ACliffAcrossDetailLevelsNeverCracks) {
    use(shaped(1001, 8000, [](double x, double z) {
        return (x + 0.37 * z > 13 ? 1000 : 0) + 20 * std::sin(x / 31) * std::sin(z / 23);
    }));
    snapshot.environment.backdrop = glm::vec3(1, 0, 1);
    options = {.width = 240,
               .height = 160,
               .samples = 1,
               .detail_error = 3,
               .read_radiance = true,
               .global_illumination = false};
    for (int step = 0; step < 12; ++step) {
        look({-700 + 37.3 * step, 1500, -2500 + 91.7 * step}, {300, 0, -900 + 91.7 * step}, 30);
        EXPECT_EQ(range_of(radiance()).second, 0) << step;
    }
}

TEST_F(Ground, NothingPopsAsTheErrorAllowedGrows) {
    use(hills());
    look({0, 400, 0}, {0, 0, 0}, 20);
    options.shadows = false;
    options.detail_error = options.pass_detail_error = 0.25f;
    const Image first = pass(Pass::depth);
    Image before = first;
    double largest_step = 0, whole_change = 0;
    for (int step = 0; step < 50; ++step) {
        options.pass_detail_error = options.detail_error *= 1.03f;
        const Image after = pass(Pass::depth);
        double change = 0;
        whole_change = 0;
        for (size_t index = 0; index < after.values.size(); ++index) {
            change += std::abs(after.values[index] - before.values[index]);
            whole_change += std::abs(after.values[index] - first.values[index]);
        }
        largest_step = std::max(largest_step, change);
        before = after;
    }
    EXPECT_GT(whole_change, 0);
    EXPECT_LT(largest_step, whole_change / 4);
}

TEST_F(Ground, LayersFollowHeightSlopeAndMasksInBothRenderers) {
    Terrain terrain = shaped(65, 64, [](double x, double) { return std::clamp(x, 0.0, 10.0); });
    terrain.layers = {
        {paint({1, 0, 0})},
        {.material = paint({0, 1, 0}), .height = {.low = 9}},
        {.material = paint({0, 0, 1}), .slope = {.low = 30, .fade = 5}},
        {.material = paint({1, 1, 1}),
         .mask = std::make_shared<const Bitmap>(Bitmap{1, 4, {0, 255, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}}),
         .mask_channel = 1}};
    use(terrain);
    look({0, 90, 0}, {0, 0, 0});
    const Image traced = Tracer({.device = "cpu"})
                             .render(snapshot, {.width = 96, .height = 64, .samples = 1, .passes = {Pass::albedo}})
                             .passes.at(Pass::albedo);
    for (const Image& albedo : {pass(Pass::albedo), traced}) {
        EXPECT_TRUE(is_near(seen_at(albedo, {-15, 0, 10}), {1, 0, 0}, 0.01));
        EXPECT_TRUE(is_near(seen_at(albedo, {20, 10, 10}), {0, 1, 0}, 0.01));
        EXPECT_TRUE(is_near(seen_at(albedo, {5, 5, 10}), {0, 0, 1}, 0.01));
        EXPECT_TRUE(is_near(seen_at(albedo, {-15, 0, -29}), {1, 1, 1}, 0.01));
    }
    EXPECT_TRUE(is_near(seen_at(pass(Pass::normal), {5, 5, 0}), glm::normalize(glm::dvec3(-1, 1, 0)), 1e-3));
}

TEST_F(Ground, TexturesAreNotStretchedDownACliff) {
    Material striped = matte(glm::vec3(0.5f));
    striped.color_texture.image = std::make_shared<const Bitmap>(Bitmap{1, 2, {0, 0, 0, 255, 255, 255, 255, 255}});
    Terrain terrain = shaped(33, 32, [](double, double z) { return z < 0 ? 100 : 0; });
    terrain.layers = {{std::make_shared<const Material>(striped), 2}};
    use(terrain);
    look({0, 50, 10}, {0, 50, 0});
    snapshot.camera.ortho_height = 16;
    const Image albedo = pass(Pass::albedo);
    int peaks = 0;
    for (uint32_t y = 1; y + 1 < albedo.height; ++y)
        peaks += *albedo.at(48, y) > std::max(*albedo.at(48, y - 1), *albedo.at(48, y + 1));
    EXPECT_NEAR(peaks, 8, 2);
}

TEST_F(Ground, CastsAndReceivesShadows) {
    use(shaped(129, 128, [](double x, double) { return std::max(20 - 2 * std::abs(x), 0.0); }));
    add(ball(4), matte(), {{-40, 10, 0}});
    snapshot.lights = {{.direction = glm::normalize(glm::vec3(2, -1, 0))}};
    look({0, 120, 0}, {0, 0, 0});
    const Image shadow = pass(Pass::shadow);
    for (const auto& [x, lit] : {std::pair(-55, 1), {-20, 0}, {15, 0}, {30, 0}, {45, 1}})
        EXPECT_NEAR(seen_at(shadow, {x, 0, 0}).x, lit, 0.01) << x;
    EXPECT_NEAR(seen_at(shadow, {-5, 10, 20}).x, 1, 0.01);
}

TEST_F(Ground, ACrowdWalksOnIt) {
    use(shaped(17, 16, [](double x, double z) { return 30 + 0.3 * x + std::sin(z); }));
    Crowd crowd = make_crowd(make_walker(), {.count = 6, .area = glm::vec2(5), .travel = {1}});
    crowd.ground = snapshot.terrain;
    snapshot.crowds = {std::make_shared<const Crowd>(crowd)};
    snapshot.time = 2.7;
    look({0, 34, 7}, {0, 30.5, 0});
    options.detail_error = 0;
    const Image depth = pass(Pass::depth);
    EXPECT_EQ(range_of(pass(Pass::id)).second, snapshot.terrain->object_id);
    snapshot = with_crowds_expanded(snapshot);
    EXPECT_LT(share_differing(depth, pass(Pass::depth), 1e-4f), 0.002);
    snapshot.drawables = nullptr;
    EXPECT_GT(share_differing(depth, pass(Pass::depth), 1e-4f), 0.02);
}

TEST_F(Ground, HazeFadesDistantThingsIntoTheSky) {
    add(card(500, 500), unlit({1, 0, 0}), {{0, 0, -200}});
    snapshot.environment = {.color = {0, 0, 1}, .haze = 100};
    EXPECT_TRUE(is_near(seen_at(radiance(), {0, 0, -200}), {std::exp(-2), 0, 1 - std::exp(-2)}, 0.003));
}

}  // namespace
}  // namespace dewdrop::test
