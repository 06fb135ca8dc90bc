#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include <dewdrop/simulation.hpp>

#include "benchmarks.hpp"
#include "stage.hpp"
#include "trace/gpu/availability.hpp"

namespace dewdrop::bench {

Snapshot load_view(const std::filesystem::path& model) {
    Scene scene = load_scene(model);
    scene.objects.at(0).material = std::make_shared<Material>(test::matte(0.7f));
    scene.environment.color = glm::vec3(1);
    if (model.stem() == "bistro_street")
        scene.camera = {.position = glm::dvec3(-18, 2, 2), .target = glm::dvec3(0, 4, 0)};
    return Simulation(scene).snapshot();
}

}  // namespace dewdrop::bench

// trace_bench [rays] [updates] [caster] [references] [caustic] [bake] [gpu] [sequence]: with no arguments, all that
// this machine can run.
int main(int count, char** arguments) try {
    using namespace dewdrop::bench;
    const std::vector<std::string_view> named(arguments + 1, arguments + count);
    const char* variable = std::getenv("DEWDROP_SHARED");
    const std::filesystem::path shared = variable ? variable : DEWDROP_SOURCE_DIR "/../shared";
    const auto wants = [&](std::string_view part, bool can_run) {
        return named.empty() ? can_run : std::ranges::count(named, part) > 0;
    };
    const bool has_data = std::filesystem::exists(shared / "data");
    if (!has_data)
        fmt::print("no test data at {}; set DEWDROP_SHARED to run the benchmarks that need it\n", shared.string());

    const std::filesystem::path bistro = shared / "data/mesh/bistro_street.glb";
    const std::filesystem::path shader_ball = shared / "data/mesh/shaderball.glb";
    bool right = true;
    if (wants("rays", has_data)) right &= benchmark_rays(bistro) && benchmark_rays(shader_ball);
    if (wants("updates", true)) right &= benchmark_updates(DEWDROP_SOURCE_DIR "/examples");
    if (wants("caster", has_data)) right &= benchmark_ray_caster(bistro);
    if (wants("references", has_data)) right &= benchmark_references(shared / "reference");
    if (wants("caustic", true)) right &= benchmark_caustic();
    if (wants("bake", has_data)) right &= benchmark_baking(shader_ball);
    if (wants("gpu", has_data && dewdrop::trace::has_usable_device(false))) right &= benchmark_gpu(bistro);
    if (wants("sequence", dewdrop::trace::has_usable_device(false))) right &= benchmark_sequence("examples/crowd.toml");
    if (!right) fmt::print(stderr, "a result was wrong\n");
    return right ? 0 : 1;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
