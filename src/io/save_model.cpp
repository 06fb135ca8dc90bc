#include "core/error_context.hpp"
#include "core/files.hpp"
#include "io/formats.hpp"
#include "scene/validate.hpp"

namespace dewdrop {

void save_model(const std::filesystem::path& path, const Model& model) {
    const std::string extension = lowercase_extension(path);
    if (extension != ".glb" && extension != ".ply") fail("{}: models are written as .glb or .ply", path.string());
    write_file(path, [&](std::ostream& out) {
        with_context(path, [&] {
            validate(model);
            (extension == ".ply" ? write_ply : write_glb)(out, model);
        });
    });
}

}  // namespace dewdrop
