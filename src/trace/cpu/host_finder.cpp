#include "trace/cpu/host_finder.hpp"

#include <atomic>

#include <tbb/parallel_for.h>

#include "trace/labels/sight.h"

namespace dewdrop::trace {
namespace {

template <typename Order>
void keep_first(uint32_t& shared, uint32_t value, Order comes_before) {
    const std::atomic_ref<uint32_t> kept(shared);
    for (uint32_t known = kept; comes_before(value, known) && !kept.compare_exchange_weak(known, value);) continue;
}

}  // namespace

void HostFinder::show(const Snapshot& snapshot, uvec2 /*size*/) {
    scene_.update(snapshot, type_, on_warning_);
    view_ = scene_.scene().view(kOnHost);
    surfaces_.clear();
    const size_t own_drawables = snapshot.drawables ? snapshot.drawables->size() : 0;
    for (const auto& [drawable, copy] : scene_.scene().layout.sources) {
        LabelledSurface& surface = surfaces_.emplace_back(surface_of(snapshot, *scene_.drawables()[drawable], copy));
        if (drawable < own_drawables) continue;
        for (const auto& crowd : snapshot.crowds) {
            const uint32_t character = surface.label.instance_id - crowd->label.instance_id;
            if (crowd->object_id != surface.object_id || character >= crowd->characters.size()) continue;
            surface = {surface.label, surface.object_id, character, surface.mesh, nullptr, crowd.get()};
            break;
        }
    }
}

template <typename StopsAt>
Intersection HostFinder::cast(const CameraModel& camera, vec2 place, const StopsAt& stops_at) const {
    const SightLine line = sight_line(camera, place);
    auto accepts = [&](const Intersection& hit) {
        return shows_in_labels(view_, hit, line.direction) && stops_at(placement_index(view_, hit));
    };
    const HitFilter filter{
        [](void* context, const Intersection& hit) { return (*static_cast<decltype(accepts)*>(context))(hit); },
        &accepts, true};
    Intersection hit = scene_.accelerator().closest(
        {.origin = line.origin, .near = line.near, .direction = line.direction, .far = line.far, .filter = &filter});
    if (hit.triangle == kNone) return no_intersection(0);
    hit.instance = placement_index(view_, hit);
    hit.triangle -= view_.placements.at[hit.instance].first_triangle;
    return hit;
}

std::vector<Intersection> HostFinder::look(const LabelView& view, std::span<const vec2> places) {
    const CameraModel camera = relative_to(view.camera, scene_.scene().layout.origin);
    std::vector<Intersection> hits(places.empty() ? size_t{view.size.x} * view.size.y : places.size());
    if (places.empty()) nearest_.resize(hits.size());
    tbb::parallel_for(size_t{0}, hits.size(), [&](size_t index) {
        const vec2 place =
            places.empty() ? vec2(uvec2(index % view.size.x, index / view.size.x)) + 0.5f : places[index];
        hits[index] = cast(camera, place, [](uint32_t) { return true; });
        if (places.empty()) nearest_[index] = hits[index].instance;
    });
    return hits;
}

template <typename Visit>
void HostFinder::for_each_layer(const LabelView& view, const Visit& visit) const {
    const CameraModel camera = relative_to(view.camera, scene_.scene().layout.origin);
    tbb::parallel_for(size_t{0}, nearest_.size(), [&](size_t index) {
        if (nearest_[index] == kNone) return;
        const uvec2 pixel(index % view.size.x, index / view.size.x);
        cast(camera, vec2(pixel) + 0.5f, [&](uint32_t surface) {
            visit(pixel, surface);
            return false;
        });
    });
}

void HostFinder::measure(const LabelView& view, std::span<const uint32_t> outline_of, std::span<Outline> outlines) {
    for_each_layer(view, [&](uvec2 pixel, uint32_t surface) {
        Outline& outline = outlines[outline_of[surface]];
        for (int axis = 0; axis < 2; ++axis) {
            keep_first(outline.low[axis], pixel[axis], std::less());
            keep_first(outline.high[axis], pixel[axis], std::greater());
        }
    });
}

void HostFinder::mark(const LabelView& view, std::span<const uint32_t> outline_of, std::span<const Outline> outlines,
                      std::span<uint32_t> marks) {
    for_each_layer(view, [&](uvec2 pixel, uint32_t surface) {
        const bool is_nearest = surface == nearest_[size_t{pixel.y} * view.size.x + pixel.x];
        const uvec2 place = mark_place(outlines[outline_of[surface]], pixel);
        std::atomic_ref(marks[place.x]) |= (kMarkWhole | (is_nearest ? kMarkVisible : 0)) << place.y;
    });
}

}  // namespace dewdrop::trace
