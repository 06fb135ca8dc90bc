// Single rays through our trees and through Embree's.
#include <functional>

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "benchmarks.hpp"
#include "embree_scene.hpp"
#include "trace/cpu/rays.hpp"
#include "trace/exposure.hpp"
#include "trace/stopwatch.hpp"

namespace dewdrop::bench {
namespace {

using namespace trace;

constexpr int kRounds = 7;

struct RaySet {
    std::string name;
    std::vector<Query> queries;
    bool any_hit = false;
};

/// Camera rays, then from each hit a cosine-weighted bounce and a ray to a point on a wide lamp above the scene.
std::array<RaySet, 3> make_ray_sets(const Snapshot& snapshot, const TraceScene& scene, const Accelerator& tree) {
    const PathSettings settings = make_settings(snapshot, {.width = 640, .height = 360}, scene.layout.origin);
    const SceneView view = scene.view(kOnHost);
    const Bounds bounds = bounds_of(*snapshot.drawables);
    std::array<RaySet, 3> sets{{{"primary"}, {"diffuse"}, {"shadow", {}, true}}};
    for (uint32_t pixel = 0; pixel < settings.width * settings.height; ++pixel) {
        const Path path = camera_path(view, settings, pixel, 0);
        const Intersection hit = tree.closest(sets[0].queries.emplace_back(Query{path.origin, 0, path.direction}));
        if (hit.triangle == kNone) continue;
        const Contact contact = contact_at(view, hit, path.direction);
        const vec4 u = sample_set(view.sobol, path.source, 1);
        // Embree cannot be told which triangle a ray leaves, so these start well clear of it.
        const vec3 origin = contact.point.position + contact.face_normal * (16 * contact.point.clearance);
        sets[1].queries.push_back({origin, 0, basis_around(contact.face_normal) * sample_cosine(u)});
        const vec3 lamp = bounds.min + bounds.size() * glm::dvec3(u.z, 1.5, u.w) - scene.layout.origin;
        sets[2].queries.push_back({origin, 0, glm::normalize(lamp - origin), glm::distance(lamp, origin)});
    }
    return sets;
}

/// Writes each ray's distance, or for an any-hit set whether it is blocked.
using Contender = std::function<void(std::span<const Query>, bool any_hit, float* results)>;

template <typename Tree>
Contender one_by_one(const Tree& tree) {
    return [&tree](std::span<const Query> queries, bool any_hit, float* results) {
        for (const Query& query : queries) *results++ = any_hit ? tree.any(query) : tree.closest(query).distance;
    };
}

Contender in_packets(const Accelerator& tree) {
    return [&tree](std::span<const Query> queries, bool any_hit, float* results) {
        for (; !any_hit && queries.size() >= kPacketSize; queries = queries.subspan(kPacketSize)) {
            std::array<Intersection, kPacketSize> hits;
            tree.closest(queries.first<kPacketSize>(), hits);
            for (const Intersection& hit : hits) *results++ = hit.distance;
        }
        one_by_one(tree)(queries, any_hit, results);
    };
}

Contender on_two_threads(const Accelerator& tree, tbb::task_arena& arena) {
    return [&](std::span<const Query> queries, bool any_hit, float* results) {
        arena.execute([&] {
            tbb::parallel_for(
                tbb::blocked_range<size_t>(0, queries.size(), 256),
                [&](const auto& run) {
                    one_by_one(tree)(queries.subspan(run.begin(), run.size()), any_hit, results + run.begin());
                },
                tbb::simple_partitioner());
        });
    };
}

/// The least time of each job, which take turns so that a busy spell harms all alike.
std::vector<double> least_seconds(const std::vector<std::function<void()>>& jobs, int rounds) {
    std::vector<double> least(jobs.size(), kFarthest);
    for (int round = 0; round < rounds; ++round) {
        for (size_t job = 0; job < jobs.size(); ++job) {
            const Stopwatch timer;
            jobs[job]();
            least[job] = std::min(least[job], timer.seconds());
        }
    }
    return least;
}

/// Prints a row, and returns whether all agree with the first contender. Embree's default test is not watertight, so
/// a few rays along edges may differ.
bool race(const RaySet& set, const std::vector<Contender>& contenders) {
    std::vector<std::vector<float>> results(contenders.size(), std::vector<float>(set.queries.size()));
    std::vector<std::function<void()>> jobs;
    for (size_t i = 0; i < contenders.size(); ++i)
        jobs.emplace_back([&, i] { contenders[i](set.queries, set.any_hit, results[i].data()); });
    const std::vector<double> seconds = least_seconds(jobs, kRounds);
    size_t differing = 0;
    for (size_t ray = 0; ray < set.queries.size(); ++ray) {
        const float expected = results[0][ray];
        differing += std::ranges::any_of(
            results, [&](const auto& own) { return std::abs(own[ray] - expected) > 1e-3f * (expected + 1e-1f); });
    }
    fmt::print("  {:8} {:8.2f} {:11.2f} {:12.2f} {:9.2f} {:12.2f} {:10.2f} {:7} of {}\n", set.name,
               static_cast<double>(set.queries.size()) / seconds[0] / 1e6, seconds[0] / seconds[1],
               seconds[1] / seconds[2], seconds[1] / seconds[3], seconds[3] / seconds[4], seconds[3] / seconds[5],
               differing, set.queries.size());
    return differing < set.queries.size() / 5000;
}

}  // namespace

bool benchmark_rays(const std::filesystem::path& model) {
    const Snapshot snapshot = load_view(model);
    const TraceScene scene(lay_out(*snapshot.drawables, glm::dvec3(0)));
    const Geometry& geometry = scene.layout.geometry;
    const auto device = make_embree_device();
    std::optional<EmbreeScene> embree;
    std::optional<Accelerator> bvh;
    double embree_build = kFarthest;
    double bvh_build = kFarthest;
    for (int round = 0; round < 3; ++round) {
        embree.emplace(device.get(), geometry);
        bvh.reset();
        const auto seconds = least_seconds({[&] { embree->build(); }, [&] { bvh.emplace(geometry); }}, 1);
        embree_build = std::min(embree_build, seconds[0]);
        bvh_build = std::min(bvh_build, seconds[1]);
    }
    const Stopwatch kd_timer;
    const Accelerator kd_tree(geometry, {Traversal::kd_tree});
    const double kd_build = kd_timer.seconds();
    const Accelerator with_mailboxes(geometry, {Traversal::kd_tree_with_mailboxes});

    const auto triangles = static_cast<double>(geometry.triangles.size());
    fmt::print("{}: {} triangles\n", model.filename().string(), triangles);
    fmt::print("  BVH: built in {:.2f}x Embree's time, {:.0f} bytes a triangle\n", bvh_build / embree_build,
               bvh->bytes() / triangles);
    fmt::print("  kd-tree: built in {:.1f}x Embree's time, {:.0f} bytes a triangle\n", kd_build / embree_build,
               kd_tree.bytes() / triangles);
    fmt::print("  rays   Embree M/s  BVH/Embree  2 threads/1    kd/BVH  mailboxes/kd packets/kd  differing\n");
    tbb::task_arena two_threads(2);
    bool agree = true;
    for (const RaySet& set : make_ray_sets(snapshot, scene, *bvh)) {
        agree &= race(set, {one_by_one(*embree), one_by_one(*bvh), on_two_threads(*bvh, two_threads),
                            one_by_one(kd_tree), one_by_one(with_mailboxes), in_packets(kd_tree)});
    }
    return agree;
}

}  // namespace dewdrop::bench
