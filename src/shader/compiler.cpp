#include "shader/compiler.hpp"

#include <algorithm>
#include <sstream>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "core/fail.hpp"

namespace dewdrop::shader {
namespace {

constexpr int kGlslVersion = 460;
constexpr auto kRules = EShMessages(EShMsgSpvRules | EShMsgVulkanRules | EShMsgSuppressWarnings);

class Includer : public glslang::TShader::Includer {
public:
    explicit Includer(std::span<const SourceFile> files) : files_(files) {}

    IncludeResult* includeLocal(const char* path, const char* /*from*/, size_t /*depth*/) override {
        const auto file = std::ranges::find(files_, std::string_view(path), &SourceFile::first);
        return file == files_.end() ? nullptr
                                    : new IncludeResult(path, file->second.data(), file->second.size(), nullptr);
    }
    void releaseInclude(IncludeResult* result) override { delete result; }

private:
    std::span<const SourceFile> files_;
};

/// glslang builds its tables of built-in functions once for each process.
EShLanguage start_glslang(Stage stage) {
    [[maybe_unused]] static const bool is_ready = glslang::InitializeProcess();
    return stage == Stage::compute ? EShLangCompute : stage == Stage::vertex ? EShLangVertex : EShLangFragment;
}

/// A glslang shader with its text, which must outlive it.
struct Unit {
    Unit(Stage stage, std::string_view text) : shader(start_glslang(stage)), start(text.data()), size(text.size()) {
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

}  // namespace

std::string preprocess(std::string_view text, const std::string& name) {
    Unit unit(Stage::compute, text);
    Includer no_files({});
    std::string result;
    if (!unit.shader.preprocess(GetDefaultResources(), kGlslVersion, ECoreProfile, true, false, kRules, &result,
                                no_files))
        fail_with_log(unit.shader.getInfoLog(), {&name, 1});
    return result;
}

std::vector<uint32_t> compile(const Compilation& compilation) {
    Unit unit(compilation.stage, compilation.text);
    Includer includer(compilation.includes);
    if (!unit.shader.parse(GetDefaultResources(), kGlslVersion, false, kRules, includer))
        fail_with_log(unit.shader.getInfoLog(), compilation.source_names);
    glslang::TProgram program;
    program.addShader(&unit.shader);
    if (!program.link(kRules)) fail_with_log(program.getInfoLog(), compilation.source_names);

    glslang::SpvOptions options;
    options.disableOptimizer = !compilation.optimize;
    options.optimizeSize = compilation.optimize;
    std::vector<uint32_t> code;
    glslang::GlslangToSpv(*program.getIntermediate(unit.shader.getStage()), code, &options);
    return code;
}

std::string compiler_version() {
    return glslang::GetGlslVersionString();
}

}  // namespace dewdrop::shader
