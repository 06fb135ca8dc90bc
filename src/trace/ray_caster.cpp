#include <tbb/parallel_for.h>

#include <dewdrop/rays.hpp>

#include "accel/accelerator.hpp"
#include "trace/checks.hpp"
#include "trace/scene/flattener.hpp"
#include "trace/scene/layout.hpp"
#include "trace/transport/contact.h"

namespace dewdrop {
namespace {

Snapshot snapshot_of(const DrawableList& drawables) {
    return {.drawables = std::make_shared<const DrawableList>(drawables)};
}

}  // namespace

struct RayCaster::Implementation {
    /// A ray in floats, which starts `skipped` metres along.
    struct LocalRay {
        trace::Query query;
        double skipped = 0;
    };

    explicit Implementation(AcceleratorType type)
        : options{trace::traversal_for(type)}, accelerator(layout.geometry, options) {}

    void update(const Snapshot& snapshot) {
        trace::check_snapshot(snapshot);
        const trace::FlatScene flat = flattener.flatten(snapshot, {});
        // With no bounds no ray reaches the trees, so a failure below leaves an empty scene.
        bounds = {};
        trace::SceneLayout next = trace::lay_out_after(flat, trace::choose_origin(flat.bounds, flat.bounds.center()),
                                                       std::exchange(layout, {}));
        if (next.follows_earlier) {
            accelerator.update(next.geometry);
        } else {
            accelerator = trace::Accelerator(next.geometry, options);
        }
        layout = std::move(next);
        layout.materials.clear();
        view = {.positions = {layout.geometry.positions.data()},
                .triangles = {layout.geometry.triangles.data()},
                .instances = {layout.geometry.instances.data()}};
        bounds = flat.bounds;
    }

    std::optional<LocalRay> localize(const Ray& ray) const {
        const double length = glm::length(ray.direction);
        const double away = glm::distance(ray.origin, bounds.center());
        if (bounds.empty() || !std::isnormal(length) || !std::isfinite(away) || !(ray.near < ray.far))
            return std::nullopt;
        // A ray from far outside is first brought close, in doubles.
        const glm::dvec3 direction = ray.direction / length;
        const double reach = glm::length(bounds.size());
        const double skipped = std::max(glm::dot(bounds.center() - ray.origin, direction) - 2 * reach, 0.0);
        if (ray.far <= skipped || away - skipped > 4 * reach) return std::nullopt;
        return LocalRay{{.origin = ray.origin - layout.origin + direction * skipped,
                         .near = static_cast<float>(std::clamp<double>(ray.near - skipped, 0, trace::kFarthest)),
                         .direction = direction,
                         .far = static_cast<float>(std::min<double>(ray.far - skipped, trace::kFarthest))},
                        skipped};
    }

    std::optional<RayHit> describe(const trace::Intersection& hit, double skipped) const {
        if (hit.triangle == trace::kNone) return std::nullopt;
        const uint32_t index = trace::placement_index(view, hit);
        const trace::TrianglePoint point = trace::triangle_point(view, hit, layout.placements[index].flags);
        return RayHit{.distance = skipped + hit.distance,
                      .position = layout.origin + glm::dvec3(point.position),
                      .normal = point.front,
                      .object_id = layout.placements[index].object_id,
                      .drawable = layout.sources[index].drawable,
                      .copy = layout.sources[index].copy,
                      .triangle = hit.triangle - layout.placements[index].first_triangle,
                      .weights = {hit.u, hit.v}};
    }

    /// Streams runs of rays on all cores, and calls `take(index, hit, skipped)` for those that may meet the scene.
    template <typename Take>
    void cast(std::span<const Ray> rays, bool any_hit, const Take& take) const {
        constexpr size_t kRun = 512;
        tbb::parallel_for(size_t{0}, rays.size(), kRun, [&](size_t first) {
            std::array<trace::Query, kRun> queries;
            std::array<std::pair<size_t, double>, kRun> sources;
            size_t count = 0;
            for (size_t index = first; index < std::min(first + kRun, rays.size()); ++index) {
                const std::optional<LocalRay> local = localize(rays[index]);
                if (!local) continue;
                queries[count] = local->query;
                sources[count++] = {index, local->skipped};
            }
            std::array<trace::Intersection, kRun> hits;
            if (any_hit) {
                accelerator.any({queries.data(), count}, hits.data());
            } else {
                accelerator.closest({queries.data(), count}, trace::Bundle::scattered, hits.data());
            }
            for (size_t i = 0; i < count; ++i) take(sources[i].first, hits[i], sources[i].second);
        });
    }

    trace::AcceleratorOptions options;
    trace::Flattener flattener;
    Bounds bounds;
    trace::SceneLayout layout = trace::lay_out(DrawableList(), glm::dvec3(0));
    trace::Accelerator accelerator;
    trace::SceneView view{};
};

RayCaster::RayCaster(const DrawableList& drawables, AcceleratorType type) : RayCaster(snapshot_of(drawables), type) {}
RayCaster::RayCaster(const Snapshot& snapshot, AcceleratorType type)
    : implementation_(std::make_unique<Implementation>(type)) {
    update(snapshot);
}
RayCaster::~RayCaster() = default;
RayCaster::RayCaster(RayCaster&&) noexcept = default;
RayCaster& RayCaster::operator=(RayCaster&&) noexcept = default;

void RayCaster::update(const DrawableList& drawables) {
    update(snapshot_of(drawables));
}

void RayCaster::update(const Snapshot& snapshot) {
    implementation_->update(snapshot);
}

std::optional<RayHit> RayCaster::closest_hit(const Ray& ray) const {
    const auto local = implementation_->localize(ray);
    if (!local) return std::nullopt;
    return implementation_->describe(implementation_->accelerator.closest(local->query), local->skipped);
}

bool RayCaster::any_hit(const Ray& ray) const {
    const auto local = implementation_->localize(ray);
    return local && implementation_->accelerator.any(local->query);
}

std::vector<std::optional<RayHit>> RayCaster::closest_hits(std::span<const Ray> rays) const {
    std::vector<std::optional<RayHit>> hits(rays.size());
    implementation_->cast(rays, false, [&](size_t index, const trace::Intersection& hit, double skipped) {
        hits[index] = implementation_->describe(hit, skipped);
    });
    return hits;
}

std::vector<uint8_t> RayCaster::any_hits(std::span<const Ray> rays) const {
    std::vector<uint8_t> is_hit(rays.size());
    implementation_->cast(rays, true, [&](size_t index, const trace::Intersection& hit, double /*skipped*/) {
        is_hit[index] = hit.triangle != trace::kNone;
    });
    return is_hit;
}

}  // namespace dewdrop
