#include <algorithm>

#include "cli/command_line.hpp"

namespace dewdrop::test {
namespace {

using Simulate = CommandLine;

constexpr const char* kFallingCrates = R"(
    [[object]]
    shape = "plane"
    size = 20
    body = { mass = 0 }
    [[object]]
    name = "crate"
    shape = "box"
    position = [0, 2, 0]
    grid = { count = [6, 6, 6], spacing = 1.01 }
    body = { mass = 10 })";

TEST_F(Simulate, WritesTheSameCsvWithAnyThreadsAndAModelThatPlays) {
    folder.write("s.toml", kFallingCrates);
    ASSERT_EQ(run("simulate s.toml --seconds 1 -o one.csv --threads 1").status, 0);
    ASSERT_EQ(run("simulate s.toml --seconds 1 -o two.csv --threads 2 --stats stats.json").status, 0);
    EXPECT_TRUE(read("one.csv") == read("two.csv"));
    EXPECT_EQ(std::ranges::count(read("one.csv"), '\n'), 1 + 60 * 216);
    EXPECT_EQ(read_json("stats.json")["steps"], 60);
    EXPECT_GT(read_json("stats.json")["steps_per_second"], 0);

    ASSERT_EQ(run("simulate s.toml --seconds 1 -o baked.glb").status, 0);
    const auto top_at = [&](const std::string& time) {
        return nlohmann::json::parse(run("info baked.glb --json --time " + time).out)["bounds"][1][1].get<double>();
    };
    EXPECT_NEAR(top_at("0"), 7.55, 1e-4);
    EXPECT_NEAR(top_at("0.99"), 6, 0.05);
}

TEST_F(Simulate, RefusesMistakesAndKeepsTheOldOutput) {
    folder.write("s.toml", kFallingCrates);
    folder.write("old.csv", "old");
    EXPECT_EQ(run("simulate s.toml -o old.png").status, 2);
    EXPECT_EQ(run("simulate s.toml -o old.csv --seconds -1").status, 2);
    const Outcome outcome = run("simulate s.toml -o old.csv --set object.crate.body.mass=-1");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("body.mass"));
    EXPECT_EQ(read("old.csv"), "old");
    EXPECT_THAT(run("simulate s.toml -o old.csv --set object.crate.body=false").err, HasSubstr("no rows"));
}

}  // namespace
}  // namespace dewdrop::test
