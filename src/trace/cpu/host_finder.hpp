#pragma once

#include "trace/cpu/host_scene.hpp"
#include "trace/labels/surface_finder.hpp"

namespace dewdrop::trace {

/// Finds surfaces on the CPU. `scene` must outlive it.
class HostFinder : public SurfaceFinder {
public:
    HostFinder(HostScene& scene, AcceleratorType type, WarningHandler on_warning)
        : scene_(scene), type_(type), on_warning_(std::move(on_warning)) {}

    void show(const Snapshot& snapshot, uvec2 size) override;
    std::vector<Intersection> look(const LabelView& view, std::span<const vec2> places) override;
    void measure(const LabelView& view, std::span<const uint32_t> outline_of, std::span<Outline> outlines) override;
    void mark(const LabelView& view, std::span<const uint32_t> outline_of, std::span<const Outline> outlines,
              std::span<uint32_t> marks) override;

private:
    /// The nearest hit that shows and for whose surface `stops_at` holds.
    template <typename StopsAt>
    Intersection cast(const CameraModel& camera, vec2 place, const StopsAt& stops_at) const;
    /// Calls `visit(pixel, surface)` for all that each pixel's ray meets, on any thread.
    template <typename Visit>
    void for_each_layer(const LabelView& view, const Visit& visit) const;

    HostScene& scene_;
    AcceleratorType type_;
    WarningHandler on_warning_;
    SceneView view_{};
    std::vector<uint32_t> nearest_;  ///< The surface at each pixel.
};

}  // namespace dewdrop::trace
