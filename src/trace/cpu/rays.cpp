#include "trace/cpu/rays.hpp"

namespace dewdrop::trace {

bool CpuRays::Coverage::accepts(void* context, const Intersection& hit) {
    const auto& ray = *static_cast<const Coverage*>(context);
    return stops_ray(*ray.view, hit, ray.direction, ray.filter.sees_all, ray.key);
}

vec3 CpuRays::through_panes(Query query) const {
    vec3 kept(1);
    for (uint32_t pane = 0; pane <= kMaxPanes && kept != vec3(0); ++pane) {
        const Intersection hit = accelerator_->closest(query);
        if (hit.triangle == kNone) return kept;
        kept *= shadow_transmittance(view_, hit, query.direction);
        query.near = just_past(hit.distance);
    }
    return vec3(0);
}

}  // namespace dewdrop::trace
