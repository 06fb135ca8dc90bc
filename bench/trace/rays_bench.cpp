// Single rays through our trees and through Embree's.
#include <functional>
#include <numeric>

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "benchmarks.hpp"
#include "embree_scene.hpp"
#include "trace/cpu/path_batch.hpp"
#include "trace/sample_scheduler.hpp"
#include "trace/stopwatch.hpp"

namespace dewdrop::bench {
namespace {

using namespace trace;

constexpr int kRounds = 11;

struct RaySet {
    std::string name;
    std::vector<Query> queries;
    bool any_hit = false;
    Bundle bundle = Bundle::scattered;
};

/// Camera rays, then from each hit a cosine-weighted bounce and a ray to a point on a wide lamp above the scene.
std::array<RaySet, 3> make_ray_sets(const Snapshot& snapshot, const TraceScene& scene, const Accelerator& tree) {
    const PathSettings settings = make_settings(snapshot, {.width = 640, .height = 360}, scene.layout.origin);
    const SceneView view = scene.view(kOnHost);
    const Bounds bounds = bounds_of(*snapshot.drawables);
    std::array<RaySet, 3> sets{{{"primary", {}, false, Bundle::coherent}, {"diffuse"}, {"shadow", {}, true}}};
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

/// As the path tracer asks: in streams through the BVH, and in packets through the kd-tree.
Contender in_batches(const Accelerator& tree, Bundle bundle) {
    return [&tree, bundle](std::span<const Query> queries, bool any_hit, float* results) {
        std::array<Intersection, PathBatch::kCapacity> hits;
        while (!queries.empty()) {
            const std::span<const Query> batch = queries.first(std::min(queries.size(), hits.size()));
            any_hit ? tree.any(batch, hits.data()) : tree.closest(batch, bundle, hits.data());
            for (size_t i = 0; i < batch.size(); ++i)
                *results++ = any_hit ? hits[i].triangle != kNone : hits[i].distance;
            queries = queries.subspan(batch.size());
        }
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

template <typename Job>
void keep_least_time(double& seconds, const Job& job) {
    const Stopwatch timer;
    job();
    seconds = std::min(seconds, timer.seconds());
}

/// Contenders take turns, and each short run of rays counts with its least time, so a busy spell harms none of them.
std::vector<double> time_contenders(const RaySet& set, const std::vector<Contender>& contenders, size_t run_length,
                                    std::vector<std::vector<float>>& results) {
    const size_t runs = (set.queries.size() + run_length - 1) / run_length;
    std::vector<std::vector<double>> least(contenders.size(), std::vector<double>(runs, kFarthest));
    for (size_t turn = 0; turn < kRounds * contenders.size(); ++turn) {
        const size_t i = turn % contenders.size();
        for (size_t first = 0; first < set.queries.size(); first += run_length) {
            const std::span<const Query> run(&set.queries[first], std::min(run_length, set.queries.size() - first));
            keep_least_time(least[i][first / run_length], [&] { contenders[i](run, set.any_hit, &results[i][first]); });
        }
    }
    std::vector<double> seconds(contenders.size());
    std::ranges::transform(least, seconds.begin(),
                           [](const auto& times) { return std::reduce(times.begin(), times.end()); });
    return seconds;
}

/// Prints a row, and returns whether all agree with the first contender. Embree's default test is not watertight, so
/// a few rays along edges may differ.
bool race(const RaySet& set, const std::vector<Contender>& contenders) {
    std::vector<std::vector<float>> results(contenders.size(), std::vector<float>(set.queries.size()));
    std::vector<std::vector<float>> spare = results;
    constexpr size_t kShortRun = 16384;
    const std::vector<double> seconds = time_contenders(set, contenders, kShortRun, results);
    // Waking the second thread would be a large part of a short run.
    const std::vector<double> by_threads =
        time_contenders(set, {contenders[1], contenders[2]}, set.queries.size(), spare);
    size_t differing = 0;
    for (size_t ray = 0; ray < set.queries.size(); ++ray) {
        const float expected = results[0][ray];
        differing += std::ranges::any_of(
            results, [&](const auto& own) { return std::abs(own[ray] - expected) > 1e-3f * (expected + 1e-1f); });
    }
    fmt::print("  {:8} {:8.2f} {:11.2f} {:11.2f} {:10.2f} {:9.2f} {:12.2f} {:9.2f} {:12.2f} {:10.2f} {:7} of {}\n",
               set.name, static_cast<double>(set.queries.size()) / seconds[0] / 1e6, seconds[0] / seconds[1],
               seconds[0] / seconds[6], seconds[7] / seconds[6], seconds[8] / seconds[6], by_threads[0] / by_threads[1],
               seconds[1] / seconds[3], seconds[3] / seconds[4], seconds[3] / seconds[5], differing,
               set.queries.size());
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
        keep_least_time(embree_build, [&] { embree->build(); });
        keep_least_time(bvh_build, [&] { bvh.emplace(geometry); });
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
    fmt::print(
        "  rays   Embree M/s  BVH/Embree  stream/one  stream/1M  stream/8  2 threads/1    kd/BVH  mailboxes/kd "
        "packets/kd  differing\n");
    fmt::print("  (our stream over Embree's rays one by one, its rtcIntersect1M, and its packets of 8)\n");
    tbb::task_arena two_threads(2);
    bool agree = true;
    for (const RaySet& set : make_ray_sets(snapshot, scene, *bvh)) {
        const auto embree_call = [&](auto call) -> Contender {
            return [&, call](std::span<const Query> queries, bool any_hit, float* results) {
                ((*embree).*call)(queries, any_hit, set.bundle, results);
            };
        };
        agree &= race(set, {one_by_one(*embree), one_by_one(*bvh), on_two_threads(*bvh, two_threads),
                            one_by_one(kd_tree), one_by_one(with_mailboxes), in_batches(kd_tree, Bundle::coherent),
                            in_batches(*bvh, Bundle::scattered), embree_call(&EmbreeScene::trace_stream),
                            embree_call(&EmbreeScene::trace_packets)});
    }
    return agree;
}

}  // namespace dewdrop::bench
