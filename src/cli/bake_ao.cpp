#include <dewdrop/bake.hpp>

#include "command.hpp"

namespace dewdrop::cli {
namespace {

class BakeAoCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.required("MODEL", "FILE", input_, "Any model file");
        arguments.required("-o,--output", "FILE", output_, "A .glb or .ply file, with access as its vertex colours");
        arguments.integer("--rays", options_.rays, 1, BakeOptions::kMaxRays, "Rays from each vertex (default: 256)");
        arguments.number("--distance", "METRES", options_.distance, 1e-9, 1e12,
                         "Nothing farther away occludes (default: half the model's diagonal)");
        arguments.integer("--seed", options_.seed, 0, UINT32_MAX, "For the rays' directions");
    }

    void run() override {
        check_output(output_, {".glb", ".ply"});
        save_model(output_, bake_access(load_model(input_, print_warning), options_));
    }

private:
    std::string input_;
    std::string output_;
    BakeOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_bake_ao_command() {
    return std::make_unique<BakeAoCommand>();
}

}  // namespace dewdrop::cli
