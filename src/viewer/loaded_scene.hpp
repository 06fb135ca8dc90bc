#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <dewdrop/simulation.hpp>

namespace dewdrop::viewer {

struct NamedMaterial {
    std::string label;
    std::shared_ptr<const Material> material;
    uint32_t object_id = 0;  ///< Of the first object that has it.
};

/// A scene that is ready to play. Only the drawing thread uses the simulation; the rest never changes.
struct LoadedScene {
    LoadedScene(std::filesystem::path file, const Scene& scene);

    std::filesystem::path path;
    Simulation simulation;
    Snapshot opening;  ///< At time 0.
    RenderOptions render;
    double duration;
    double step;  ///< Seconds of one step of physics.
    float sky;
    bool has_physics;
    bool has_shaders = false;  ///< Then the picture may change with time alone.
    std::vector<NamedMaterial> materials;
};

}  // namespace dewdrop::viewer
