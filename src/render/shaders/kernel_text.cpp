#include "render/shaders/kernel_text.hpp"

namespace dewdrop::render {

std::span<const shader::SourceFile> kernel_text() {
    static constexpr shader::SourceFile kFiles[] = {
#include "kernel_text.inc"
    };
    return kFiles;
}

}  // namespace dewdrop::render
