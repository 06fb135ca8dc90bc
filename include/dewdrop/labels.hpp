#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <glm/mat4x3.hpp>
#include <glm/vec2.hpp>

#include <dewdrop/bounds.hpp>
#include <dewdrop/transform.hpp>

namespace dewdrop {

/// What a surface belongs to. Ids count from 1, and are at most 16,777,216.
struct Label {
    uint32_t instance_id = 0;  ///< An object, a copy of one, or a character of a crowd.
    uint32_t part_id = 0;      ///< A robot's link, or a node of any other model. The copies of an object share theirs.
    uint32_t class_id = 0;     ///< 0 if it has no class.
    uint32_t node = 0;         ///< Index into its model's nodes.
};

/// What the ids of a scene stand for: id N is entry N - 1.
struct LabelNames {
    std::vector<std::string> parts;  ///< Such as "arm.wrist".
    std::vector<std::string> classes;
};

/// Where an object's own frame and its joints are at one instant.
struct PlacedObject {
    uint32_t instance_id = 0;              ///< Of its first copy; the others follow.
    std::vector<glm::dmat4x3> placements;  ///< From its model to the world, for each copy.
    /// Those of its skins, and the links of a robot. It may be null if there are none.
    std::shared_ptr<const std::vector<std::string>> joint_names;
    std::vector<glm::dvec3> joints;  ///< In the model's space.
};

/// Some pixels of a picture, within the smallest box that holds them.
struct PixelMask {
    glm::uvec2 corner{0};  ///< The box's top left pixel.
    glm::uvec2 size{0};
    std::vector<uint8_t> values;  ///< 1 or 0 for each pixel of the box, top row first.
    uint32_t count = 0;           ///< Of the ones.
};

struct Keypoint {
    std::string name;
    glm::dvec3 position{0};           ///< In the camera's frame.
    std::optional<glm::dvec2> pixel;  ///< As Projector::project() gives it.
    bool is_visible = false;          ///< It is in the picture, and no other instance is in front of it.
};

/// One instance as a picture shows it. The camera's frame is OpenCV's: +X is right, +Y is down and +Z is ahead.
struct ObjectRecord {
    uint32_t instance_id = 0;
    uint32_t object_id = 0;  ///< As in the id pass.
    uint32_t copy = 0;       ///< Its number among the object's copies, or the crowd's characters.
    uint32_t class_id = 0;
    std::string name;
    std::string class_name;

    Transform pose;  ///< From its model's space to the camera's frame.
    Bounds box;      ///< In its model's space, as it is posed. A character's holds every pose of its clip.
    PixelMask visible;
    PixelMask whole;  ///< What it would cover of the picture if nothing hid it.
    std::vector<Keypoint> joints;

    double visible_share() const { return whole.count > 0 ? double(visible.count) / whole.count : 0; }
};

}  // namespace dewdrop
