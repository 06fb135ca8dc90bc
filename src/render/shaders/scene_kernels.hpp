#pragma once

#include <map>

#include "gpu/device.hpp"
#include "shader/code.hpp"

namespace dewdrop::render {

/// How much of the materials a kernel evaluates.
enum class Reads : uint8_t {
    nothing,
    positions,  ///< Vertex functions.
    coverage,   ///< And the surface functions that can make holes.
    surfaces,   ///< And all the others.
};

/// A kernel that reads geometry, and its builds that are compiled in.
struct KernelSource {
    std::string_view path;  ///< From src/render/.
    gpu::Spirv general;
    gpu::Spirv rigid_only = general;  ///< Without poses and terrain.
};

struct SceneShader {
    std::shared_ptr<const Shader> shader;
    bool makes_holes = false;

    bool operator==(const SceneShader&) const = default;
};

/// Gives the build of a kernel that suits the scene, and compiles one around its shader materials if need be.
class SceneKernels {
public:
    explicit SceneKernels(gpu::Device& device) : device_(device) {}

    /// Draw::shader counts from 1 in this list.
    void set_shaders(std::vector<SceneShader> shaders);

    /// The first of the constants is the scene's features.
    gpu::Kernel get(const KernelSource& source, Reads reads, const gpu::Constants& constants);

private:
    struct Build {
        std::string text;
        std::vector<uint32_t> code;
        std::vector<SceneShader> shaders;  ///< The last for which `text` was found to be right.
    };

    gpu::Device& device_;
    std::vector<SceneShader> shaders_;
    std::map<std::tuple<std::string_view, Reads, bool>, Build> builds_;
};

}  // namespace dewdrop::render
