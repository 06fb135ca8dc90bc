#include "examples.hpp"

#include <fmt/core.h>

namespace dewdrop::cli {
namespace {

struct Example {
    std::string_view command;
    std::string_view arguments;
};

/// A test runs each of these. The first of each command is also in the program's own help.
constexpr Example kExamples[] = {
    {"render", "model.glb -o picture.png"},
    {"render", "model.glb --set camera.orbit=60 -o turntable.mp4"},
    {"render", "scene.toml --mode path --spp 1024 --size 1920x1080 -o truth.exr"},
    {"render", "scene.toml --frames 0:99 --passes depth,id -o 'data/####.png' --resume"},
    {"view", "scene.toml"},
    {"simulate", "scene.toml --seconds 10 -o motion.csv"},
    {"simulate", "scene.toml --set physics.rate=120 -o baked.glb"},
    {"bake-ao", "model.obj -o baked.glb"},
    {"bake-ao", "model.glb --rays 1024 --distance 0.5 -o baked.ply"},
    {"compare", "image.exr reference.exr"},
    {"compare", "image.png reference.png --max-error 0.02 -o heat.png"},
    {"convert", "model.fbx -o model.glb"},
    {"convert", "model.glb -o model.dew"},
    {"material", "new model.glb -o paint.glsl"},
    {"info", "model.glb"},
    {"info", "scene.toml --time 2 --json"},
    {"devices", ""},
};

}  // namespace

std::string examples_of(std::string_view command) {
    std::string text = "Examples:";
    std::string_view previous;
    for (const Example& example : kExamples) {
        if (command.empty() ? example.command != previous : example.command == command) {
            text += fmt::format("\n  dewdrop {}{}{}", example.command, example.arguments.empty() ? "" : " ",
                                example.arguments);
        }
        previous = example.command;
    }
    return text;
}

}  // namespace dewdrop::cli
