#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <dewdrop/model.hpp>

// How KHR_animation_pointer names the fields of lights, cameras and materials.

namespace dewdrop::gltf {

// What comes before an index, in a pointer.
constexpr std::string_view kNodesPointer = "/nodes/";
constexpr std::string_view kMaterialsPointer = "/materials/";
constexpr std::string_view kCamerasPointer = "/cameras/";
constexpr std::string_view kLightsPointer = "/extensions/KHR_lights_punctual/lights/";

constexpr std::string_view kVisiblePath = "extensions/KHR_node_visibility/visible";

struct FieldPath {
    std::string field;  ///< As in a Track.
    std::string path;   ///< What follows the index.
    float scale = 1;    ///< From glTF's unit to the field's.
};

std::optional<FieldPath> field_at(Property kind, std::string_view path);

/// `is_parallel` is for a camera, whose two types have paths of their own.
std::optional<FieldPath> path_to(Property kind, std::string_view field, bool is_parallel = false);

}  // namespace dewdrop::gltf
