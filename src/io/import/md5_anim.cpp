#include <array>
#include <bit>

#include "io/import/md5.hpp"

namespace dewdrop {
namespace {

constexpr uint32_t kMd5Components = 6;  // A position, then a rotation's x, y and z.
constexpr uint32_t kMd5PositionFlags = 0b000111, kMd5RotationFlags = 0b111000;
constexpr size_t kMaxMd5Keys = size_t{1} << 26;

struct AnimatedJoint {
    std::string_view name;
    uint32_t flags = 0;  ///< A bit for each component that the frames give.
    size_t first_value = 0;
    std::array<float, kMd5Components> base{};
    Track positions{.property = Property::position};
    Track rotations{.property = Property::rotation};

    /// What no frame changes gets only one key.
    void add_keys(float time, const std::vector<float>& frame) {
        std::array<float, kMd5Components> values = base;
        for (size_t i = 0, next = first_value; i < kMd5Components; ++i) {
            if ((flags >> i & 1) != 0) values[i] = frame[next++];
        }
        if (positions.times.empty() || (flags & kMd5PositionFlags) != 0) {
            positions.times.push_back(time);
            positions.values.insert(positions.values.end(), {values[0], values[1], values[2]});
        }
        if (rotations.times.empty() || (flags & kMd5RotationFlags) != 0) {
            const glm::quat turn(md5_rotation({values[3], values[4], values[5]}));
            rotations.times.push_back(time);
            rotations.values.insert(rotations.values.end(), {turn.x, turn.y, turn.z, turn.w});
        }
    }
};

std::vector<AnimatedJoint> read_md5_hierarchy(Md5Reader& reader, size_t count, size_t values_per_frame) {
    std::vector<AnimatedJoint> joints;
    reader.expect("hierarchy");
    reader.expect("{");
    while (joints.size() < count) {
        AnimatedJoint joint{reader.name()};
        reader.integer(-1, std::ssize(joints) - 1);  // Its parent.
        joint.flags = reader.integer(0, kMd5PositionFlags | kMd5RotationFlags);
        joint.first_value = reader.integer(0, INT32_MAX);
        if (joint.flags != 0 && joint.first_value + std::popcount(joint.flags) > values_per_frame) {
            reader.fail("the joint's values are out of range: a frame has {}", values_per_frame);
        }
        joints.push_back(joint);
    }
    reader.expect("}");
    return joints;
}

void read_md5_base_frame(Md5Reader& reader, std::vector<AnimatedJoint>& joints) {
    reader.expect("baseframe");
    reader.expect("{");
    for (AnimatedJoint& joint : joints) {
        const glm::vec3 position = reader.tuple<3>(), rotation = reader.tuple<3>();
        joint.base = {position.x, position.y, position.z, rotation.x, rotation.y, rotation.z};
    }
    reader.expect("}");
}

bool has_skeleton_of(const std::vector<AnimatedJoint>& joints, const Model& model) {
    const std::vector<uint32_t>& nodes = model.skins.at(0).joints;
    return std::ranges::equal(joints, nodes, [&](const AnimatedJoint& joint, uint32_t node) {
        return is_same_word(joint.name, model.nodes[node].name);
    });
}

}  // namespace

std::optional<Clip> read_md5_anim(std::string_view text, const Model& model) {
    Md5Reader reader(text);
    const size_t frame_count = reader.count("numFrames"), joint_count = reader.count("numJoints");
    if (frame_count == 0) reader.fail("it has no frames");
    if (frame_count * joint_count > kMaxMd5Keys) reader.fail("its frames times its joints are over {}", kMaxMd5Keys);
    reader.expect("frameRate");
    const float rate = reader.finite();
    if (rate <= 0) reader.fail("the frame rate must be above 0");
    std::vector<float> frame(reader.count("numAnimatedComponents"));

    std::vector<AnimatedJoint> joints = read_md5_hierarchy(reader, joint_count, frame.size());
    if (!has_skeleton_of(joints, model)) return std::nullopt;
    if (reader.peek() == "bounds") {
        while (reader.word() != "}") continue;
    }
    read_md5_base_frame(reader, joints);
    Clip clip;
    for (int64_t index = 0; index < static_cast<int64_t>(frame_count); ++index) {
        reader.expect("frame");
        reader.integer(index, index);
        reader.expect("{");
        for (float& value : frame) value = reader.finite();
        reader.expect("}");
        clip.duration = static_cast<float>(index) / rate;
        for (AnimatedJoint& joint : joints) joint.add_keys(clip.duration, frame);
    }
    for (size_t i = 0; i < joints.size(); ++i) {
        joints[i].positions.node = joints[i].rotations.node = model.skins[0].joints[i];
        clip.tracks.push_back(std::move(joints[i].positions));
        clip.tracks.push_back(std::move(joints[i].rotations));
    }
    return clip;
}

}  // namespace dewdrop
