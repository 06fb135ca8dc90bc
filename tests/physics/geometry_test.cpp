#include "bullet.hpp"
#include "helpers.hpp"
#include "physics/collision/collide.hpp"

namespace dewdrop::physics {

namespace {

Convex thrown(const Shape& shape, Dice& dice) {
    return ShapeData::of(shape).parts[0].moved({mat3_cast(dice.rotation()), dice.vector(-0.6f, 0.6f)});
}

float gap_along(const Convex& a, const Convex& b, const vec3& normal) {
    return -b.extent(-normal) - a.extent(normal);
}

void expect_same_mass(const Shape& shape, const Shape& expected, float tolerance) {
    EXPECT_NEAR(shape.volume() / expected.volume(), 1, tolerance);
    for (int axis = 0; axis < 3; ++axis) {
        EXPECT_LT(distance(shape.inertia(1)[axis], expected.inertia(1)[axis]),
                  tolerance * expected.inertia(1)[axis][axis]);
    }
}

}  // namespace

TEST(Separation, AgreesWithBulletOnRandomPairs) {
    Dice dice(7);
    int overlaps = 0, disputes = 0;
    for (uint32_t trial = 0; trial < 4000; ++trial) {
        const Shape first = dice.convex(trial), second = dice.convex(trial / 4);
        const Convex a = thrown(first, dice), b = thrown(second, dice);
        const Separation expected = bullet_separation(a, b).value();
        const Separation found = gjk_separation(a, b, 10).value();
        if (std::abs(found.distance - expected.distance) > 1e-3) {
            // Then Bullet must be the one that stopped short: along its own normal, the shapes are no farther apart.
            ASSERT_LT(gap_along(a, b, expected.normal), found.distance) << trial;
            ++disputes;
        }
        ASSERT_NEAR(gap_along(a, b, found.normal), found.distance, 1e-4) << trial;
        if (found.distance > 0) continue;
        ++overlaps;
        ASSERT_NEAR(find_separation(a, b, 10).value().distance, found.distance, 1e-3) << trial;
    }
    EXPECT_GT(overlaps, 1000);
    EXPECT_LT(disputes, 10);
}

TEST(Separation, EpaAgreesWithSat) {
    Dice dice(8);
    for (uint32_t trial = 0; trial < 10000; ++trial) {
        const Shape box = dice.convex(1);
        const Convex b = thrown(box, dice);
        const bool is_triangle = trial % 2 == 0;
        const Convex a = is_triangle ? Convex::triangle({dice.vector(-1, 1), dice.vector(-1, 1), dice.vector(-1, 1)})
                                     : thrown(box, dice);
        const Separation sat =
            (is_triangle ? triangle_box_separation(a, b, 10, 0) : box_box_separation(a, b, 10, 0)).value();
        const Separation gjk = gjk_separation(a, b, 10).value();
        ASSERT_NEAR(gap_along(a, b, sat.normal), sat.distance, 1e-4) << trial;
        if (sat.distance < 0) {
            ASSERT_NEAR(gjk.distance, sat.distance, 1e-4) << trial;
        } else {
            ASSERT_GE(gjk.distance, sat.distance - 1e-4) << trial;
        }
    }
}

TEST(Separation, ManifoldOfAnOverhangingBoxIsTheSharedRectangle) {
    for (const Shape& shape : {Shape::box(vec3(1)), box_as_hull(vec3(1))}) {
        Patches patches;
        collide(ShapeData::of(shape), {}, ShapeData::of(shape), {mat3(1), {0.5f, 0.99f, 0.25f}},
                {vec3(0), 0.02f, 1e-4f}, patches);
        ASSERT_EQ(patches.size(), 1);
        EXPECT_LT(distance(patches[0].normal, vec3(0, 1, 0)), 1e-5);
        ASSERT_EQ(patches[0].points.size(), 4);
        for (const PatchPoint& point : patches[0].points) {
            EXPECT_NEAR(point.gap, -0.01, 1e-5);
            EXPECT_LT(distance(abs(point.position - vec3(0.25f, 0.49f, 0.125f)), vec3(0.25f, 0, 0.375f)), 1e-3);
        }
    }
}

TEST(Shapes, MassComesFromTheShape) {
    EXPECT_NEAR(Shape::sphere(2).inertia(5)[0][0], 8, 1e-5);
    EXPECT_NEAR(Shape::box({1, 2, 3}).inertia(12)[0][0], 13, 1e-5);
    expect_same_mass(box_as_hull({1, 2, 3}), Shape::box({1, 2, 3}), 1e-5f);
    const Shape halves = Shape::compound(std::vector<CompoundPart>{
        {Shape::box({1, 1, 3}), {{7, 0.5, 0}}},
        {Shape::box({3, 1, 1}), {{7, -0.5, 0}, angleAxis(glm::half_pi<float>(), vec3(0, 1, 0))}}});
    expect_same_mass(halves, Shape::box({1, 2, 3}), 1e-5f);
    EXPECT_LT(distance(halves.center_of_mass(), vec3(7, 0, 0)), 1e-5);
    World world;
    EXPECT_NEAR(world.state(world.add({.shape = halves, .density = 10})).mass, 60, 1e-3);
}

TEST(Shapes, CapsuleMatchesASumOverPoints) {
    constexpr int kCells = 60;
    double count = 0, across = 0, along = 0;
    for (int cell = 0; cell < kCells * kCells * kCells; ++cell) {
        const dvec3 point = (dvec3(glm::ivec3(cell % kCells, cell / kCells % kCells, cell / kCells / kCells)) + 0.5) /
                            double{kCells} * dvec3(0.5, 1.5, 0.5);
        if (length(point - dvec3(0, std::min(point.y, 1.0), 0)) > 0.5) continue;
        ++count;
        across += point.y * point.y + point.z * point.z;
        along += point.x * point.x + point.z * point.z;
    }
    const Shape capsule = Shape::capsule(0.5f, 3);
    EXPECT_NEAR(capsule.volume(), 3 * count / (kCells * kCells * kCells), 0.01);
    EXPECT_NEAR(capsule.inertia(1)[0][0], across / count, 0.003);
    EXPECT_NEAR(capsule.inertia(1)[1][1], along / count, 0.001);
}

TEST(Shapes, PrincipalAxesRebuildTheTensor) {
    Dice dice(9);
    for (int trial = 0; trial < 50; ++trial) {
        const Shape shape = dice.convex(3);
        const PrincipalAxes& principal = ShapeData::of(shape).principal;
        for (int axis = 0; axis < 3; ++axis) {
            const vec3 direction = mat3_cast(principal.rotation)[axis];
            ASSERT_LT(distance(shape.inertia(1) * direction, direction * principal.moments[axis]), 1e-6);
        }
    }
}

TEST(Shapes, HullWrapsCloudsLatticesAndCylinders) {
    Dice dice(10);
    std::vector<vec3> ball(5000), lattice(1000), cylinder(64);
    for (vec3& point : ball) point = normalize(dice.vector(-1, 1));
    for (int index = 0; index < 1000; ++index) lattice[index] = glm::ivec3(index % 10, index / 10 % 10, index / 100);
    for (int index = 0; index < 64; ++index) {
        const float angle = glm::two_pi<float>() * static_cast<float>(index % 32) / 32;
        cylinder[index] = {std::cos(angle), index < 32 ? 0 : 1, std::sin(angle)};
    }
    expect_same_mass(Shape::convex_hull(ball), Shape::sphere(1), 0.07f);
    EXPECT_EQ(Hull::around(lattice).corners.size(), 8);
    EXPECT_EQ(Hull::around(lattice).faces.size(), 6);
    EXPECT_EQ(Hull::around(cylinder).faces.size(), 34);
    for (const std::vector<vec3>& points : {ball, lattice, cylinder}) {
        const Hull hull = Hull::around(points);
        for (const Hull::Face& face : hull.faces) {
            for (const vec3& corner : hull.corners) ASSERT_LE(dot(corner, face.normal), face.offset + 1e-5);
        }
    }
}

TEST(Rays, StopOnTheSurfaceOfEveryConvexShape) {
    Dice dice(11);
    int hits = 0;
    for (uint32_t trial = 0; trial < 400; ++trial) {
        World world;
        const BodySettings body{.shape = dice.convex(trial), .placement = {dvec3(0), dice.rotation()}};
        const BodyId id = world.add(body);
        const Convex solid =
            ShapeData::of(body.shape)
                .parts[0]
                .moved({mat3_cast(body.placement.rotation), body.placement.rotation * body.shape.center_of_mass()});
        const vec3 origin = normalize(dice.vector(-1, 1)) * 3.0f;
        const vec3 direction = normalize(dice.vector(-0.5f, 0.5f) - origin);
        // Marching by the distance to the solid is slow, and independent.
        float marched = 0;
        Separation gap{vec3(0), 1};
        for (int stride = 0; stride < 2000 && gap.distance > 1e-5f && marched < 6; ++stride) {
            gap = gjk_separation(solid, {.place = {mat3(1), origin + direction * marched}}, 10).value();
            marched += gap.distance;
        }
        const std::optional<RayHit> hit = world.cast({origin, direction * 2.0f});
        ASSERT_EQ(hit.has_value(), marched < 6) << trial;
        if (!hit) continue;
        ++hits;
        EXPECT_EQ(hit->body, id);
        EXPECT_NEAR(hit->distance, marched, 1e-3);
        EXPECT_NEAR(dot(vec3(hit->point), hit->normal), solid.extent(hit->normal), 1e-4);
        EXPECT_FALSE(world.cast({origin, direction, marched - 0.01f}));
    }
    EXPECT_GT(hits, 100);
}

TEST(Rays, MeetAHeightFieldWhereItsTrianglesAre) {
    const HeightField field = hills(12, 9, {10, 8}, 0.2f);
    const Surface surface(field);
    std::vector<vec3> corners;
    std::vector<uint32_t> indices;
    surface.query(surface.bounds(), [&](uint32_t index) {
        for (const vec3& corner : surface.triangle(index)) {
            indices.push_back(corners.size());
            corners.push_back(corner);
        }
    });
    World ground_world, mesh_world;
    ground_world.add({.shape = Shape::height_field(field), .motion = Motion::fixed});
    mesh_world.add({.shape = Shape::mesh(corners, indices), .motion = Motion::fixed});
    EXPECT_NEAR(ground_world.cast({{5, 9, -4}}).value().point.y, field.heights[12], 1e-5);
    Dice dice(12);
    for (int trial = 0; trial < 500; ++trial) {
        const Ray ray{dice.vector(-6, 6), dice.vector(-1, 1)};
        ASSERT_NEAR(ground_world.cast(ray).value_or(RayHit{}).distance,
                    mesh_world.cast(ray).value_or(RayHit{}).distance, 1e-4);
    }
}

}  // namespace dewdrop::physics
