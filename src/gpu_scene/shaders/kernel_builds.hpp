#pragma once

#include <list>
#include <map>

#include "gpu/device.hpp"
#include "shader/code.hpp"
#include "shader/compiler.hpp"

namespace dewdrop::gpu_scene {

/// Compiles kernels around shader materials, and keeps the last few builds of each. Use and destroy it with the
/// device's lock held.
class KernelBuilds {
public:
    /// `own_text` is that of the caller's layer, if it is above this one. Optimising takes longer, and saves a
    /// software driver time in each later process.
    KernelBuilds(gpu::Device& device, std::span<const shader::SourceFile> own_text, bool optimizes);
    ~KernelBuilds();
    KernelBuilds(const KernelBuilds&) = delete;
    KernelBuilds& operator=(const KernelBuilds&) = delete;

    /// `path` is from src/. The kernel is compiled with SHADER_MATERIALS, after the lines of `defines`.
    gpu::Spirv get(const std::string& path, const std::string& defines, std::span<const shader::Use> uses);

private:
    using Codes = std::vector<std::shared_ptr<const ShaderCode>>;

    struct Build {
        std::string text;
        std::vector<uint32_t> code;
        Codes materials;  ///< The last for which `text` was found to be right.
    };

    std::string text_around(const std::string& path, const std::string& defines,
                            std::span<const shader::Use> uses) const;

    gpu::Device& device_;
    std::vector<shader::SourceFile> files_;
    bool optimizes_;
    /// By path, defines and which functions are used. A few each, the one used last first, so that worlds with
    /// different shaders can take turns.
    std::map<std::tuple<std::string, std::string, std::vector<bool>>, std::list<Build>> builds_;
};

/// Whether a kernel has any function of a material to run.
bool runs_any(std::span<const shader::Use> uses);

}  // namespace dewdrop::gpu_scene
