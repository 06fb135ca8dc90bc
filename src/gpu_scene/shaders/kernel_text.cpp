#include "gpu_scene/shaders/kernel_text.hpp"

namespace dewdrop::gpu_scene {

std::span<const shader::SourceFile> shared_kernel_text() {
    static constexpr shader::SourceFile kFiles[] = {
#include "shared_kernel_text.inc"
    };
    return kFiles;
}

}  // namespace dewdrop::gpu_scene
