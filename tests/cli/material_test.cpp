#include "command_line.hpp"

namespace dewdrop::test {
namespace {

using MaterialCommand = CommandLine;

TEST_F(MaterialCommand, WritesAShaderAndKeepsOneThatWasEdited) {
    const std::string model = source_path("tests/io/data/rig.glb"),
                      command = "material new '" + model + "' -o own.glsl";
    EXPECT_EQ(run(command).status, 0);
    EXPECT_THAT(read("own.glsl"), HasSubstr("in vec4 WEIGHTS_0;"));

    folder.write("own.glsl", "void surface(inout Surface s) {\n    s.color = red;\n}\n");
    EXPECT_THAT(run(command).err, HasSubstr("--force"));
    folder.write("scene.toml", "[[object]]\nshape = 'box'\nmaterial = { shader = 'own.glsl' }");
    const Outcome broken = run("render scene.toml -o out.png");
    EXPECT_EQ(broken.status, 1);
    EXPECT_THAT(broken.err, HasSubstr("own.glsl:2: 'red'"));

    EXPECT_EQ(run(command + " --force").status, 0);
    EXPECT_EQ(run("material old '" + model + "' -o other.glsl").status, 2);
}

}  // namespace
}  // namespace dewdrop::test
