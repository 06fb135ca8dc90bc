#include <array>

#include "core/error_context.hpp"
#include "core/files.hpp"
#include "io/formats.hpp"
#include "scene/validate.hpp"

namespace dewdrop {
namespace {

struct ModelFormat {
    std::string_view extension;
    decltype(&read_gltf) read;
};

constexpr std::array kModelFormats{ModelFormat{".glb", read_gltf}, ModelFormat{".gltf", read_gltf}};

const ModelFormat& model_format_of(const std::filesystem::path& path) {
    std::string known;
    for (const ModelFormat& format : kModelFormats) {
        if (format.extension == lowercase_extension(path)) return format;
        known += fmt::format(" {}", format.extension);
    }
    fail("{}: unknown kind of file; a model's name ends in one of{}", path.string(), known);
}

}  // namespace

Model load_model(const std::filesystem::path& path, const WarningHandler& on_warning) {
    const ModelFormat& format = model_format_of(path);
    const std::string bytes = read_file(path);
    return with_context(path, [&] {
        if (bytes.empty()) fail("the file is empty");
        Model model = format.read(bytes, path, with_prefix(path, on_warning));
        validate(model);
        return model;
    });
}

}  // namespace dewdrop
