#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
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
};

struct Skin {
    std::vector<uint32_t> joints;          ///< Node indices.
    std::vector<glm::mat4> inverse_binds;  ///< One per joint.
};

enum class Property : uint8_t { position, rotation, scale, morph_weights };
enum class Interpolation : uint8_t { step, linear, cubic };

/// The keys of one property of one node.
struct Track {
    uint32_t node = 0;  ///< Index into the nodes.
    Property property = Property::position;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;  ///< Seconds, rising.
    /// Key by key, rotations as x, y, z, w. A cubic key holds its in-tangent, value and out-tangent.
    std::vector<float> values;
};

struct Clip {
    std::string name;
    float duration = 0;  ///< Seconds.
    std::vector<Track> tracks;
};

/// The contents of a model file, in metres with Y up.
struct Model {
    std::vector<Node> nodes;
    std::vector<Skin> skins;
    std::vector<Clip> clips;
};

/// Reads and checks a model file, choosing the format by its extension. Throws an Error that names the file and the
/// place in it. A texture that cannot be read is left out, with a warning.
Model load_model(const std::filesystem::path& path, const WarningHandler& on_warning = {});

/// Writes a .dew pack, which loads fastest; a .glb file with its textures inside; or a .ply file of its triangles at
/// rest. None holds a material's shader: a pack refuses one, and the others leave it out.
/// A failure leaves any older file intact.
void save_model(const std::filesystem::path& path, const Model& model);

}  // namespace dewdrop
