#include "trace/cpu/path_batch.hpp"

#include <numeric>

#include "accel/in_place.hpp"

namespace dewdrop::trace {

void PathBatch::start(uint32_t count, float most_indirect) {
    most_indirect_ = most_indirect;
    size_ = count;
    std::iota(places_.begin(), places_.begin() + count, 0);
}

void PathBatch::find_hits(CpuRays& rays) {
    for (uint32_t i = 0; i < size_; ++i) {
        SET_IN_PLACE(queries_[i], rays.query_for(path(i), true, coverages_[i]));
        coverage_keys_[i] = rays.has_cut_outs() ? coverage_key(path(i)) : 0;
        shadows[i].radiance = vec3(0);
    }
    for (uint32_t i = 0; most_indirect_ > 0 && i < size_; ++i)
        before_[i] = {path(i).gathered, path(i).is_sharp, path(i).bounces};
    rays.closest({queries_.data(), size_}, path(0).steps == 0 ? Bundle::coherent : Bundle::scattered, hits.data());
}

void PathBatch::clamp_indirect_light() {
    for (uint32_t i = 0; i < size_; ++i) {
        const auto& [gathered, is_sharp, bounces] = before_[i];
        vec3 found = vec3(path(i).gathered) - gathered;
        clamp_indirect(most_indirect_, is_sharp, bounces, found, shadows[i]);
        path(i).gathered = vec4(gathered + found, path(i).gathered.w);
    }
}

void PathBatch::finish_step(CpuRays& rays) {
    if (most_indirect_ > 0) clamp_indirect_light();
    // Lists are made without branches, since which paths go into them is unpredictable.
    uint32_t lit = 0;
    for (uint32_t i = 0; i < size_; ++i) {
        shadowed_[lit] = i;
        lit += average(shadows[i].radiance) > 0 ? 1 : 0;
    }
    for (uint32_t i = 0; i < lit; ++i) {
        const uint32_t live = shadowed_[i];
        SET_IN_PLACE(queries_[i], rays.query_for(shadows[live], hits[live], coverage_keys_[live], coverages_[i]));
    }
    rays.any({queries_.data(), lit}, blockers_.data());
    for (uint32_t i = 0; i < lit; ++i) {
        gather(path(shadowed_[i]),
               shadows[shadowed_[i]].radiance * rays.transmittance(queries_[i], blockers_[i].triangle != kNone));
    }

    uint32_t alive = 0;
    for (uint32_t i = 0; i < size_; ++i) {
        const uint32_t goes_on = is_alive(path(i)) ? 1 : 0;
        places_[alive] = places_[i];
        alive += goes_on;
    }
    size_ = alive;
}

}  // namespace dewdrop::trace
