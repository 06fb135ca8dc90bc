#include "trace/labels/flow.hpp"

#include <map>
#include <unordered_map>

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include "scene/animation/deform.hpp"
#include "scene/stage/predecessors.hpp"
#include "trace/checks.hpp"

namespace dewdrop::trace {
namespace {

/// One copy of a mesh at one instant.
struct PlacedCopy {
    std::shared_ptr<const Pose> pose;
    glm::dmat4x3 transform;
};

/// For each drawable that differs in the other snapshot, what it is there.
std::unordered_map<const Drawable*, const Drawable*> counterparts_in(const Snapshot& other, const Snapshot& snapshot) {
    std::unordered_map<const Drawable*, const Drawable*> counterparts;
    if (!snapshot.drawables || !other.drawables || snapshot.drawables == other.drawables) return counterparts;
    check_drawables(*other.drawables);
    const DrawableList found = predecessors_in(*other.drawables, *snapshot.drawables);
    for (size_t index = 0; index < found.size(); ++index) {
        const Drawable* own = (*snapshot.drawables)[index].get();
        if (found[index].get() != own) counterparts.emplace(own, found[index].get());
    }
    return counterparts;
}

std::pair<PlacedCopy, PlacedCopy> character_at(const Crowd& crowd, const Character& character, double now,
                                               double then) {
    const auto at = [&](double time) {
        return PlacedCopy{std::make_shared<const Pose>(pose_of(crowd, character, time)),
                          placement_of(crowd, character, time).matrix()};
    };
    std::pair pair(at(now), at(then));
    // One that left the area has come back on the far side, and has not crossed the picture to get there.
    const glm::dvec3 area(crowd.area.x, 0, crowd.area.y);
    glm::dvec3& other = pair.second.transform[3];
    other += area * glm::round((pair.first.transform[3] - other) / glm::max(area, 1e-20));
    return pair;
}

/// Adds `sign` times where each pixel's hit is on the copy to its place in `sums`.
void add_positions(const Sightings& seen, const Mesh& mesh, const PlacedCopy& copy, std::span<const uint32_t> pixels,
                   double sign, std::vector<glm::dvec3>& sums) {
    const std::vector<glm::vec3> posed = copy.pose ? deform_positions(mesh, *copy.pose) : std::vector<glm::vec3>();
    for (const uint32_t pixel : pixels) {
        const Intersection& hit = seen.hits[pixel];
        const auto corner = [&](size_t index) {
            return glm::dvec3((copy.pose ? posed : mesh.positions)[mesh.indices[size_t{3} * hit.triangle + index]]);
        };
        const glm::dvec3 point =
            corner(0) + glm::dmat2x3(corner(1) - corner(0), corner(2) - corner(0)) * glm::dvec2(hit.u, hit.v);
        sums[pixel] += sign * (copy.transform * glm::dvec4(point, 1));
    }
}

/// For each pixel, the way from what it shows to where that is in the other snapshot.
std::vector<glm::dvec3> displacements_to(const Snapshot& other, const Sightings& seen) {
    const auto counterparts = counterparts_in(other, seen.snapshot);
    const bool crowds_move = !other.crowds.empty() && other.time != seen.snapshot.time;
    std::map<const LabelledSurface*, std::vector<uint32_t>> moved;
    for (uint32_t pixel = 0; pixel < seen.hits.size(); ++pixel) {
        const LabelledSurface* surface = seen.surface_at(pixel);
        if (surface && (surface->crowd ? crowds_move : counterparts.contains(surface->drawable)))
            moved[surface].push_back(pixel);
    }
    std::vector<glm::dvec3> ways(seen.hits.size(), glm::dvec3(0));
    tbb::parallel_for_each(moved, [&](const auto& entry) {
        const LabelledSurface& surface = *entry.first;
        const auto copy_in = [&](const Drawable* drawable) {
            return PlacedCopy{drawable->pose, drawable->transforms[surface.copy]};
        };
        const auto [now, then] =
            surface.crowd
                ? character_at(*surface.crowd, surface.crowd->characters[surface.copy], seen.snapshot.time, other.time)
                : std::pair(copy_in(surface.drawable), copy_in(counterparts.at(surface.drawable)));
        add_positions(seen, *surface.mesh, then, entry.second, 1, ways);
        add_positions(seen, *surface.mesh, now, entry.second, -1, ways);
    });
    return ways;
}

}  // namespace

Flow::Flow(const Sightings& seen, const Snapshot& other, const LabelView& other_view)
    : view_(other_view), destinations_(seen.hits.size()) {
    const std::vector<glm::dvec3> ways = displacements_to(other, seen);
    tbb::parallel_for(size_t{0}, ways.size(), [&](size_t pixel) {
        const LabelledSurface* surface = seen.surface_at(pixel);
        if (!surface) return;
        const auto [point, distance, is_in_picture] = appearance_in(view_, seen.point_at(pixel) + ways[pixel]);
        glm::dvec2 offset = point.is_in_image ? point.place - seen.center_of(pixel) : glm::dvec2(0);
        if (view_.camera.type == shading::kPanoramaCamera) offset.x = std::remainder(offset.x, view_.size.x);
        destinations_[pixel] = {offset, is_in_picture ? point.place : glm::dvec2(0), float(distance),
                                surface->label.instance_id, is_in_picture};
    });
}

Image Flow::offsets(float sign) const {
    Image image{view_.size.x, view_.size.y, 2};
    image.values.reserve(2 * destinations_.size());
    for (const Destination& to : destinations_)
        image.values.insert(image.values.end(), {sign * to.offset.x, sign * to.offset.y});
    return image;
}

Image Flow::occlusion(SurfaceFinder& finder) const {
    // Shares of the distance. A ray's rounding moves its hit a long way on a surface that it grazes.
    constexpr float kOwnSlack = 1e-3f, kOtherSlack = 1e-5f;
    std::vector<vec2> places;
    places.reserve(destinations_.size());
    for (const Destination& to : destinations_) places.push_back(to.place);
    const std::vector<Intersection> hits = finder.look(view_, places);
    Image image{view_.size.x, view_.size.y, 1, std::vector<float>(hits.size()), true};
    for (size_t pixel = 0; pixel < hits.size(); ++pixel) {
        const Destination& to = destinations_[pixel];
        const Intersection& hit = hits[pixel];
        const bool is_own =
            hit.triangle != kNone && finder.surfaces()[hit.instance].label.instance_id == to.instance_id;
        const bool is_hidden =
            hit.triangle != kNone && hit.distance < to.distance * (1 - (is_own ? kOwnSlack : kOtherSlack));
        image.values[pixel] = float(to.instance_id != 0 && (!to.is_in_picture || is_hidden));
    }
    return image;
}

}  // namespace dewdrop::trace
