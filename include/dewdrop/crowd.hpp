#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <dewdrop/model.hpp>
#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// A clip as evenly spaced poses, which are blended number by number. It loops.
struct BakedClip {
    std::string name;
    float duration = 1;        ///< Seconds, above 0.
    std::vector<Pose> frames;  ///< At least two: the first is at time 0 and the last at `duration`.
    Bounds bounds;             ///< Around every vertex at every time, in the character's space.
};

/// A model made ready for crowds. Every part is skinned, whatever moved it in the model, and one Pose serves them all.
/// Its meshes are in the character's space and in metres, so the joint matrices hardly scale.
struct BakedModel {
    std::vector<Part> parts;
    std::vector<BakedClip> clips;  ///< At least one. All frames have the same numbers of joints and morph weights.
};

/// One member of a crowd. Renderers copy these 64 bytes to the device as they are.
struct alignas(16) Character {
    glm::vec3 position{0};  ///< Metres from the crowd's origin, at time 0.
    float scale = 1;        ///< Above 0.
    glm::quat rotation{1, 0, 0, 0};
    glm::vec3 tint{1};  ///< Linear; multiplies the base colour.
    float travel = 0;   ///< Metres per second along its own +Z.
    uint32_t clip = 0;  ///< Index into the baked clips.
    float phase = 0;    ///< The share of the clip that has played at time 0.
    float speed = 1;    ///< Of the clip; below 0 plays it backward.
};

/// The clip that a character is fading out of. Its numbers are as in Character.
struct CrossFade {
    uint32_t clip = 0;
    float phase = 0;
    float speed = 1;
    float share = 0;  ///< Of the pose that still comes from it, from 0 to 1.
};

/// Many copies of one animated model. Nothing in it changes with time: where a character is, and in what pose, follows
/// from the time alone, so a frame costs the CPU nothing per character.
struct Crowd {
    std::shared_ptr<const BakedModel> model;
    std::vector<Character> characters;
    glm::dvec3 origin{0};  ///< In the world.
    /// Metres along X and Z, centred on the origin. A character that travels out of it comes back in on the opposite
    /// side. Along an axis where it is 0, characters travel on without end.
    glm::vec2 area{0};
    std::shared_ptr<const Terrain> ground;  ///< If set, each character is raised by its height there.

    std::string name;
    uint32_t object_id = 1;  ///< In the id pass. A Simulation numbers its crowds after its objects.
    std::string class_name;
    Label label{1, 1};  ///< Of the first character; instance ids count up from it. A Simulation sets this too.

    double epoch = 0;              ///< The time in seconds that stands for its characters' time 0.
    std::vector<CrossFade> fades;  ///< One for each character, or none.
};

/// Each character draws a number evenly from between the two.
struct Spread {
    float low = 0;
    float high = 0;
};

enum class CrowdLayout : uint8_t { scatter, grid };

struct CrowdOptions {
    Transform model_transform;  ///< Should leave the model in metres, standing on the origin and facing +Z.

    uint32_t count = 100;  ///< At most 16,777,216.
    CrowdLayout layout = CrowdLayout::scatter;
    glm::vec2 area{0};              ///< Metres along X and Z. Where it is 0, a layout takes what the characters need.
    std::vector<Transform> places;  ///< If any, they replace the count and the layout. Scales must be uniform.

    std::vector<std::string> clips;  ///< Names or indices, shared out evenly. With none, the model's first clip.
    /// Metres per second at a speed and scale of 1: one number for all of the clips, or one for each.
    std::vector<float> travel{0};
    Spread phase{0, 1};  ///< These three are as in Character.
    Spread speed{1, 1};
    Spread scale{1, 1};
    std::optional<Spread> heading;  ///< Degrees anticlockwise from +Z. Unset is any when scattered, and otherwise 0.
    std::vector<glm::vec3> tints;   ///< Each character takes one of these.
    uint64_t seed = 0;
};

/// Bakes the clips and places the characters, the same way on every run. The model's lights and cameras are left out.
/// Throws for an option that cannot be met, such as a clip that the model lacks.
Crowd make_crowd(const Model& model, const CrowdOptions& options = {});

// These take a crowd that is valid, as make_crowd's are, and one of its characters.

/// From the character's space to the world at `time` seconds.
Transform placement_of(const Crowd& crowd, const Character& character, double time);

/// The pose of every part of the character at `time` seconds.
Pose pose_of(const Crowd& crowd, const Character& character, double time);

/// A box around every character at `time` seconds, in any pose of its clip.
Bounds bounds_of(const Crowd& crowd, double time);

}  // namespace dewdrop
