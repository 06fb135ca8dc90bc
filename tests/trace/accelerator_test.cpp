#include "accel/accelerator.hpp"

#include <functional>
#include <random>

#include <gtest/gtest.h>

#include "embree_scene.hpp"
#include "stage.hpp"
#include "trace/scene/layout.hpp"

namespace dewdrop::test {
namespace {

using namespace trace;

class Dice {
public:
    float unit() { return static_cast<float>(engine_() >> 8) / (1 << 24); }
    vec3 point() { return vec3{unit(), unit(), unit()} * 2.0f - 1.0f; }

    /// Every fourth runs along an axis, and every third has limits.
    Query query() {
        Query query{point() * 1.5f, 0, glm::normalize(point())};
        if (engine_() % 4 == 0) query.direction = glm::mat3(unit() < 0.5f ? 1 : -1)[static_cast<int>(engine_() % 3)];
        if (engine_() % 3 == 0) query.far = (query.near = unit()) + unit();
        return query;
    }

private:
    std::mt19937 engine_{7};
};

/// Small, huge, needle-like, axis-aligned and repeated triangles, and some with no area or no finite place.
Mesh triangle_soup(uint32_t count) {
    Dice dice;
    Mesh mesh;
    for (uint32_t i = 0; i < count; ++i) {
        const vec3 a = dice.point();
        const float size = i % 200 == 0 ? 1.5f : 0.1f;
        std::array<vec3, 3> corners{a, a + dice.point() * size, a + dice.point() * size};
        if (i % 10 == 1) corners = {a, dice.point(), a + dice.point() * 0.01f};
        if (i % 10 == 2) corners[0].y = corners[1].y = corners[2].y = std::round(a.y * 4) / 4;
        if (i % 10 == 3) corners[2] = corners[1];
        if (i % 10 == 4) corners = {a, a, a};
        if (i % 10 == 5) corners = {a, a + vec3(0.1f, 0, 0), a + vec3(0.2f, 0, 0)};
        if (i % 50 == 6) corners = {vec3(0.5f), vec3(0.6f, 0.5f, 0.4f), vec3(0.5f, 0.7f, 0.5f)};
        mesh.positions.insert(mesh.positions.end(), corners.begin(), corners.end());
        mesh.indices.insert(mesh.indices.end(), {3 * i, 3 * i + 1, 3 * i + 2});
    }
    return mesh;
}

/// In doubles, by Cramer's rule.
double brute_force_distance(const Geometry& geometry, const Query& query) {
    double nearest = query.far;
    for (uint32_t triangle = 0; triangle < geometry.triangles.size(); ++triangle) {
        const auto corners = geometry.corners(triangle);
        const glm::dvec3 a = corners[0];
        const glm::dvec3 first = glm::dvec3(corners[1]) - a;
        const glm::dvec3 second = glm::dvec3(corners[2]) - a;
        const glm::dvec3 normal = glm::cross(first, second);
        const glm::dvec3 side = glm::cross(glm::dvec3(query.origin) - a, glm::dvec3(query.direction));
        const glm::dvec3 solution =
            glm::dvec3(glm::dot(second, side), -glm::dot(first, side), glm::dot(normal, glm::dvec3(query.origin) - a)) /
            -glm::dot(normal, glm::dvec3(query.direction));
        if (solution.x >= 0 && solution.y >= 0 && solution.x + solution.y <= 1 && solution.z > query.near) {
            nearest = std::min(nearest, solution.z);
        }
    }
    return nearest;
}

std::vector<AcceleratorOptions> every_accelerator() {
    std::vector<AcceleratorOptions> all;
    for (const Traversal traversal : {Traversal::bvh, Traversal::kd_tree, Traversal::kd_tree_with_mailboxes}) {
        all.insert(all.end(), {{traversal, true}, {traversal, false}});
    }
    return all;
}

void expect_distances(const Geometry& geometry, const std::vector<Query>& queries,
                      const std::function<double(const Query&)>& oracle) {
    std::vector<double> expected(queries.size());
    std::ranges::transform(queries, expected.begin(), oracle);
    for (const AcceleratorOptions& options : every_accelerator()) {
        SCOPED_TRACE(testing::Message() << "traversal " << int(options.traversal) << ", AVX2 " << options.allow_avx2);
        const Accelerator accelerator(geometry, options);
        size_t hits = 0;
        for (size_t i = 0; i < queries.size(); ++i) {
            ASSERT_NEAR(accelerator.closest(queries[i]).distance, expected[i], 1e-4) << "ray " << i;
            ASSERT_EQ(accelerator.any(queries[i]), expected[i] < queries[i].far) << "ray " << i;
            hits += expected[i] < queries[i].far;
        }
        EXPECT_GT(hits, queries.size() / 10);
    }
}

std::vector<Query> random_queries(size_t count) {
    Dice dice;
    dice.point();
    std::vector<Query> queries(count);
    std::ranges::generate(queries, [&] { return dice.query(); });
    return queries;
}

Geometry geometry_of(Mesh mesh) {
    Stage stage;
    stage.add(std::move(mesh), {});
    return lay_out(stage.list, glm::dvec3(0)).geometry;
}

TEST(Accelerators, AgreeWithBruteForce) {
    Geometry geometry = geometry_of(triangle_soup(1000));
    geometry.positions[21].x = std::numeric_limits<float>::quiet_NaN();
    geometry.positions[24].y = std::numeric_limits<float>::infinity();
    const std::vector<Query> queries = random_queries(2000);
    expect_distances(geometry, queries, [&](const Query& query) { return brute_force_distance(geometry, query); });
}

TEST(Accelerators, AgreeWithEmbree) {
    const Geometry geometry = geometry_of(triangle_soup(6000));
    const auto device = make_embree_device();
    EmbreeScene embree(device.get(), geometry, RTC_SCENE_FLAG_ROBUST);
    embree.build();
    const std::vector<Query> queries = random_queries(5000);
    expect_distances(geometry, queries, [&](const Query& query) { return embree.closest(query).distance; });
}

TEST(Accelerators, InstancesAgreeWithBruteForceOverTheirCopies) {
    Dice dice;
    std::vector<Transform> places;
    places.reserve(30);
    for (int copy = 0; copy < 30; ++copy) {
        places.push_back({dice.point(), glm::dquat(glm::dvec3(dice.point() * 3.0f)),
                          glm::dvec3(copy % 2 ? -0.5 : 0.5, 0.8, copy == 3 ? 0 : 0.3)});
    }
    Stage stage;
    stage.add_copies(triangle_soup(80), {}, places);
    const Geometry instanced = lay_out(stage.list, glm::dvec3(0), 0).geometry;
    ASSERT_EQ(instanced.instances.size(), 29);

    const Geometry merged = lay_out(stage.list, glm::dvec3(0)).geometry;
    const std::vector<Query> queries = random_queries(1500);
    expect_distances(instanced, queries, [&](const Query& query) { return brute_force_distance(merged, query); });
}

TEST(Accelerators, PacketsAndStreamsGiveWhatSingleRaysGive) {
    Stage stage;
    stage.add(triangle_soup(2000), {});
    stage.add_copies(triangle_soup(80), {}, {{}, {{0.5, 0, 0}}});
    const Geometry geometry = lay_out(stage.list, glm::dvec3(0), 0).geometry;
    Dice dice;
    std::vector<Query> queries = random_queries(4003);
    for (size_t i = 0; i < 2400; ++i) (queries[i] = queries[2400 + i / 8]).direction += dice.point() * 0.05f;
    for (const AcceleratorOptions& options : every_accelerator()) {
        const Accelerator accelerator(geometry, options);
        std::vector<Intersection> closest(queries.size());
        std::vector<Intersection> any(queries.size());
        std::vector<Intersection> coherent(queries.size());
        accelerator.closest(queries, Bundle::scattered, closest.data());
        accelerator.closest(queries, Bundle::coherent, coherent.data());
        accelerator.any(queries, any.data());
        for (size_t i = 0; i < queries.size(); ++i) {
            const Intersection alone = accelerator.closest(queries[i]);
            ASSERT_EQ(std::tie(closest[i].triangle, closest[i].distance), std::tie(alone.triangle, alone.distance));
            ASSERT_EQ(coherent[i].triangle, alone.triangle);
            ASSERT_EQ(any[i].triangle == kNone, alone.triangle == kNone);
        }
    }
}

TEST(Accelerators, NoRayEscapesASphereThroughAVertexOrAnEdge) {
    for (const double radius : {1e-4, 1.0, 1e5}) {
        Stage stage;
        stage.add(ball(radius), {}, {glm::dvec3(3, -7, 1) * radius});
        const Geometry geometry = lay_out(stage.list, glm::dvec3(0)).geometry;
        for (const AcceleratorOptions& options : every_accelerator()) {
            const Accelerator accelerator(geometry, options);
            size_t escapes = 0;
            for (uint32_t i = 0; i < 3 * geometry.triangles.size(); ++i) {
                const auto corners = geometry.corners(i / 3);
                const vec3 origin = (i % 2 ? glm::dvec3(3, -7, 1) : glm::dvec3(3.3, -7.1, 1.5)) * radius;
                for (const vec3& target : {corners[i % 3], (corners[i % 3] + corners[(i + 1) % 3]) / 2.0f}) {
                    const Query query{origin, 0, target - origin};
                    escapes += accelerator.closest(query).triangle == kNone || !accelerator.any(query);
                }
            }
            EXPECT_EQ(escapes, 0) << "radius " << radius << ", traversal " << int(options.traversal);
        }
    }
}

TEST(Accelerators, SurviveNothingAndManyOfTheSame) {
    Mesh pile{.positions = {{0, 0, 0}, {1, 0, 1}, {0, 1, 1}}};
    for (uint32_t i = 0; i < 3 * 40000; ++i) pile.indices.push_back(i % 3);
    for (const Traversal traversal : {Traversal::bvh, Traversal::kd_tree}) {
        const Query query{{0.25f, 0.25f, 2}, 0, {0, 0, -1}};
        const Geometry nothing = lay_out({}, glm::dvec3(0)).geometry;
        EXPECT_FALSE(Accelerator(nothing, {traversal}).any(query));
        const Geometry same = geometry_of(pile);
        const Intersection hit = Accelerator(same, {traversal}).closest(query);
        EXPECT_FLOAT_EQ(hit.distance, 1.5f);
        EXPECT_EQ(hit.triangle, 0);
    }
}

TEST(RayCaster, NamesWhatItHitsFarFromTheOrigin) {
    const glm::dvec3 away(1e5, 0, -1e5);
    Stage stage;
    stage.add(ball(0.5), {}, {away + glm::dvec3(0, 5, 0)});
    stage.add_copies(block({1, 1, 1}), {}, {{away}, {away + glm::dvec3(2, 0, 0), {1, 0, 0, 0}, {-1, 1, 1}}});
    for (const AcceleratorType type : {AcceleratorType::bvh, AcceleratorType::kdtree}) {
        const RayCaster caster(stage.list, type);
        const Ray ray{away + glm::dvec3(2.1234, 0.2, 1e6), {0, 0, -3}};
        const RayHit hit = caster.closest_hit(ray).value_or(RayHit{});
        EXPECT_NEAR(hit.distance, 1e6 - 0.5, 1e-4);
        EXPECT_LT(glm::distance(hit.position, away + glm::dvec3(2.1234, 0.2, 0.5)), 1e-5);
        EXPECT_EQ(hit.normal, vec3(0, 0, 1));
        EXPECT_EQ(std::pair(hit.drawable, hit.copy), std::pair(1U, 1U));
        const Mesh& mesh = *stage.list[1]->mesh;
        const auto corner = [&](uint32_t i) { return mesh.positions[mesh.indices[3 * hit.triangle + i]]; };
        const vec3 local =
            corner(0) + (corner(1) - corner(0)) * hit.weights.x + (corner(2) - corner(0)) * hit.weights.y;
        EXPECT_LT(glm::distance(local, vec3(-0.1234, 0.2, 0.5)), 1e-5);

        EXPECT_TRUE(caster.any_hit(ray));
        EXPECT_FALSE(caster.any_hit({ray.origin, ray.direction, 0, 1e6 - 0.6}));
        EXPECT_FALSE(caster.any_hit({ray.origin, ray.direction, 1e6 + 0.6}));
        EXPECT_FALSE(caster.any_hit({away, {0, 0, 0}}));
        EXPECT_FALSE(caster.any_hit({away, {std::nan(""), 0, 1}}));
    }
    EXPECT_FALSE(RayCaster(DrawableList()).closest_hit({}));
}

}  // namespace
}  // namespace dewdrop::test
