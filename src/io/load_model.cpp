#include <algorithm>

#include "core/error_context.hpp"
#include "core/files.hpp"
#include "io/back_to_back.hpp"
#include "io/formats.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {
namespace {

struct ModelFormat {
    std::string_view extension;
    decltype(&read_gltf) read;
};

constexpr ModelFormat kModelFormats[] = {
    {".glb", read_gltf}, {".gltf", read_gltf},        {".obj", read_obj},
    {".fbx", read_fbx},  {".dae", read_collada},      {".ply", read_ply},
    {".stl", read_stl},  {".md5mesh", read_md5_mesh}, {".urdf", read_urdf},
};

const ModelFormat& model_format_of(const std::filesystem::path& path) {
    if (lowercase_extension(path) == ".xacro") fail("{}: {}", path.string(), kXacroMessage);
    std::string known = " .dew";
    for (const ModelFormat& format : kModelFormats) {
        if (format.extension == lowercase_extension(path)) return format;
        known += fmt::format(" {}", format.extension);
    }
    fail("{}: unknown kind of file; a scene file's name ends in .toml, and a model's in one of{}", path.string(),
         known);
}

Model checked(Model model) {
    validate(model);
    return model;
}

Model read_model_file(const std::filesystem::path& path, const ModelPath& place, const WarningHandler& on_warning) {
    if (lowercase_extension(path) == ".dew") return with_context(path, [&] { return checked(read_pack(path)); });
    const ModelFormat& format = model_format_of(path);
    const std::string bytes = read_file(path);
    return with_context(path, [&] {
        expect_model_bytes(bytes);
        Model model = checked(format.read(bytes, place, with_prefix(path, on_warning)));
        separate_back_to_back_faces(model);
        return model;
    });
}

}  // namespace

void expect_model_bytes(std::string_view start) {
    if (start.empty()) fail("the file is empty");
    if (start.starts_with("version https://git-lfs"))
        fail("it is a Git LFS pointer; fetch the model with `git lfs pull`");
}

Model import_model(const std::filesystem::path& path, const WarningHandler& on_warning,
                   const std::function<void(const std::filesystem::path&)>& on_file) {
    const ModelPath place(path);
    const auto list_files = [&] {
        if (on_file) std::ranges::for_each(place.files_found(), on_file);
    };
    Model model;
    try {
        model = read_model_file(path, place, on_warning);
    } catch (const Error&) {
        list_files();
        throw;
    }
    list_files();
    return model;
}

Model load_model(const std::filesystem::path& path, const WarningHandler& on_warning) {
    return import_model(path, on_warning, {});
}

}  // namespace dewdrop
