// io_bench [formats|packs]

#include <cstdio>
#include <cstdlib>

#include <fmt/core.h>
#include <unistd.h>

#include "benchmarks.hpp"

int main(int count, char** arguments) try {
    namespace fs = std::filesystem;
    const auto wants = [&](std::string_view part) { return count < 2 || arguments[1] == part; };
    const fs::path folder = fs::temp_directory_path() / fmt::format("dewdrop-bench-{}", getpid());
    if (wants("formats")) dewdrop::measure_formats(folder);  // First, as it forks, and the other starts threads.

    const char* variable = std::getenv("DEWDROP_SHARED");
    const fs::path data = fs::path(variable ? variable : DEWDROP_SOURCE_DIR "/../shared") / "data";
    if (wants("packs") && !fs::exists(data)) {
        fmt::print("no test data at {}; set DEWDROP_SHARED to measure packs\n", data.string());
    } else if (wants("packs")) {
        for (const char* model : {"mesh/bistro_street.glb", "gltf/WaterBottle/WaterBottle.gltf"})
            dewdrop::measure_pack(data / model, folder);
    }
    fs::remove_all(folder);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
