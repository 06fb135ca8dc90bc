#include "render/shaders/scene_kernels.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "render/geometry/geometry.h"
#include "render/shaders/kernel_text.hpp"

namespace dewdrop::render {
namespace {

uint32_t features_of(const DrawSet& draws, Reads reads) {
    const bool has_textures = reads >= Reads::coverage && (draws.flags & ((1u << kMapCount) - 1)) != 0;
    return (has_textures ? kFeatureTextures : 0) | ((draws.flags & kDrawPosed) != 0 ? kFeaturePoses : 0) |
           ((draws.flags & kDrawTerrain) != 0 ? kFeatureTerrain : 0);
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

/// The materials come first, where none of the engine's names is in their way.
std::string text_around(std::span<const shader::Use> uses, std::string_view path, uint32_t features, Reads reads) {
    constexpr std::string_view version = "#version 460";
    const std::string file = fmt::format("render/{}", path);
    const std::string_view kernel = std::ranges::find(kernel_text(), file, &shader::SourceFile::first)->second;
    return fmt::format("{}\n#define SHADER_MATERIALS\n#define FEATURES {}u\n{}{}{}", version, features,
                       reads == Reads::positions ? "#define POSITIONS_ONLY\n" : "", shader::link(uses),
                       kernel.substr(kernel.find(version) + version.size()));
}

shader::Stage stage_of(std::string_view path) {
    return path.ends_with(".vert.glsl")   ? shader::Stage::vertex
           : path.ends_with(".frag.glsl") ? shader::Stage::fragment
                                          : shader::Stage::compute;
}

}  // namespace

void SceneKernels::set_shaders(std::vector<SceneShader> shaders) {
    shaders_ = std::move(shaders);
}

gpu::Kernel SceneKernels::get(const KernelSource& source, const DrawSet& draws, Reads reads,
                              const glm::uvec3& constants) {
    const gpu::Constants values{features_of(draws, reads), constants.x, constants.y, constants.z};
    const bool rigid_only = (values[0] & (kFeaturePoses | kFeatureTerrain)) == 0;
    const std::vector<shader::Use> uses = uses_for(shaders_, draws, reads);
    if (std::ranges::none_of(uses, [](const shader::Use& use) { return use.vertex || use.surface; }))
        return {rigid_only ? source.rigid_only : source.general, values};

    Build& build = builds_[{source.path, reads, values[0], draws.shaders.to_ullong()}];
    if (build.shaders == shaders_) return {build.code, values};
    if (std::string text = text_around(uses, source.path, values[0], reads); text != build.text) {
        shader::Compilation compilation{stage_of(source.path), text, kernel_text(), {std::string(source.path)}, true};
        for (const shader::Use& use : uses) compilation.source_names.push_back(use.shader->name);
        std::vector<uint32_t> code = shader::compile_cached(compilation);
        device_.forget(build.code);
        build = {std::move(text), std::move(code)};
    }
    build.shaders = shaders_;
    return {build.code, values};
}

}  // namespace dewdrop::render
