#pragma once

#include "trace/accel/accelerator.hpp"
#include "trace/scene/trace_scene.hpp"
#include "trace/transport/path.h"

namespace dewdrop::trace {

/// Traces the rays that paths ask for, on one thread, and counts them.
class CpuRays {
public:
    CpuRays(const TraceScene& scene, const LightTables& lights, const Accelerator& accelerator)
        : view_(scene.view(kOnHost)),
          accelerator_(&accelerator),
          has_cut_outs_((scene.optics.any_flags & kCutOut) != 0),
          has_panes_((scene.optics.any_flags & kThinWall) != 0),
          has_single_sides_((scene.optics.all_flags & kDoubleSided) == 0) {
        view_.lights = lights.view(kOnHost);
    }

    const SceneView& view() const { return view_; }
    uint64_t count() const { return count_; }

    /// What the path's ray hits. Before its first bounce, a path that is `from_camera` passes through back faces.
    Intersection closest(const Path& path, bool from_camera = true) {
        ++count_;
        Coverage coverage;
        return accelerator_->closest(query_for(path, from_camera && path.bounces == 0, coverage));
    }

    /// The same for paths that have just left the camera.
    void closest(std::span<const Path, kPacketSize> paths, std::span<Intersection, kPacketSize> hits) {
        count_ += kPacketSize;
        std::array<Coverage, kPacketSize> coverages;
        std::array<Query, kPacketSize> queries;
        for (uint32_t i = 0; i < kPacketSize; ++i) queries[i] = query_for(paths[i], true, coverages[i]);
        accelerator_->closest(queries, hits);
    }

    /// The light that a shadow ray brings to `source`. `key` is the coverage key of the ray that hit there.
    vec3 arriving(const ShadowRay& shadow, const Intersection& source, uint32_t key) {
        if (shadow.radiance == vec3(0) || shadow.distance == 0) return shadow.radiance;
        ++count_;
        Coverage coverage;
        Query query{shadow.origin, 0, shadow.direction, shadow.distance, source.triangle, source.instance};
        if (has_cut_outs_) query.filter = coverage.filter_for(view_, shadow.direction, false, shadow_coverage_key(key));
        if (!has_panes_) return accelerator_->any(query) ? vec3(0) : shadow.radiance;
        return shadow.radiance * through_panes(query);
    }

private:
    /// The state of one ray's HitFilter.
    struct Coverage {
        const HitFilter* filter_for(const SceneView& scene, const vec3& ray_direction, bool culls, uint32_t ray_key) {
            view = &scene;
            direction = ray_direction;
            key = ray_key;
            filter = {accepts, this, culls};
            return &filter;
        }
        static bool accepts(void* context, const Intersection& hit);

        HitFilter filter;
        const SceneView* view;
        vec3 direction;
        uint32_t key;
    };

    Query query_for(const Path& path, bool from_camera, Coverage& coverage) const {
        Query query{path.origin, path.near, path.direction, kFarthest, path.source_triangle, path.source_instance};
        const bool culls = from_camera && has_single_sides_;
        if (culls || has_cut_outs_)
            query.filter = coverage.filter_for(view_, path.direction, culls, coverage_key(path));
        return query;
    }

    vec3 through_panes(Query query) const;

    SceneView view_;
    const Accelerator* accelerator_;
    bool has_cut_outs_;
    bool has_panes_;
    bool has_single_sides_;
    uint64_t count_ = 0;
};

}  // namespace dewdrop::trace
