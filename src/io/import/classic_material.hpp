#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <dewdrop/model.hpp>

// Materials as the formats before glTF describe them: Phong's colours, with an image for each property.

namespace dewdrop {

struct MapPlacement {
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    uint32_t uv_set = 0;
    /// Applied to the file's texture coordinates, whose origin is the image's bottom left corner.
    glm::vec2 scale{1};
    glm::vec2 offset{0};
};

struct ClassicMap {
    std::string file;  ///< As the model wrote it; empty is no map.
    MapPlacement placement;
};

struct ClassicShading {
    glm::vec3 ambient{0};  ///< Unused, except as some exporters' place for metalness.
    glm::vec3 diffuse{0.8f};
    glm::vec3 specular{0.5f};
    glm::vec3 emission{0};
    float shininess = 0;  ///< Phong's exponent; 0 is unknown.
    float opacity = 1;
    float ior = 1.5f;
    float bump_scale = 1;
    bool reflects = false;  ///< Asks for traced reflections.
    bool refracts = false;
    std::optional<float> metallic;  ///< These two replace what the above imply.
    std::optional<float> roughness;
};

struct ClassicMaterial {
    /// A bump map holds either heights or normals.
    enum MapKind : uint8_t { color, opacity, bump, emission, metallic, roughness, occlusion, map_kinds };

    std::string name;
    ClassicShading shading;
    std::array<ClassicMap, map_kinds> maps;
};

/// Decodes the image that a map names, or throws. It is called on any thread.
using MapLoader = std::function<Bitmap(const std::string& file)>;

/// Finds images as `find_referenced_file` does.
MapLoader maps_in(const std::filesystem::path& folder);

/// The nearest that glTF's model comes to each. All are double-sided, as these formats do not cull. An image that
/// cannot be had is a warning.
std::vector<std::shared_ptr<const Material>> convert_materials(std::span<const ClassicMaterial> materials,
                                                               const MapLoader& load_map,
                                                               const WarningHandler& on_warning);

/// `finish_mesh` for a mesh with one of those materials.
Part finish_part(Mesh mesh, std::shared_ptr<const Material> material, const WarningHandler& on_warning);

}  // namespace dewdrop
