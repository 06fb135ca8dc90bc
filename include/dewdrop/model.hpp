#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <dewdrop/camera.hpp>
#include <dewdrop/error.hpp>
#include <dewdrop/light.hpp>
#include <dewdrop/material.hpp>
#include <dewdrop/mesh.hpp>
#include <dewdrop/transform.hpp>

namespace dewdrop {

/// A mesh with its material. Neither is null.
struct Part {
    std::shared_ptr<const Mesh> mesh;
    std::shared_ptr<const Material> material;
};

enum class LinkMotion : uint8_t { fixed, turning, sliding };

/// Makes a joint's value `multiplier` times that of another, plus `offset`.
struct Mimic {
    uint32_t leader = 0;  ///< Index of the node whose joint it follows.
    double multiplier = 1;
    double offset = 0;
};

/// A link of a robot, with the joint that holds it to its parent. Values are in degrees, or metres if it slides.
struct RobotLink {
    std::string joint;  ///< The joint's name; empty for the base.
    LinkMotion motion = LinkMotion::fixed;
    glm::dvec3 axis{1, 0, 0};  ///< Of unit length, in the link's own frame.
    double value = 0;          ///< The one that the node's transform stands for.
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
    std::optional<Mimic> mimic;
};

struct Node {
    std::string name;
    std::optional<uint32_t> parent;  ///< Index of an earlier node.
    Transform transform;             ///< Relative to the parent.

    std::vector<Part> parts;
    std::vector<Transform> instances;  ///< If any, the parts are drawn once at each, relative to the node.
    std::optional<uint32_t> skin;      ///< Index into the skins. Only its joints then place the parts that it moves.
    std::vector<float> morph_weights;  ///< At rest, one for each morph target of the parts.

    std::optional<Light> light;    ///< Placed relative to the node.
    std::optional<Camera> camera;  ///< Placed relative to the node.

    bool visible = true;  ///< Otherwise its parts and its light are hidden, and so are those of all below it.

    /// Set if the node is the frame of a robot's link. The link is what is on it and below it, down to other links.
    std::optional<RobotLink> link;
};

struct Skin {
    std::vector<uint32_t> joints;          ///< Node indices.
    std::vector<glm::mat4> inverse_binds;  ///< One per joint.
};

enum class Property : uint8_t { position, rotation, scale, morph_weights, visible, light, camera, material };
enum class Interpolation : uint8_t { step, linear, cubic };

/// The keys of one property of one node, or of one field of a material.
struct Track {
    uint32_t node = 0;  ///< Index into the nodes.
    Property property = Property::position;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;  ///< Seconds, rising.
    /// Key by key, rotations as x, y, z, w. A cubic key holds its in-tangent, value and out-tangent.
    std::vector<float> values;

    /// For a light, a camera or a material: its member, such as "intensity", "fov" or "color_texture.offset". The
    /// manual lists them.
    std::string field;
    std::string material;  ///< The name of the materials that it changes, in place of a node.
};

struct Clip {
    std::string name;
    float duration = 0;  ///< Seconds.
    std::vector<Track> tracks;
};

/// One of the finishes in which a model comes.
struct Variant {
    struct Change {
        uint32_t node = 0;
        uint32_t part = 0;  ///< Index into that node's parts.
        std::shared_ptr<const Material> material;
    };

    std::string name;
    std::vector<Change> changes;
};

/// The contents of a model file, in metres with Y up.
struct Model {
    std::vector<Node> nodes;
    std::vector<Skin> skins;
    std::vector<Clip> clips;
    std::vector<Variant> variants;
};

/// The model with the materials of one of its variants, and with no variants left. Throws if none has the name, and
/// lists those that there are.
Model with_variant(Model model, std::string_view name);

/// A robot with some of its joints, by name, at other values: degrees, or metres for one that slides. Mimic joints
/// follow. A value past a limit stops there, with a warning. Throws for a joint that cannot be set, and lists those
/// that can.
Model with_joints(Model model, const std::map<std::string, double>& values, const WarningHandler& on_warning = {});

enum class AngleUnit : uint8_t { degrees, radians };

/// A robot whose first clip plays a CSV file: a column of seconds, and one for each joint that moves, under its name.
/// Throws an Error that names the file and the line.
Model with_trajectory(Model model, const std::filesystem::path& path, AngleUnit unit = AngleUnit::degrees,
                      const WarningHandler& on_warning = {});

/// Reads and checks a model file, choosing the format by its extension. Throws an Error that names the file and the
/// place in it. A texture that cannot be read is left out, with a warning.
Model load_model(const std::filesystem::path& path, const WarningHandler& on_warning = {});

/// Writes a .dew pack, which loads fastest; a .glb file with its textures inside; or a .ply file of its geometry at
/// rest. None holds a material's shader: a pack refuses one, and the others leave it out.
/// A failure leaves any older file intact.
void save_model(const std::filesystem::path& path, const Model& model);

}  // namespace dewdrop
