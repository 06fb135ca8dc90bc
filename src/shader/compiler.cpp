#include "shader/compiler.hpp"

#include "core/transfer.hpp"
#include "core/worker.hpp"
#include "shader/job.hpp"

namespace dewdrop::shader {
namespace {

std::string run_glslang(const Job& job) {
    // Optimising inlines every material into a kernel; anything else takes a fraction of a second.
    constexpr WorkerLimits kToCheck{uint64_t{1} << 30, 10}, kToOptimize{uint64_t{4} << 30, 120};
    // It outlives the call because glslang takes 0.2 s to build its tables. No result depends on an earlier one.
    static Worker worker("glslang-worker");
    try {
        return worker.ask(to_bytes(job), job.output == Job::Output::optimized_spirv ? kToOptimize : kToCheck);
    } catch (const WorkerFailure& failure) {
        fail("{}: the shader compiler {}; simplify its macros, arrays and nested calls", job.source_names.back(),
             failure.what());
    }
}

}  // namespace

std::string preprocess(std::string_view text, const std::string& name) {
    return run_glslang({.text = std::string(text), .source_names = {name}});
}

std::vector<uint32_t> compile(const Compilation& compilation) {
    return from_bytes<std::vector<uint32_t>>(
        run_glslang({compilation.optimize ? Job::Output::optimized_spirv : Job::Output::spirv,
                     compilation.stage,
                     compilation.text,
                     compilation.source_names,
                     {compilation.includes.begin(), compilation.includes.end()}}));
}

std::string compiler_version() {
    return DEWDROP_GLSLANG_VERSION;
}

}  // namespace dewdrop::shader
