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

constexpr ModelFormat kModelFormats[] = {
    {".glb", read_gltf},    {".gltf", read_gltf}, {".obj", read_obj}, {".fbx", read_fbx},
    {".dae", read_collada}, {".ply", read_ply},   {".stl", read_stl}, {".md5mesh", read_md5_mesh},
};

const ModelFormat& model_format_of(const std::filesystem::path& path) {
    std::string known = " .dew";
    for (const ModelFormat& format : kModelFormats) {
        if (format.extension == lowercase_extension(path)) return format;
        known += fmt::format(" {}", format.extension);
    }
    fail("{}: unknown kind of file; a scene file's name ends in .toml, and a model's in one of{}", path.string(),
         known);
}

Model import_model(const std::filesystem::path& path, const WarningHandler& on_warning) {
    const ModelFormat& format = model_format_of(path);
    const std::string bytes = read_file(path);
    return with_context(path, [&] {
        expect_model_bytes(bytes);
        return format.read(bytes, path, with_prefix(path, on_warning));
    });
}

}  // namespace

void expect_model_bytes(std::string_view start) {
    if (start.empty()) fail("the file is empty");
    if (start.starts_with("version https://git-lfs"))
        fail("it is a Git LFS pointer; fetch the model with `git lfs pull`");
}

Model load_model(const std::filesystem::path& path, const WarningHandler& on_warning) {
    Model model = lowercase_extension(path) == ".dew" ? with_context(path, [&] { return read_pack(path); })
                                                      : import_model(path, on_warning);
    with_context(path, [&] { validate(model); });
    return model;
}

}  // namespace dewdrop
