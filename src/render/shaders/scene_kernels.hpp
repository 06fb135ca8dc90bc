#pragma once

#include <bitset>
#include <map>

#include "gpu/device.hpp"
#include "shader/code.hpp"

namespace dewdrop::render {

constexpr size_t kMostShaders = 64;

/// Draws that follow one another, and what any of them has.
struct DrawSet {
    uint32_t first = 0;  ///< These two count instances, through all the draws.
    uint32_t count = 0;
    uint32_t flags = 0;
    std::bitset<kMostShaders> shaders;

    DrawSet operator+(const DrawSet& next) const {
        return {first, count + next.count, flags | next.flags, shaders | next.shaders};
    }
};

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

    /// `constants` are the kernel's own, which follow the features.
    gpu::Kernel get(const KernelSource& source, const DrawSet& draws, Reads reads, const glm::uvec3& constants = {});

private:
    struct Build {
        std::string text;
        std::vector<uint32_t> code;
        std::vector<SceneShader> shaders;  ///< The last for which `text` was found to be right.
    };

    gpu::Device& device_;
    std::vector<SceneShader> shaders_;
    std::map<std::tuple<std::string_view, Reads, uint32_t, uint64_t>, Build> builds_;
};

}  // namespace dewdrop::render
