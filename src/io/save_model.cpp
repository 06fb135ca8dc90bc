#include "core/error_context.hpp"
#include "core/files.hpp"
#include "io/formats.hpp"
#include "scene/validate.hpp"

namespace dewdrop {

void save_model(const std::filesystem::path& path, const Model& model) {
    if (lowercase_extension(path) != ".glb") fail("{}: models are written as .glb", path.string());
    write_file(path, [&](std::ostream& out) {
        with_context(path, [&] {
            validate(model);
            write_glb(out, model);
        });
    });
}

}  // namespace dewdrop
