#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <dewdrop/scene_text.hpp>
#include <dewdrop/simulation.hpp>

namespace dewdrop::viewer {

struct NamedMaterial {
    std::string label;
    std::shared_ptr<const Material> material;
    uint32_t object_id = 0;           ///< Of the first object that has it.
    std::vector<std::string> tables;  ///< Those of the scene file that set it, for each object that has it.
};

/// A scene that is ready to play. Only the drawing thread uses the simulation; the rest never changes.
struct LoadedScene {
    LoadedScene(std::filesystem::path file, SceneText source, const Scene& scene);

    std::filesystem::path path;
    SceneText text;
    Scene data;
    Simulation simulation;
    Snapshot opening;  ///< At time 0.
    RenderOptions render;
    double duration;
    double step;  ///< Seconds of one step of physics.
    float sky;
    bool has_physics;
    bool has_shaders = false;  ///< Then the picture may change with time alone.
    std::vector<NamedMaterial> materials;
    // As the file has them.
    float environment_intensity;
    std::map<uint32_t, std::string> variants;  ///< For each object that has any to choose from.
};

}  // namespace dewdrop::viewer
