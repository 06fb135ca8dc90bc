#include "render/shaders/scene_kernels.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "render/geometry/geometry.h"
#include "render/shaders/kernel_text.hpp"

namespace dewdrop::render {
namespace {

std::vector<shader::Use> uses_for(std::span<const SceneShader> shaders, Reads reads) {
    std::vector<shader::Use> uses;
    for (const auto& [shader, makes_holes] : shaders) {
        const bool reads_surface = reads == Reads::surfaces || (reads == Reads::coverage && makes_holes);
        uses.push_back({shader.get(), shader->code->has_vertex_function && reads != Reads::nothing,
                        shader->code->has_surface_function && reads_surface});
    }
    return uses;
}

/// The materials come first, where none of the engine's names is in their way.
std::string text_around(std::span<const shader::Use> uses, std::string_view path, bool rigid_only) {
    constexpr std::string_view version = "#version 460";
    const std::string file = fmt::format("render/{}", path);
    const std::string_view kernel = std::ranges::find(kernel_text(), file, &shader::SourceFile::first)->second;
    return fmt::format("{}\n#define SHADER_MATERIALS\n{}{}{}", version, rigid_only ? "#define RIGID_ONLY\n" : "",
                       shader::link(uses), kernel.substr(kernel.find(version) + version.size()));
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

gpu::Kernel SceneKernels::get(const KernelSource& source, Reads reads, const gpu::Constants& constants) {
    const bool rigid_only = (constants[0] & (kFeaturePoses | kFeatureTerrain)) == 0;
    const std::vector<shader::Use> uses = uses_for(shaders_, reads);
    if (std::ranges::none_of(uses, [](const shader::Use& use) { return use.vertex || use.surface; }))
        return {rigid_only ? source.rigid_only : source.general, constants};

    Build& build = builds_[{source.path, reads, rigid_only}];
    if (build.shaders == shaders_) return {build.code, constants};
    if (std::string text = text_around(uses, source.path, rigid_only); text != build.text) {
        shader::Compilation compilation{stage_of(source.path), text, kernel_text(), {std::string(source.path)}, true};
        for (const shader::Use& use : uses) compilation.source_names.push_back(use.shader->name);
        std::vector<uint32_t> code = shader::compile_cached(compilation);
        device_.forget(build.code);
        build = {std::move(text), std::move(code)};
    }
    build.shaders = shaders_;
    return {build.code, constants};
}

}  // namespace dewdrop::render
