#pragma once

#include "accel/accelerator.hpp"
#include "trace/scene/trace_scene.hpp"
#include "trace/transport/path.h"

namespace dewdrop::trace {

/// Traces the rays that paths ask for, on one thread, and counts them.
class CpuRays {
public:
    /// The state of one query's HitFilter, which must stay in place while that is traced.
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

    CpuRays(const TraceScene& scene, const LightTables& lights, const Accelerator& accelerator)
        : view_(scene.view(kOnHost)),
          accelerator_(&accelerator),
          has_cut_outs_((scene.optics.any_flags & kCutOut) != 0),
          has_panes_((scene.optics.any_flags & kThinWall) != 0),
          has_single_sides_((scene.optics.all_flags & kDoubleSided) == 0) {
        view_.lights = lights.view(kOnHost);
    }

    const SceneView& view() const { return view_; }
    bool has_cut_outs() const { return has_cut_outs_; }
    uint64_t count() const { return count_; }

    /// Before its first bounce, a path that is `from_camera` passes through back faces.
    Query query_for(const Path& path, bool from_camera, Coverage& coverage) const {
        Query query{path.origin, path.near, path.direction, kFarthest, path.source_triangle, path.source_instance};
        const bool culls = from_camera && has_single_sides_ && path.bounces == 0;
        if (culls || has_cut_outs_)
            query.filter = coverage.filter_for(view_, path.direction, culls, coverage_key(path));
        return query;
    }

    /// For a shadow ray from `source`. `key` is the coverage key of the ray that hit there.
    Query query_for(const ShadowRay& shadow, const Intersection& source, uint32_t key, Coverage& coverage) const {
        Query query{shadow.origin, 0, shadow.direction, shadow.distance, source.triangle, source.instance};
        if (has_cut_outs_) query.filter = coverage.filter_for(view_, shadow.direction, false, shadow_coverage_key(key));
        return query;
    }

    Intersection closest(const Path& path, bool from_camera = true) {
        ++count_;
        Coverage coverage;
        return accelerator_->closest(query_for(path, from_camera, coverage));
    }

    void closest(std::span<const Query> queries, Bundle bundle, Intersection* hits) {
        count_ += queries.size();
        accelerator_->closest(queries, bundle, hits);
    }

    void any(std::span<const Query> queries, Intersection* hits) {
        count_ += queries.size();
        accelerator_->any(queries, hits);
    }

    /// The share of light that gets along a shadow ray, given whether that has any hit.
    vec3 transmittance(const Query& query, bool has_hit) const {
        return has_panes_ && has_hit ? through_panes(query) : vec3(static_cast<float>(!has_hit));
    }

private:
    vec3 through_panes(Query query) const;

    SceneView view_;
    const Accelerator* accelerator_;
    bool has_cut_outs_;
    bool has_panes_;
    bool has_single_sides_;
    uint64_t count_ = 0;
};

}  // namespace dewdrop::trace
