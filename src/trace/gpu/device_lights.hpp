#pragma once

#include "gpu_scene/rays/ray_scene.hpp"
#include "trace/gpu/device_arrays.hpp"
#include "trace/scene/trace_scene.hpp"

namespace dewdrop::trace {

/// The tables from which the GPU chooses lights. Each is made again only when what it was made from changes.
class DeviceLights {
public:
    explicit DeviceLights(gpu::Device& device) : sky_arrays_(device), local_arrays_(device) {}

    LightsView update(const gpu_scene::RayScene& scene, const Snapshot& snapshot, const glm::dvec3& origin);
    /// Placement::first_emitter, for the first copy of each of the scene's members.
    const std::vector<uint32_t>& first_emitters() const { return first_emitters_; }

private:
    /// Emissive drawables, with the number of each one's first instance.
    struct Emitters {
        DrawableList drawables;
        std::vector<uint32_t> first_instances;
        glm::dvec3 origin{0};

        bool operator==(const Emitters&) const = default;
    };

    Emitters find_emitters(const gpu_scene::RayScene& scene, double time, const glm::dvec3& origin);
    LightTables make_local_tables(std::span<const Light> lights) const;

    std::optional<Environment> environment_;
    DeviceArrays sky_arrays_;
    LightsView sky_{};
    float sky_peak_share_ = 0;

    Emitters emitters_;
    std::optional<TraceScene> emitter_scene_;
    std::vector<uint32_t> first_emitters_;
    std::optional<std::vector<Light>> lights_;
    DeviceArrays local_arrays_;
    LightsView local_{};
};

}  // namespace dewdrop::trace
