#include <dewdrop/model.hpp>

#include "command.hpp"

namespace dewdrop::cli {
namespace {

class ConvertCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.required("MODEL", "FILE", input_, "Any model file");
        arguments.required("-o,--output", "FILE", output_, "A .dew pack or a .glb file");
    }

    void run() override {
        check_output(output_, {".dew", ".glb"});
        save_model(output_, load_model(input_, print_warning));
    }

private:
    std::string input_;
    std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_convert_command() {
    return std::make_unique<ConvertCommand>();
}

}  // namespace dewdrop::cli
