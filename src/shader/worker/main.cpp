// The program that runs glslang, which a shader can crash or exhaust.

#include <algorithm>
#include <sstream>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "core/transfer.hpp"
#include "core/worker.hpp"
#include "shader/job.hpp"

namespace dewdrop::shader {
namespace {

constexpr int kGlslVersion = 460;
constexpr auto kRules = EShMessages(EShMsgSpvRules | EShMsgVulkanRules | EShMsgSuppressWarnings);

class Includer : public glslang::TShader::Includer {
public:
    explicit Includer(const Job::Files& files) : files_(files) {}

    IncludeResult* includeLocal(const char* path, const char* /*from*/, size_t /*depth*/) override {
        const auto file = std::ranges::find(files_, path, &Job::Files::value_type::first);
        return file == files_.end() ? nullptr
                                    : new IncludeResult(path, file->second.data(), file->second.size(), nullptr);
    }
    void releaseInclude(IncludeResult* result) override { delete result; }

private:
    const Job::Files& files_;
};

EShLanguage language_of(Stage stage) {
    return stage == Stage::compute ? EShLangCompute : stage == Stage::vertex ? EShLangVertex : EShLangFragment;
}

/// A glslang shader with its text, which must outlive it.
struct Unit {
    Unit(Stage stage, std::string_view text) : shader(language_of(stage)), start(text.data()), size(text.size()) {
        shader.setStringsWithLengths(&start, &size, 1);
        shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientVulkan, 100);
        shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_3);
        shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_6);
    }

    glslang::TShader shader;
    const char* start;
    int size;
};

/// A log has lines such as "ERROR: 1:12: 'tint' : undeclared identifier", where 1 numbers the source.
[[noreturn]] void fail_with_log(std::string_view log, std::span<const std::string> names) {
    constexpr std::string_view mark = "ERROR: ";
    log.remove_prefix(log.find(mark) == std::string_view::npos ? 0 : log.find(mark) + mark.size());
    std::string message(log.substr(0, log.find('\n')));
    message.erase(message.find_last_not_of(' ') + 1);
    std::istringstream place(message);
    size_t source = 0, line = 0;
    char colon = 0;
    if (!(place >> source >> colon >> line >> colon) || source >= names.size()) fail("{}: {}", names.back(), message);
    std::getline(place >> std::ws, message);
    constexpr std::string_view no_token = "'' :  ";
    fail("{}:{}: {}", names[source], line, message.substr(message.starts_with(no_token) ? no_token.size() : 0));
}

std::string preprocessed(const Job& job) {
    constexpr size_t kMaxExpandedBytes = 1 << 20;
    Unit unit(job.stage, job.text);
    Includer includer(job.includes);
    std::string result;
    if (!unit.shader.preprocess(GetDefaultResources(), kGlslVersion, ECoreProfile, true, false, kRules, &result,
                                includer))
        fail_with_log(unit.shader.getInfoLog(), job.source_names);
    if (result.size() > kMaxExpandedBytes)
        fail("{}: its macros expand to over {} KiB", job.source_names.back(), kMaxExpandedBytes >> 10);
    return result;
}

std::string compiled(const Job& job) {
    Unit unit(job.stage, job.text);
    Includer includer(job.includes);
    if (!unit.shader.parse(GetDefaultResources(), kGlslVersion, false, kRules, includer))
        fail_with_log(unit.shader.getInfoLog(), job.source_names);
    glslang::TProgram program;
    program.addShader(&unit.shader);
    if (!program.link(kRules)) fail_with_log(program.getInfoLog(), job.source_names);

    glslang::SpvOptions options;
    options.disableOptimizer = job.output != Job::Output::optimized_spirv;
    options.optimizeSize = !options.disableOptimizer;
    std::vector<uint32_t> code;
    glslang::GlslangToSpv(*program.getIntermediate(unit.shader.getStage()), code, &options);
    return to_bytes(std::move(code));
}

std::string do_job(std::string_view request) {
    const auto job = from_bytes<Job>(request);
    return job.output == Job::Output::text ? preprocessed(job) : compiled(job);
}

}  // namespace
}  // namespace dewdrop::shader

int main() {
    glslang::InitializeProcess();
    return dewdrop::serve_requests(dewdrop::shader::do_job);
}
