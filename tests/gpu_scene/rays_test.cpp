// trace_ray() against every triangle, in doubles.
#include <random>
#include <set>

#include <gtest/gtest.h>

#include <dewdrop/primitive.hpp>
#include <dewdrop/stage.hpp>
#include <dewdrop/terrain.hpp>
#include <dewdrop/walker.hpp>

#include "cast_rays.comp.hpp"
#include "cast_rays.h"
#include "gpu_scene/gpu_scene.hpp"
#include "gpu_scene/rays/ray_scene.hpp"
#include "scene/animation/deform.hpp"
#include "scene/crowd/expansion.hpp"
#include "support/device.hpp"

namespace dewdrop::gpu_scene {
namespace {

using glm::dvec3;

struct WorldTriangle {
    std::array<dvec3, 3> corners;
    std::array<dvec3, 3> normals;
    uint32_t object_id;
};

std::vector<WorldTriangle> triangles_in(const Snapshot& snapshot, const dvec3& origin) {
    std::vector<WorldTriangle> triangles;
    const Snapshot expanded = with_crowds_expanded(snapshot);
    for (const auto& drawable : *expanded.drawables) {
        const Mesh mesh = drawable->pose ? deform(*drawable->mesh, *drawable->pose) : *drawable->mesh;
        uint32_t id = drawable->object_id;
        for (const glm::dmat4x3& transform : drawable->transforms) {
            const glm::dmat3 for_normals = glm::transpose(glm::inverse(glm::dmat3(transform)));
            for (size_t corner = 0; corner < mesh.indices.size(); ++corner) {
                if (corner % 3 == 0) triangles.push_back({.object_id = id});
                const uint32_t vertex = mesh.indices[corner];
                triangles.back().corners.at(corner % 3) = transform * glm::dvec4(mesh.positions[vertex], 1) - origin;
                triangles.back().normals.at(corner % 3) = for_normals * dvec3(mesh.normals[vertex]);
            }
            id += drawable->id_per_copy ? 1 : 0;
        }
    }
    return triangles;
}

/// The distance and the weights of the second and third corners; the distance is infinite for a miss.
dvec3 intersect(const CastRay& ray, const WorldTriangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    const dvec3 direction = ray.direction, from = dvec3(ray.origin) - a;
    const dvec3 p = glm::cross(direction, c - a), q = glm::cross(from, b - a);
    const dvec3 found = dvec3(glm::dot(c - a, q), glm::dot(from, p), glm::dot(direction, q)) / glm::dot(b - a, p);
    return found.x > 0 && found.y >= 0 && found.z >= 0 && found.y + found.z <= 1 ? found : dvec3(INFINITY);
}

/// Two metres each way, with this many cells along a side.
Mesh wavy_sheet(uint32_t cells) {
    Mesh mesh;
    for (uint32_t row = 0; row <= cells; ++row) {
        for (uint32_t column = 0; column <= cells; ++column) {
            const vec2 place = 2.0f * vec2(column, row) / float(cells) - 1.0f;
            mesh.positions.emplace_back(place.x, 0.3f * std::sin(4 * place.x), place.y);
            mesh.normals.push_back(glm::normalize(vec3(-1.2f * std::cos(4 * place.x), 1, 0)));
            if (row == cells || column == cells) continue;
            const uint32_t first = row * (cells + 1) + column, below = first + cells + 1;
            mesh.indices.insert(mesh.indices.end(), {first, below, first + 1, first + 1, below, below + 1});
        }
    }
    return mesh;
}

class Rays : public testing::Test {
protected:
    dvec3 in_cube() {
        std::uniform_real_distribution unit(-1.0, 1.0);
        return dvec3{unit(random_), unit(random_), unit(random_)};
    }

    /// Some are mirrored, some long and thin, and some squashed flat.
    Transform anywhere(const dvec3& center) {
        Transform transform{center + 4.0 * in_cube(), glm::normalize(glm::dquat(in_cube().x, in_cube())), in_cube()};
        if (random_() % 8 == 0) transform.scale *= dvec3(8, 0.02, 0.1);
        if (random_() % 8 == 0) transform.scale.y = 0;
        return transform;
    }

    std::vector<CastRay> scattered_rays(size_t count, double reach) {
        std::vector<CastRay> rays(count);
        for (CastRay& ray : rays) {
            ray.origin = 2 * reach * in_cube();
            ray.direction = glm::normalize(reach * in_cube() - dvec3(ray.origin));
        }
        for (int axis = 0; axis < 3; ++axis) rays.at(axis).direction = mat3(1)[axis];
        return rays;
    }

    std::vector<CastResult> cast(RayScene& scene, const Snapshot& snapshot, const dvec3& origin,
                                 const std::vector<CastRay>& rays) {
        world_ = shared_.world_of(snapshot, Use::rays, world_);
        scene.update(*world_, snapshot.time, origin);
        gpu::Device& device = shared_.device();
        const gpu::Buffer input = device.upload(rays), output = device.allocate(sizeof(CastResult) * rays.size());
        device.run([&](gpu::Commands& commands) {
            commands.dispatch({spirv::cast_rays_comp}, CastParameters{scene.view(), input.address(), output.address()},
                              {rays.size() / kCastGroupSize, 1, 1});
        });
        return device.download<CastResult>(output);
    }

    /// Returns the number of hits.
    static int expect_as_brute_force(const Snapshot& snapshot, const dvec3& origin, const std::vector<CastRay>& rays,
                                     const std::vector<CastResult>& results) {
        const std::vector<WorldTriangle> triangles = triangles_in(snapshot, origin);
        int hits = 0;
        for (size_t index = 0; index < rays.size(); ++index) {
            dvec3 nearest(INFINITY);
            const WorldTriangle* met = nullptr;
            for (const WorldTriangle& triangle : triangles) {
                if (const dvec3 found = intersect(rays[index], triangle); found.x < nearest.x)
                    std::tie(nearest, met) = std::pair(found, &triangle);
            }
            const CastResult& result = results[index];
            EXPECT_EQ(result.distance > 0, met != nullptr) << "ray " << index;
            EXPECT_EQ(result.is_blocked != 0, met != nullptr) << "ray " << index;
            EXPECT_TRUE(result.is_same_when_shared) << "ray " << index;
            if (!met || result.distance < 0) continue;
            ++hits;
            EXPECT_NEAR(result.distance, nearest.x, 1e-3) << "ray " << index;
            EXPECT_EQ(result.object_id, met->object_id);
            EXPECT_LT(glm::distance(result.position, rays[index].origin + float(nearest.x) * rays[index].direction),
                      1e-3);
            const auto& [a, b, c] = met->normals;
            const dvec3 normal = glm::normalize(a + nearest.y * (b - a) + nearest.z * (c - a));
            // A flat copy has no inverse to turn its normals with.
            if (std::isfinite(normal.x)) {
                EXPECT_GT(glm::dot(dvec3(result.normal), normal), 0.999) << "ray " << index;
            }
        }
        return hits;
    }

    RayScene make_scene() { return {shared_.resources(), {}}; }

    static Part part_of(Mesh mesh) {
        return {std::make_shared<const Mesh>(std::move(mesh)), std::make_shared<const Material>()};
    }

private:
    std::mt19937 random_{11};
    GpuScene shared_{{.validate = test::use_validation()}};
    std::shared_ptr<World> world_;
};

TEST_F(Rays, MeetMovingObjectsAsBruteForceDoesWhetherOrNotTheyAreMerged) {
    const dvec3 far_out(1e5, 3, -1e5);
    const std::array parts{part_of(make_mesh({})), part_of(wavy_sheet(6))};
    Stage stage;
    for (uint32_t index = 0; index < 150; ++index) stage.add(parts.at(index % 2), anywhere(far_out));
    const std::vector<CastRay> rays = scattered_rays(512, 4);
    RayScene sequence = make_scene();
    std::set<std::pair<bool, bool>> kinds;
    for (const uint32_t moves : {0, 1, 9, 150, 0, 0, 0, 0}) {
        for (uint32_t id = 1; id <= moves; ++id) stage.move(id, anywhere(far_out));
        if (moves == 9) stage.add(parts[0], anywhere(far_out));
        const Snapshot snapshot{.drawables = stage.drawables()};
        const std::vector<CastResult> results = cast(sequence, snapshot, far_out, rays);
        kinds.emplace(sequence.view().trees.merged != 0, sequence.view().trees.tlas != 0);
        if (moves > 0) {
            EXPECT_GT(expect_as_brute_force(snapshot, far_out, rays, results), 150);
        }

        RayScene fresh = make_scene();
        const std::vector<CastResult> merged = cast(fresh, snapshot, far_out, rays);
        EXPECT_EQ(fresh.view().trees.tlas, 0);
        EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(results)), std::as_bytes(std::span(merged)))) << moves;
    }
    EXPECT_EQ(kinds.size(), 3) << "merged, in the TLAS, and some of each";
    EXPECT_EQ(sequence.view().trees.tlas, 0) << "what has come to rest is merged again";
}

TEST_F(Rays, MeetEachOfThousandsOfCopiesEvenWhereTheyBunchOrCoincide) {
    std::vector<Transform> transforms(3000);
    for (size_t index = 0; index < transforms.size(); ++index) {
        // Ever closer to one point, which makes the deepest tree; and then all in one place.
        const double spread = index < 2000 ? 4 : index < 2900 ? std::exp2(-0.03 * double(index - 2000)) : 0;
        transforms[index] = {.position = spread * in_cube(), .scale = dvec3(index < 2000 ? 0.3 : 0.01)};
    }
    Stage stage;
    stage.add_many(part_of(make_mesh({})), transforms);
    RayScene scene = make_scene();
    const std::vector<CastRay> rays = scattered_rays(192, 4);
    cast(scene, {.drawables = stage.drawables()}, dvec3(0), rays);
    stage.move_many(1, transforms);
    const Snapshot snapshot{.drawables = stage.drawables()};
    EXPECT_GT(expect_as_brute_force(snapshot, dvec3(0), rays, cast(scene, snapshot, dvec3(0), rays)), 100);
    EXPECT_EQ(scene.view().trees.merged, 0);
}

TEST_F(Rays, MeetClothAndCrowdsInEachOfTheirPoses) {
    const Part sheet = part_of(wavy_sheet(20));
    const auto crowd = std::make_shared<const Crowd>(
        make_crowd(make_walker(), {.count = 5, .area = {2, 2}, .travel = {0.5f}, .scale = {0.8f, 1.2f}}));
    RayScene scene = make_scene();
    const std::vector<CastRay> rays = scattered_rays(256, 1.5);
    for (const double time : {0.0, 0.4}) {
        Pose crumpled{.positions = sheet.mesh->positions};
        for (vec3& position : crumpled.positions) position += 0.2 * in_cube();
        const Drawable cloth{sheet.mesh, sheet.material, std::make_shared<const Pose>(crumpled), {glm::dmat4x3(1)}, "",
                             7};
        const Snapshot snapshot{.time = time,
                                .drawables = std::make_shared<const DrawableList>(1, std::make_shared<Drawable>(cloth)),
                                .crowds = {crowd}};
        EXPECT_GT(expect_as_brute_force(snapshot, dvec3(0), rays, cast(scene, snapshot, dvec3(0), rays)), 40);
    }
}

TEST_F(Rays, MeetTheTerrainAtItsHeightAndNothingInAnEmptyWorld) {
    const auto terrain = std::make_shared<const Terrain>(
        make_terrain({.samples = {33, 33}, .size = {10, 10}, .height = {0, 2}, .feature_size = 4}));
    std::vector<CastRay> rays(kCastGroupSize);
    for (CastRay& ray : rays) ray = {4.0 * in_cube() + dvec3(0, 9, 0), {0, -1, 0}};
    RayScene scene = make_scene();
    for (const CastResult& result : cast(scene, {.terrain = terrain}, dvec3(0), rays)) {
        EXPECT_EQ(result.object_id, terrain->object_id);
        EXPECT_NEAR(result.position.y, height_at(*terrain, result.position.x, result.position.z), 1e-4);
    }
    for (const CastResult& result : cast(scene, {}, dvec3(0), rays)) EXPECT_LT(result.distance, 0);
}

}  // namespace
}  // namespace dewdrop::gpu_scene
