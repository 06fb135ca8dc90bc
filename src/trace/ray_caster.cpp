#include <dewdrop/rays.hpp>

#include "scene/crowd/playback.hpp"
#include "trace/accel/accelerator.hpp"
#include "trace/checks.hpp"
#include "trace/scene/layout.hpp"
#include "trace/scene/terrain_mesh.hpp"
#include "trace/transport/contact.h"

namespace dewdrop {
namespace {

DrawableList all_drawables_of(const Snapshot& snapshot) {
    trace::check_snapshot(snapshot);
    const Snapshot expanded = with_crowds_expanded(snapshot);
    DrawableList drawables = expanded.drawables ? *expanded.drawables : DrawableList();
    if (snapshot.terrain) {
        const DrawableList ground = trace::drawables_of(*snapshot.terrain, {});
        drawables.insert(drawables.end(), ground.begin(), ground.end());
    }
    return drawables;
}

}  // namespace

Ray camera_ray(const Camera& camera, const glm::dvec2& point, double aspect) {
    const glm::dquat rotation = glm::normalize(camera.rotation);
    const glm::dvec2 across = (2.0 * point - 1.0) * glm::dvec2(aspect, -1);
    if (camera.ortho_height > 0) {
        return {.origin = camera.position + rotation * glm::dvec3(across * camera.ortho_height / 2.0, 0),
                .direction = rotation * glm::dvec3(0, 0, -1),
                .near = camera.near};
    }
    const glm::dvec3 to_plane(across * std::tan(glm::radians(camera.fov) / 2), -1);
    return {.origin = camera.position,
            .direction = rotation * glm::normalize(to_plane),
            .near = camera.near * glm::length(to_plane)};
}

struct RayCaster::Implementation {
    Implementation(const DrawableList& drawables, AcceleratorType type)
        : bounds(bounds_of(drawables)),
          layout(trace::lay_out(drawables, trace::choose_origin(bounds, bounds.center()))),
          accelerator(layout.geometry, {trace::traversal_for(type)}),
          view{.positions = {layout.geometry.positions.data()},
               .triangles = {layout.geometry.triangles.data()},
               .instances = {layout.geometry.instances.data()}} {}

    /// A ray in floats, which starts `skipped` metres along.
    struct LocalRay {
        trace::Query query;
        double skipped = 0;
    };

    std::optional<LocalRay> localize(const Ray& ray) const {
        const double length = glm::length(ray.direction);
        const double away = glm::distance(ray.origin, bounds.center());
        if (!std::isnormal(length) || !std::isfinite(away) || !(ray.near < ray.far)) return std::nullopt;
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

    Bounds bounds;
    trace::SceneLayout layout;
    trace::Accelerator accelerator;
    trace::SceneView view;
};

RayCaster::RayCaster(const DrawableList& drawables, AcceleratorType type) {
    trace::check_drawables(drawables);
    implementation_ = std::make_unique<Implementation>(drawables, type);
}
RayCaster::RayCaster(const Snapshot& snapshot, AcceleratorType type) : RayCaster(all_drawables_of(snapshot), type) {}
RayCaster::~RayCaster() = default;
RayCaster::RayCaster(RayCaster&&) noexcept = default;
RayCaster& RayCaster::operator=(RayCaster&&) noexcept = default;

std::optional<RayHit> RayCaster::closest_hit(const Ray& ray) const {
    const auto local = implementation_->localize(ray);
    if (!local) return std::nullopt;
    const trace::Intersection hit = implementation_->accelerator.closest(local->query);
    if (hit.triangle == trace::kNone) return std::nullopt;

    const trace::SceneLayout& layout = implementation_->layout;
    const uint32_t index = trace::placement_index(implementation_->view, hit);
    const trace::TrianglePoint point =
        trace::triangle_point(implementation_->view, hit, layout.placements[index].flags);
    return RayHit{.distance = local->skipped + hit.distance,
                  .position = layout.origin + glm::dvec3(point.position),
                  .normal = point.front,
                  .object_id = layout.placements[index].object_id,
                  .drawable = layout.sources[index].drawable,
                  .copy = layout.sources[index].copy,
                  .triangle = hit.triangle - layout.placements[index].first_triangle,
                  .weights = {hit.u, hit.v}};
}

bool RayCaster::any_hit(const Ray& ray) const {
    const auto local = implementation_->localize(ray);
    return local && implementation_->accelerator.any(local->query);
}

}  // namespace dewdrop
