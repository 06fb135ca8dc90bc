#include <cstdio>
#include <fstream>
#include <functional>

#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <dewdrop/model.hpp>

#include "benchmarks.hpp"
#include "core/fail.hpp"
#include "io/import/row_numbers.hpp"

namespace dewdrop {
namespace {

namespace fs = std::filesystem;

constexpr int kRuns = 3;
constexpr uint32_t kGridColumns = 500;
constexpr uint32_t kSmallGridRows = 200;
constexpr uint32_t kGrowth = 10;

/// Rolling ground, with two triangles in each cell.
Mesh make_ground(uint32_t rows) {
    Mesh mesh;
    for (uint32_t z = 0; z <= rows; ++z) {
        for (uint32_t x = 0; x <= kGridColumns; ++x) {
            const uint32_t here = mesh.positions.size(), next_row = here + kGridColumns + 1;
            mesh.positions.emplace_back(x * 0.1, std::sin(x * 0.05) * std::cos(z * 0.07), z * 0.1);
            if (x == kGridColumns || z == rows) continue;
            mesh.indices.insert(mesh.indices.end(), {here, next_row, here + 1, here + 1, next_row, next_row + 1});
        }
    }
    return mesh;
}

void write_ground(const fs::path& stem, uint32_t rows) {
    const auto mesh = std::make_shared<const Mesh>(make_ground(rows));
    save_model(stem.string() + ".glb", {{{.parts = {{mesh, std::make_shared<const Material>()}}}}});
    std::ofstream obj(stem.string() + ".obj"), ply(stem.string() + ".ply"), stl(stem.string() + ".stl");
    ply << fmt::format(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float "
        "z\n"
        "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
        mesh->positions.size(), mesh->triangle_count());
    stl << std::string(80, ' ') << bytes_at(static_cast<uint32_t>(mesh->triangle_count()));
    for (const glm::vec3& position : mesh->positions) {
        obj << fmt::format("v {:.6f} {:.6f} {:.6f}\n", position.x, position.y, position.z);
        ply << bytes_at(position);
    }
    for (size_t first = 0; first < mesh->indices.size(); first += 3) {
        const uint32_t* corners = &mesh->indices[first];
        obj << fmt::format("f {} {} {}\n", corners[0] + 1, corners[1] + 1, corners[2] + 1);
        ply << '\3' << bytes_at(corners[0], 3);
        stl << bytes_at(glm::vec3(0, 1, 0));
        for (int i = 0; i < 3; ++i) stl << bytes_at(mesh->positions[corners[i]]);
        stl << bytes_at(uint16_t{0});
    }
}

struct Cost {
    double cpu_seconds = INFINITY;
    double peak_megabytes = 0;
};

/// Does the work in a copy of this process, which has no other threads yet.
Cost cost_in_child(const std::function<void()>& work) {
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        try {
            work();
        } catch (const std::exception& error) {
            fmt::print(stderr, "{}\n", error.what());
            _exit(EXIT_FAILURE);
        }
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    rusage usage{};
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) fail("a measurement failed");
    const auto seconds = [](const timeval& time) { return double(time.tv_sec) + double(time.tv_usec) / 1e6; };
    return {seconds(usage.ru_utime) + seconds(usage.ru_stime), double(usage.ru_maxrss) / 1e3};
}

/// The best of several runs, each in a process of its own. `work` returns how many triangles it read.
Cost cost_of(size_t triangles, const std::function<size_t()>& work) {
    Cost best;
    for (int run = 0; run < kRuns; ++run) {
        const Cost cost = cost_in_child([&] {
            if (work() != triangles) fail("the wrong number of triangles was read");
        });
        if (cost.cpu_seconds < best.cpu_seconds) best = cost;
    }
    return best;
}

size_t triangles_in(const Model& model) {
    return model.nodes.at(0).parts.at(0).mesh->triangle_count();
}

/// Asks for what Dewdrop gives: shared vertices, with normals for OBJ and PLY.
size_t read_with_peer(const fs::path& path) {
    const bool is_smooth = path.extension() == ".obj" || path.extension() == ".ply";
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(
        path, aiProcess_JoinIdenticalVertices | (is_smooth ? aiProcess_GenSmoothNormals : aiProcess_DropNormals));
    return scene ? scene->mMeshes[0]->mNumFaces : 0;
}

void measure_format(const fs::path& folder, const std::string& extension) {
    constexpr size_t kTriangles = size_t{2} * kGridColumns * kSmallGridRows;
    const fs::path small = folder / ("small" + extension), large = folder / ("large" + extension);
    const Cost ours = cost_of(kTriangles, [&] { return triangles_in(load_model(small)); });
    const Cost peer = cost_of(kTriangles, [&] { return read_with_peer(small); });
    fmt::print("{:<8}{:>12.1f}x", extension, peer.cpu_seconds / ours.cpu_seconds);
    for (const char* output : {"converted.glb", "converted.dew"}) {
        const auto convert = [&](const fs::path& path) {
            const Model model = load_model(path);
            save_model(folder / output, model);
            return triangles_in(model);
        };
        const Cost once = cost_of(kTriangles, [&] { return convert(small); });
        const Cost tenfold = cost_of(kGrowth * kTriangles, [&] { return convert(large); });
        fmt::print("{:>14.1f}x{:>8.1f}x", tenfold.cpu_seconds / once.cpu_seconds,
                   tenfold.peak_megabytes / once.peak_megabytes);
    }
    fmt::print("\n");
    std::fflush(stdout);
}

}  // namespace

void measure_formats(const fs::path& folder) {
    const auto write_files = [&] {
        write_ground(folder / "small", kSmallGridRows);
        write_ground(folder / "large", kGrowth * kSmallGridRows);
    };
    cost_in_child(write_files);  // This process stays small, as the others start as its copy.
    fmt::print("{:<21}{:>24}{:>24}\n", "", "10x triangles to .glb", "to .dew");
    fmt::print("{:<8}{:>13}{:>15}{:>9}{:>15}{:>9}\n", "format", "vs assimp", "time", "memory", "time", "memory");
    for (const char* extension : {".glb", ".obj", ".ply", ".stl"}) measure_format(folder, extension);
}

}  // namespace dewdrop
