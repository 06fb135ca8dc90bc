#include "batch/rays/ray_kernels.hpp"

#include "gather_light.comp.hpp"
#include "render/shaders/kernel_text.hpp"
#include "scan.comp.hpp"
#include "trace_views.comp.hpp"

namespace dewdrop::batch {
namespace {

/// Stacks come in a few sizes, so that scenes share kernels in the driver's cache.
constexpr uint32_t kStackStep = 8;

std::vector<shader::SourceFile> kernel_text() {
    std::vector<shader::SourceFile> files{
#include "batch_kernel_text.inc"
    };
    files.insert(files.end(), render::kernel_text().begin(), render::kernel_text().end());
    return files;
}

}  // namespace

RayKernels::RayKernels(gpu::Device& device, const ResidentBodies& bodies, uint32_t tlas_depth)
    : builds_(device, kernel_text(), !device.info().is_gpu),
      features_(bodies.features()),
      stack_size_(groups_for(tlas_depth + bodies.depth(), kStackStep) * kStackStep) {
    for (const auto& shader : bodies.shaders())
        uses_.push_back({shader.get(), false, shader->code->has_surface_function});
}

gpu::Kernel RayKernels::get(gpu::Spirv builtin, const std::string& path, uvec2 own_constants) {
    return {gpu_scene::runs_any(uses_) ? builds_.get(path, "", uses_) : builtin,
            {features_, stack_size_, own_constants.x, own_constants.y}};
}

bool RayKernels::can_find_first_hits(const BatchScene& scene) const {
    // The environment's sun is one more light.
    return (features_ & kFeatureCutOuts) == 0 && scene.light_count < kMostMaskedLights &&
           uint64_t{scene.body_count} << scene.triangle_bits <= UINT32_MAX;
}

gpu::Kernel RayKernels::trace_views(bool gathers, bool knows_first_hits) {
    return get(spirv::trace_views_comp, "batch/views/trace_views.comp.glsl", {gathers, knows_first_hits});
}

gpu::Kernel RayKernels::gather_light(uint32_t tile_side) {
    return get(spirv::gather_light_comp, "batch/views/gather_light.comp.glsl", {tile_side, 0});
}

gpu::Kernel RayKernels::scan() {
    return get(spirv::scan_comp, "batch/rays/scan.comp.glsl");
}

}  // namespace dewdrop::batch
