#include "gpu_scene/shaders/kernel_builds.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <dewdrop/error.hpp>

#include "gpu_scene/shaders/kernel_text.hpp"

namespace dewdrop::gpu_scene {
namespace {

shader::Stage stage_of(std::string_view path) {
    return path.ends_with(".vert.glsl")   ? shader::Stage::vertex
           : path.ends_with(".frag.glsl") ? shader::Stage::fragment
                                          : shader::Stage::compute;
}

}  // namespace

bool runs_any(std::span<const shader::Use> uses) {
    return std::ranges::any_of(uses, [](const shader::Use& use) { return use.vertex || use.surface; });
}

KernelBuilds::KernelBuilds(gpu::Device& device, std::span<const shader::SourceFile> own_text, bool optimizes)
    : device_(device), files_(own_text.begin(), own_text.end()), optimizes_(optimizes) {
    std::ranges::copy(shared_kernel_text(), std::back_inserter(files_));
}

KernelBuilds::~KernelBuilds() {
    try {
        for (const auto& [key, builds] : builds_) {
            for (const Build& build : builds) device_.forget(build.code);
        }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a lost device runs no more kernels.
    }
}

/// The materials come first, where none of the engine's names is in their way.
std::string KernelBuilds::text_around(const std::string& path, const std::string& defines,
                                      std::span<const shader::Use> uses) const {
    constexpr std::string_view version = "#version 460";
    const std::string_view kernel = std::ranges::find(files_, path, &shader::SourceFile::first)->second;
    return fmt::format("{}\n#define SHADER_MATERIALS\n{}{}{}", version, defines, shader::link(uses),
                       kernel.substr(kernel.find(version) + version.size()));
}

gpu::Spirv KernelBuilds::get(const std::string& path, const std::string& defines, std::span<const shader::Use> uses) {
    std::vector<bool> functions;
    Codes materials;
    for (const auto& [shader, vertex, surface] : uses) {
        functions.insert(functions.end(), {vertex, surface});
        materials.push_back(shader->code);
    }
    std::list<Build>& builds = builds_[{path, defines, functions}];
    auto build = std::ranges::find(builds, materials, &Build::materials);
    if (build == builds.end()) {
        std::string text = text_around(path, defines, uses);
        build = std::ranges::find(builds, text, &Build::text);
        if (build == builds.end()) {
            shader::Compilation compilation{stage_of(path), text, files_, {path}, optimizes_};
            for (const shader::Use& use : uses) compilation.source_names.push_back(use.shader->name);
            std::vector<uint32_t> code = shader::compile_cached(compilation);
            build = builds.insert(builds.begin(), {std::move(text), std::move(code)});
        }
        build->materials = std::move(materials);
    }
    builds.splice(builds.begin(), builds, build);
    constexpr size_t kMostBuilds = 4;
    if (builds.size() > kMostBuilds) {
        device_.forget(builds.back().code);
        builds.pop_back();
    }
    return build->code;
}

}  // namespace dewdrop::gpu_scene
