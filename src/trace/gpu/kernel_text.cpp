#include "trace/gpu/kernel_text.hpp"

namespace dewdrop::trace {

std::span<const shader::SourceFile> kernel_text() {
    static constexpr shader::SourceFile kFiles[] = {
#include "trace_kernel_text.inc"
    };
    return kFiles;
}

}  // namespace dewdrop::trace
