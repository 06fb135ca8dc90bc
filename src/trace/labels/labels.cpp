#include "trace/labels/labels.hpp"

#include <algorithm>
#include <cstring>

#include <tbb/parallel_for.h>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "trace/labels/flow.hpp"
#include "trace/labels/object_records.hpp"

namespace dewdrop::trace {
namespace {

/// `value_at(pixel, surface)` gives a float or a vec3.
template <typename ValueAt>
Image pass_of(const Sightings& seen, const ValueAt& value_at) {
    using Value = decltype(value_at(size_t{0}, LabelledSurface()));
    constexpr uint32_t kChannels = std::is_same_v<Value, float> ? 1 : 3;
    Image image{seen.view.size.x, seen.view.size.y, kChannels, std::vector<float>(kChannels * seen.hits.size())};
    tbb::parallel_for(size_t{0}, seen.hits.size(), [&](size_t pixel) {
        const LabelledSurface* surface = seen.surface_at(pixel);
        const Value value = surface ? value_at(pixel, *surface) : Value(0);
        std::memcpy(&image.values[kChannels * pixel], &value, sizeof value);
    });
    return image;
}

Image id_pass(const Sightings& seen, uint32_t Label::*id) {
    constexpr uint32_t kLargestId = 1U << 24;  // Floats hold every whole number up to this.
    if (std::ranges::any_of(seen.surfaces, [&](const LabelledSurface& one) { return one.label.*id > kLargestId; }))
        fail("a pass tells at most {} ids apart, and the scene has more; use fewer copies or characters", kLargestId);
    Image image = pass_of(seen, [&](size_t, const LabelledSurface& surface) { return float(surface.label.*id); });
    image.holds_integers = true;
    return image;
}

Image object_position_pass(const Sightings& seen, const InstanceList& list) {
    std::vector<glm::dmat3> to_model;
    to_model.reserve(list.instances.size());
    for (const LabelledInstance& instance : list.instances) {
        const glm::dmat3 axes(instance.to_world);
        to_model.push_back(glm::determinant(axes) != 0 ? glm::inverse(axes) : glm::dmat3(0));
    }
    return pass_of(seen, [&](size_t pixel, const LabelledSurface&) {
        const uint32_t index = list.instance_of[seen.hits[pixel].instance];
        return vec3(to_model[index] * (seen.point_at(pixel) - glm::dvec3(list.instances[index].to_world[3])));
    });
}

class Labeller {
public:
    Labeller(const LabelRequest& request, SurfaceFinder& finder, PointMeshes& points)
        : request_(request), finder_(finder), points_(points) {}

    Frame run() {
        show(request_.now);
        const LabelView view{request_.now.camera, request_.size};
        const Sightings seen{request_.now.snapshot, view, finder_.surfaces(), finder_.look(view, {})};
        add_surface_passes(seen);
        if (request_.objects || wants(Pass::object_position)) {
            const InstanceList list(seen.snapshot, seen.surfaces);
            add(Pass::object_position, [&] { return object_position_pass(seen, list); });
            if (request_.objects) frame_.objects = object_records(seen, list, finder_);
        }
        // Both are found before the finder shows another snapshot.
        std::optional<Flow> back, ahead;
        if (wants(Pass::motion) || wants(Pass::flow_backward) || wants(Pass::occluded_backward))
            back.emplace(seen, request_.before.snapshot, LabelView{request_.before.camera, request_.size});
        if (wants(Pass::flow_forward) || wants(Pass::occluded_forward))
            ahead.emplace(seen, request_.after.snapshot, LabelView{request_.after.camera, request_.size});
        if (back) add(Pass::motion, [&flow = *back] { return flow.offsets(-1); });
        if (back) add_flow(*back, request_.before, Pass::flow_backward, Pass::occluded_backward);
        if (ahead) add_flow(*ahead, request_.after, Pass::flow_forward, Pass::occluded_forward);
        return std::move(frame_);
    }

private:
    bool wants(Pass pass) const { return std::ranges::count(request_.passes, pass) > 0; }

    template <typename Make>
    void add(Pass pass, const Make& make) {
        if (wants(pass)) frame_.passes[pass] = make();
    }

    /// Lights are left out, as their tables would be made for nothing.
    void show(const LabelledInstant& instant) {
        const Snapshot& whole = instant.snapshot;
        shown_ = {.time = whole.time,
                  .camera = whole.camera,
                  .drawables = points_.in_place_of(whole.drawables, instant.camera),
                  .crowds = whole.crowds,
                  .terrain = whole.terrain,
                  .terrain_class_id = whole.terrain_class_id};
        finder_.show(shown_, request_.size);
    }

    void add_surface_passes(const Sightings& seen) {
        const auto depth_at = [&](size_t pixel, const LabelledSurface&) { return float(seen.depth_at(pixel)); };
        const auto id_at = [](size_t, const LabelledSurface& surface) { return float(surface.object_id); };
        const auto point_at = [&](size_t pixel, const LabelledSurface&) { return vec3(seen.point_at(pixel)); };
        add(Pass::depth, [&] { return pass_of(seen, depth_at); });
        add(Pass::id, [&] { return pass_of(seen, id_at); });
        add(Pass::position, [&] { return pass_of(seen, point_at); });
        add(Pass::instance, [&] { return id_pass(seen, &Label::instance_id); });
        add(Pass::part, [&] { return id_pass(seen, &Label::part_id); });
        add(Pass::class_id, [&] { return id_pass(seen, &Label::class_id); });
    }

    void add_flow(const Flow& flow, const LabelledInstant& other, Pass offsets, Pass occlusion) {
        add(offsets, [&] { return flow.offsets(1); });
        add(occlusion, [&] {
            show(other);
            return flow.occlusion(finder_);
        });
    }

    const LabelRequest& request_;
    SurfaceFinder& finder_;
    PointMeshes& points_;
    Snapshot shown_;
    Frame frame_;
};

}  // namespace

Frame find_labels(const LabelRequest& request, SurfaceFinder& finder, PointMeshes& points) {
    constexpr double kBytesPerPixel = 60, kBytesPerPassPixel = 20;
    check_memory(
        (kBytesPerPixel + kBytesPerPassPixel * double(request.passes.size())) * request.size.x * request.size.y,
        fmt::format("labelling {}x{} pixels", request.size.x, request.size.y), "use a smaller size");
    return Labeller(request, finder, points).run();
}

}  // namespace dewdrop::trace
