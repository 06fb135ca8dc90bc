#include "core/error_context.hpp"
#include "core/files.hpp"
#include "io/formats.hpp"
#include "scene/validate.hpp"

namespace dewdrop {

void save_model(const std::filesystem::path& path, const Model& model) {
    const std::string extension = lowercase_extension(path);
    const auto write = extension == ".dew"   ? write_pack
                       : extension == ".glb" ? write_glb
                       : extension == ".ply" ? write_ply
                                             : nullptr;
    if (!write) fail("{}: models are written as .dew, .glb or .ply", path.string());
    write_file(path, [&](std::ostream& out) {
        with_context(path, [&] {
            validate(model);
            write(out, model);
        });
    });
}

}  // namespace dewdrop
