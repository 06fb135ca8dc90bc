#include "core/error_context.hpp"
#include "core/files.hpp"
#include "io/formats.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {

void save_model(const std::filesystem::path& path, const Model& model) {
    const std::string extension = lowercase_extension(path);
    if (extension != ".dew" && extension != ".glb" && extension != ".ply")
        fail("{}: models are written as .dew, .glb or .ply", path.string());
    with_context(path, [&] { validate(model); });
    if (extension == ".dew") return write_file(path, with_context(path, [&] { return prepare_pack(model); }));
    const auto write = extension == ".ply" ? write_ply : write_glb;
    write_file(path, [&](std::ostream& out) { with_context(path, [&] { write(out, model); }); });
}

}  // namespace dewdrop
