#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "shader/compiler.hpp"

namespace dewdrop::shader {

/// A request to the worker that runs glslang: a Compilation that owns its text.
struct Job {
    enum class Output : uint8_t { text, spirv, optimized_spirv };
    using Files = std::vector<std::pair<std::string, std::string>>;

    Output output = Output::text;
    Stage stage = Stage::compute;
    std::string text;
    std::vector<std::string> source_names;
    Files includes;
};

inline auto transferred_fields(Job& it) {
    return std::tie(it.output, it.stage, it.text, it.source_names, it.includes);
}

}  // namespace dewdrop::shader
