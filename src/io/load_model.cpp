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
    std::string known;
    for (const ModelFormat& format : kModelFormats) {
        if (format.extension == lowercase_extension(path)) return format;
        known += fmt::format(" {}", format.extension);
    }
    fail("{}: unknown kind of file; a scene file's name ends in .toml, and a model's in one of{}", path.string(),
         known);
}

}  // namespace

Model load_model(const std::filesystem::path& path, const WarningHandler& on_warning) {
    const ModelFormat& format = model_format_of(path);
    const std::string bytes = read_file(path);
    return with_context(path, [&] {
        if (bytes.empty()) fail("the file is empty");
        if (bytes.starts_with("version https://git-lfs"))
            fail("it is a Git LFS pointer; fetch the model with `git lfs pull`");
        Model model = format.read(bytes, path, with_prefix(path, on_warning));
        validate(model);
        return model;
    });
}

}  // namespace dewdrop
