#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <dewdrop/model.hpp>

#include "io/model_path.hpp"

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
    bool unlit = false;
    glm::vec3 refracted{0};  ///< The light that passes through, on top of what is diffuse.

    std::optional<float> metallic;  ///< These three replace what the above imply.
    std::optional<float> roughness;
    std::optional<float> transmission;
};

struct ClassicMaterial {
    /// A bump map holds either heights or normals. A gloss map is white where the surface is smooth.
    enum MapKind : uint8_t {
        color,
        opacity,
        bump,
        emission,
        metallic,
        roughness,
        occlusion,
        specular,
        gloss,
        map_kinds
    };

    std::string name;
    ClassicShading shading;
    std::array<ClassicMap, map_kinds> maps;
    std::vector<std::string> ignored;  ///< What else it has that would change its look, by the format's names.
};

/// For geometry that its file gives no material: grey, or white to show its own colours.
ClassicMaterial stand_in_material(std::string name, bool has_colors);

/// Decodes the image that a map names, or throws. It is called on any thread.
using MapLoader = std::function<Bitmap(const std::string& file)>;

/// `model` must outlive it.
MapLoader maps_beside(const ModelPath& model);

/// The nearest that glTF's model comes to each. All are double-sided, as these formats do not cull. An image that
/// cannot be had is a warning, and so is each thing that is ignored.
std::vector<std::shared_ptr<const Material>> convert_materials(std::span<const ClassicMaterial> materials,
                                                               const MapLoader& load_map,
                                                               const WarningHandler& on_warning);

/// `finish_mesh` for a mesh with one of those materials.
Part finish_part(Mesh mesh, std::shared_ptr<const Material> material, const WarningHandler& on_warning);

}  // namespace dewdrop
