#include "render/shaders/scene_kernels.hpp"

#include <fmt/core.h>

#include "gpu_scene/geometry.h"
#include "render/shaders/kernel_text.hpp"

namespace dewdrop::render {
namespace {

uint32_t features_of(const DrawSet& draws, Reads reads) {
    const bool has_textures = reads >= Reads::coverage && (draws.flags & kAllMaps) != 0;
    const bool has_finishes = reads == Reads::surfaces && (draws.flags & kMaterialFinished) != 0;
    return (has_textures ? kFeatureTextures : 0) | ((draws.flags & kDrawPosed) != 0 ? kFeaturePoses : 0) |
           ((draws.flags & kDrawTerrain) != 0 ? kFeatureTerrain : 0) | (has_finishes ? kFeatureFinishes : 0);
}

std::vector<shader::Use> uses_for(std::span<const SceneShader> shaders, const DrawSet& draws, Reads reads) {
    std::vector<shader::Use> uses;
    for (const auto& [shader, makes_holes] : shaders) {
        const bool is_used = draws.shaders[uses.size()] && reads != Reads::nothing;
        const bool reads_surface = reads == Reads::surfaces || (reads == Reads::coverage && makes_holes);
        uses.push_back({shader.get(), shader->code->has_vertex_function && is_used,
                        shader->code->has_surface_function && is_used && reads_surface});
    }
    return uses;
}

}  // namespace

SceneKernels::SceneKernels(gpu::Device& device) : builds_(device, kernel_text(), true) {}

void SceneKernels::set_shaders(std::vector<SceneShader> shaders) {
    shaders_ = std::move(shaders);
}

gpu::Kernel SceneKernels::get(const KernelSource& source, const DrawSet& draws, Reads reads,
                              const glm::uvec3& constants) {
    const gpu::Constants values{features_of(draws, reads), constants.x, constants.y, constants.z};
    const bool rigid_only = (values[0] & (kFeaturePoses | kFeatureTerrain | kFeatureFinishes)) == 0;
    const std::vector<shader::Use> uses = uses_for(shaders_, draws, reads);
    if (!runs_any(uses)) return {rigid_only ? source.rigid_only : source.general, values};
    const std::string defines =
        fmt::format("#define FEATURES {}u\n{}", values[0], reads == Reads::positions ? "#define POSITIONS_ONLY\n" : "");
    return {builds_.get(fmt::format("render/{}", source.path), defines, uses), values};
}

}  // namespace dewdrop::render
