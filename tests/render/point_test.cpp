#include <numbers>
#include <random>

#include <dewdrop/compare.hpp>
#include <dewdrop/tracer.hpp>

#include "set.hpp"
#include "support/errors.hpp"

namespace dewdrop::test {
namespace {

using Points = Set;

Mesh points_at(std::vector<glm::vec3> positions) {
    return {.positions = std::move(positions), .topology = Topology::points};
}

Mesh lines_between(std::vector<glm::vec3> ends) {
    return {.positions = std::move(ends), .topology = Topology::lines};
}

Material sized(float size, SizeUnit unit = SizeUnit::pixels, const glm::vec3& color = glm::vec3(1)) {
    return {.color = {color, 1}, .point_size = size, .line_width = size, .size_unit = unit};
}

std::vector<glm::vec3> scatter_in_cube(size_t count, float half_side, uint32_t seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> along(-half_side, half_side);
    std::vector<glm::vec3> places(count);
    for (glm::vec3& place : places) place = {along(random), along(random), along(random)};
    return places;
}

bool is_close(const glm::vec3& color, const glm::vec3& expected) {
    return glm::distance(color, expected) < 0.03f;
}

TEST_F(Points, AreDiscsOfTheirSizeAndTheNearestShows) {
    const std::vector<glm::vec3> places = scatter_in_cube(300, 3, 1);
    look({0, 0, 2.5}, {0, 0, 0}, 70);  // From among them.
    for (const double ortho_height : {0.0, 5.0}) {
        snapshot.camera.ortho_height = ortho_height;
        for (const Material& material : {sized(3), sized(15), sized(0.3f, SizeUnit::metres)}) {
            clear();
            add(points_at(places), material);
            const Image depth = pass(Pass::depth);
            Image expected{depth.width, depth.height, 1, std::vector<float>(depth.values.size())};
            for (const glm::vec3& place : places) {
                const float ahead = 2.5f - place.z;
                const glm::dvec2 center = project(place);
                const double radius = material.size_unit == SizeUnit::pixels
                                          ? material.point_size / 2
                                          : project(place + glm::vec3(material.point_size / 2, 0, 0)).x - center.x;
                for_each_pixel(expected, [&](uint32_t x, uint32_t y) {
                    float& nearest = expected.values[y * depth.width + x];
                    const bool covers = ahead > 0 && glm::distance(center, glm::dvec2(x, y) + 0.5) <= radius;
                    if (covers && (nearest == 0 || ahead < nearest)) nearest = ahead;
                });
            }
            EXPECT_GT(sum_of(expected), 500);
            EXPECT_LT(share_differing(depth, expected, 1e-4f), 0.003) << material.point_size << " " << ortho_height;
        }
    }
}

TEST_F(Points, CoverOnePixelHoweverSmallAndAllHoweverLarge) {
    look({0, 0, 5}, {0, 0, 0});
    std::vector<glm::vec3> places(100);
    for (int index = 0; index < 100; ++index)
        places[index] = glm::vec3(glm::ivec3(index % 10 - 5, index / 10 - 5, 0)) * 0.3f;
    add(points_at(places), sized(1e-4f, SizeUnit::metres));
    const Image ids = pass(Pass::id);
    EXPECT_EQ(sum_of(ids), 100);

    options.width = 1200;
    options.height = 900;
    add(points_at({{0, 0, 1}}), sized(50, SizeUnit::metres));
    EXPECT_EQ(range_of(pass(Pass::id)), std::pair(2.0f, 2.0f));

    add(points_at({{0, 0, 1}}), sized(0));
    EXPECT_THAT(error_from([&] { frame(); }), testing::HasSubstr("point size and a line width above 0"));
}

TEST_F(Points, LinesFollowTheirCourseEvenPastTheCamera) {
    look({0, 0, 0}, {0, 0, -1}, 80);
    const std::vector<glm::vec3> ends = scatter_in_cube(80, 4, 2);
    size_t seen = 0;
    for (size_t first = 0; first < ends.size(); first += 2) {
        const glm::dvec3 from = ends[first], to = ends[first + 1];
        clear();
        add(lines_between({from, to}), sized(2));
        const Image depth = pass(Pass::depth);
        std::vector<glm::dvec3> course;  // Pixels, and the distance ahead.
        for (int step = 0; step <= 2000; ++step) {
            const glm::dvec3 place = glm::mix(from, to, step / 2000.0);
            const bool is_near_view = glm::distance(project(place), project({0, 0, -1})) < options.width;
            if (place.z < 0 && is_near_view) course.emplace_back(project(place), -place.z);
        }
        for_each_pixel(depth, [&](uint32_t x, uint32_t y) {
            const auto gap = [&](const glm::dvec3& on) {
                return glm::distance(glm::dvec2(on), glm::dvec2(x, y) + 0.5);
            };
            const glm::dvec3 nearest = course.empty() ? glm::dvec3(-100) : std::ranges::min(course, {}, gap);
            if (gap(nearest) > 1.1) {
                ASSERT_EQ(*depth.at(x, y), 0) << first;
            } else if (gap(nearest) < 0.98) {
                ASSERT_NEAR(*depth.at(x, y), nearest.z, 0.01) << first;
                ++seen;
            }
        });
    }
    EXPECT_GT(seen, 1000);
}

TEST_F(Points, ALineBetweenTwoRowsTakesOneAndBlendsItsColoursInSpace) {
    look({0, 0, 0}, {0, 0, -1}, 90);
    Mesh line = lines_between({{-2, 0, -1}, {18, 0, -9}});
    line.colors = {{1, 0, 0, 1}, {0, 0, 1, 1}};
    add(line, sized(1));
    EXPECT_EQ(sum_of(pass(Pass::id)), options.width);
    const Image albedo = pass(Pass::albedo);
    const uint32_t x = project({3, 0, -3}).x, y = options.height / 2;
    EXPECT_TRUE(is_close(color_at(albedo, x, y) + color_at(albedo, x, y - 1), {0.75, 0, 0.25}));
}

TEST_F(Points, HideAndAreHiddenLikeSurfaces) {
    look({0, 0, 4}, {0, 0, 0});
    add(card(1, 3), unlit({0, 0, 1}), {{-1, 0, 0}});
    add(card(1, 3), unlit({0, 1, 0}, 0.5f), {{1, 0, 0}});
    const std::vector<glm::vec3> places{{-1, 0.5, 0.3}, {-1, -0.5, -0.3}, {1, 0.5, 0.3}, {1, -0.5, -0.3}, {0, 0, 0}};
    Mesh cloud = points_at(places);
    cloud.colors.assign(places.size(), {1, 0, 0, 1});
    cloud.colors.back().a = 0.2f;
    Material masked = sized(5);
    masked.alpha_mode = AlphaMode::mask;
    add(cloud, masked);
    options.passes = {Pass::id};
    const Frame drawn = frame();
    const glm::vec3 colors[] = {{1, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0.5, 0.5, 0}, {0, 0, 0}};
    const float ids[] = {3, 1, 3, 2, 0};
    for (size_t index = 0; index < places.size(); ++index) {
        EXPECT_TRUE(is_close(seen_at(drawn.radiance, places[index]), colors[index])) << index;
        EXPECT_EQ(seen_at(drawn.passes.at(Pass::id), places[index]).x, ids[index]) << index;
    }
}

TEST_F(Points, ALineThatLiesOnASurfaceIsWhole) {
    look({0.3, 3, 4}, {0, 0, 0});
    add(lines_between({{-1.5, 0, -1}, {1.5, 0, 0.4}, {-1, 0, 1}, {0.2, 0, -1}}), sized(1));
    const double alone = sum_of(pass(Pass::id));
    add(floor_of(20), matte());
    EXPECT_EQ(std::ranges::count(pass(Pass::id).values, 1.0f), alone);
    EXPECT_GT(alone, 50);
}

TEST_F(Points, WithNormalsTheyAreLitAndShadowed) {
    look({0, 0, 4}, {0, 0, 0});
    snapshot.lights = {{.intensity = std::numbers::pi_v<float>, .direction = {0, -0.6f, -0.8f}}};
    Mesh cloud = points_at({{-1, 0, 0}, {0, 0, 0}, {1, 0, 0}});
    cloud.normals = {{0, 0, 1}, {0, -0.6, -0.8}, {0, 0, 1}};  // The second points away.
    Material material = matte(glm::vec3(0.5f));
    material.point_size = 4;
    add(cloud, material);
    add(box(glm::dvec3(0.4)), matte(), {{1, 0.9, 1.2}});
    const Image image = radiance();
    EXPECT_NEAR(seen_at(image, {-1, 0, 0}).x, 0.4, 0.01);
    EXPECT_NEAR(seen_at(image, {0, 0, 0}).x, 0.5, 0.01);
    EXPECT_NEAR(seen_at(image, {1, 0, 0}).x, 0, 0.01);
    EXPECT_TRUE(is_close(seen_at(pass(Pass::normal), {0, 0, 0}), {0, 0.6, 0.8}));
    EXPECT_NEAR(seen_at(pass(Pass::shadow), {-1, 0, 0}).x, 1, 0.01);
}

TEST_F(Points, CopiesArePosedNumberedAndSeenToMoveFarFromTheOrigin) {
    const glm::dvec3 far(5e6, 0, -4e6);
    look(far + glm::dvec3(0, 0, 5), far);
    Mesh cloud = points_at({{0, 0, 0}});
    cloud.morph_targets = {{.positions = {{0, 1, 0}}}};
    cloud.influences_per_vertex = 2;
    cloud.influences = {{0, 0.5f}, {1, 0.5f}};
    const Drawable rest{.mesh = std::make_shared<const Mesh>(cloud),
                        .material = std::make_shared<const Material>(sized(3)),
                        .transforms = {Transform{far}.matrix(), Transform{far - glm::dvec3(0, 1, 0)}.matrix()},
                        .id_per_copy = true};
    add(rest);
    options.motion_from = std::make_shared<const Snapshot>(snapshot);
    Drawable moved = rest;
    moved.pose =
        std::make_shared<const Pose>(Pose{{0.5f}, {glm::mat4x3(1), glm::mat4x3(Transform{{2, 0, 0}}.matrix())}});
    moved.transforms[1][3].x -= 2;
    clear();
    add(moved);
    options.passes = {Pass::id, Pass::motion};
    const Frame drawn = frame();
    const glm::dvec3 before[] = {far, far - glm::dvec3(0, 1, 0)};
    const glm::dvec3 now[] = {far + glm::dvec3(1, 0.5, 0), far + glm::dvec3(-1, -0.5, 0)};
    for (int copy = 0; copy < 2; ++copy) {
        EXPECT_EQ(seen_at(drawn.passes.at(Pass::id), now[copy]).x, copy + 1);
        EXPECT_TRUE(is_close(seen_at(drawn.passes.at(Pass::motion), now[copy]),
                             {project(now[copy]) - project(before[copy]), 0}));
    }
}

TEST_F(Points, LeaveNoTrailUnderTemporalAntiAliasing) {
    options.temporal = true;
    add(points_at({{0, 0, 0}}), sized(9));
    Image last;
    for (int step = 0; step < 8; ++step) {
        look({step * 0.2, 0, 5}, {step * 0.2, 0, 0});
        last = radiance();
    }
    EXPECT_LT(glm::distance(centroid(last), project({0, 0, 0})), 0.6);
    EXPECT_NEAR(sum_of(last), std::numbers::pi * 4.5 * 4.5, 12);
}

TEST_F(Points, LookTheSameWhenTraced) {
    look({0, 0, 2.5}, {0, 0, 0}, 70);
    Mesh cloud = points_at(scatter_in_cube(200, 2, 3));
    for (const glm::vec3& place : cloud.positions) cloud.colors.emplace_back(glm::abs(place) / 2.0f, 1);
    Tracer tracer({.device = "cpu"});
    options.samples = 16;
    for (const Topology topology : {Topology::points, Topology::lines}) {
        for (Material material : {sized(1), sized(5), sized(0.08f, SizeUnit::metres)}) {
            cloud.topology = topology;
            material.emission = {0, 0, 0.2f};
            clear();
            add(cloud, material, {.rotation = glm::angleAxis(0.5, glm::dvec3(0, 1, 0)), .scale = {1.5, 1, -1}});
            const Image traced =
                tracer.render(snapshot, {.width = options.width, .height = options.height, .samples = 16}).radiance;
            const ImageDifference difference = compare_images(radiance(), traced, {.block_size = 8});
            EXPECT_LT(difference.error, 0.08) << int(topology) << " " << material.point_size;
            EXPECT_LT(std::abs(difference.bias), 0.03) << int(topology) << " " << material.point_size;
        }
    }
}

}  // namespace
}  // namespace dewdrop::test
