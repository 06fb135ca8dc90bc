// Rays and projection, for arrays of them.

#include "binder.hpp"

namespace dewdrop::python {
namespace {

using Points = Array<glm::dvec3>;
using Pixels = Array<glm::dvec2>;

constexpr double kNowhere = std::numeric_limits<double>::quiet_NaN();

/// The arrays are of one length.
std::vector<Ray> make_rays(const Points& origins, const Points& directions, const Array<glm::dvec2>& ranges) {
    std::vector<Ray> rays(origins.size());
    for (size_t i = 0; i < rays.size(); ++i) rays[i] = {origins[i], directions.at(i), ranges.at(i).x, ranges[i].y};
    return rays;
}

template <typename Out, typename Field>
Array<Out> column(const std::vector<std::optional<RayHit>>& hits, Field RayHit::*field, Out missed) {
    Array<Out> values;
    values.reserve(hits.size());
    for (const std::optional<RayHit>& hit : hits) values.push_back(hit ? Out(*hit.*field) : missed);
    return values;
}

auto closest_hits(const RayCaster& caster, const Points& origins, const Points& directions,
                  const Array<glm::dvec2>& ranges) {
    const auto hits = caster.closest_hits(make_rays(origins, directions, ranges));
    return std::tuple(column(hits, &RayHit::distance, std::numeric_limits<double>::infinity()),
                      column(hits, &RayHit::position, glm::dvec3(kNowhere)),
                      column(hits, &RayHit::normal, glm::vec3(0)), column(hits, &RayHit::object_id, 0),
                      column(hits, &RayHit::triangle, -1), column(hits, &RayHit::weights, glm::vec2(0)));
}

void bind_projector(Binder& bind) {
    bind("make_projector", [](const Camera& camera, const glm::dvec2& size) { return Projector(camera, size); });
    bind("projector_intrinsics", &Projector::intrinsics);
    bind("project", [](const Projector& projector, const Points& points) {
        Pixels pixels;
        for (const glm::dvec3& point : points)
            pixels.push_back(projector.project(point).value_or(glm::dvec2(kNowhere)));
        return pixels;
    });
    bind("unproject", [](const Projector& projector, const Pixels& pixels, const Array<double>& depths) {
        Points points;
        for (size_t i = 0; i < pixels.size(); ++i)
            points.push_back(projector.unproject(pixels[i], depths.at(i)).value_or(glm::dvec3(kNowhere)));
        return points;
    });
    bind("pixel_rays", [](const Projector& projector, const Pixels& pixels) {
        std::tuple<Points, Points> rays;
        for (const glm::dvec2& pixel : pixels) {
            const Ray ray = projector.ray(pixel);
            std::get<0>(rays).push_back(ray.origin);
            std::get<1>(rays).push_back(ray.direction);
        }
        return rays;
    });
}

}  // namespace

void bind_rays(Binder& bind) {
    bind("make_ray_caster", [](const Snapshot& snapshot, AcceleratorType type) { return RayCaster(snapshot, type); });
    bind("ray_caster_update", [](RayCaster& caster, const Snapshot& snapshot) { caster.update(snapshot); });
    bind("closest_hits", closest_hits);
    bind("any_hits",
         [](const RayCaster& caster, const Points& origins, const Points& directions, const Array<glm::dvec2>& ranges) {
             const std::vector<uint8_t> hits = caster.any_hits(make_rays(origins, directions, ranges));
             return Array<uint8_t>(hits.begin(), hits.end());
         });
    bind_projector(bind);
}

}  // namespace dewdrop::python
