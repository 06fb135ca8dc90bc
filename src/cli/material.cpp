#include <dewdrop/shader.hpp>

#include "command.hpp"
#include "core/files.hpp"

namespace dewdrop::cli {
namespace {

class MaterialCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.required("ACTION", "new", action_, "What to do; there is only \"new\"");
        arguments.required("MODEL", "FILE", model_, "Any model file");
        arguments.required("-o,--output", "FILE", output_, "A .glsl file");
        arguments.flag("--force", replaces_, "Replace the file if it exists");
    }

    void run() override {
        Arguments::parse_choice(action_, {"new"});
        check_output(output_, {".glsl"});
        // Unlike the other outputs, this one is edited by hand, and could not be made again.
        if (!replaces_ && std::filesystem::exists(output_) && !std::filesystem::is_empty(output_))
            throw Error(output_ + ": it exists already; choose another name, or add --force");
        write_file(output_, starter_shader(load_model(model_, print_warning)));
    }

private:
    std::string action_;
    std::string model_;
    std::string output_;
    bool replaces_ = false;
};

}  // namespace

std::unique_ptr<Command> make_material_command() {
    return std::make_unique<MaterialCommand>();
}

}  // namespace dewdrop::cli
