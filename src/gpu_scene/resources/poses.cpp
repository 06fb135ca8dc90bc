#include "gpu_scene/resources/poses.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include "core/fail.hpp"
#include "scene/bounds.hpp"

namespace dewdrop::gpu_scene {

ResidentPoses::ResidentPoses(gpu::Device& device, std::span<const Pose* const> poses)
    : positions(device.upload(poses[0]->positions)),
      normals(device.upload(poses[0]->normals)),
      joint_count(poses[0]->joints.size()),
      morph_count(poses[0]->morph_weights.size()) {
    std::vector<vec4> values;
    float longest_axis = 0;
    for (const Pose* pose : poses) {
        for (const glm::mat4x3& joint : pose->joints) {
            const glm::mat3x4 by_row = glm::transpose(joint);
            values.insert(values.end(), {by_row[0], by_row[1], by_row[2]});
            longest_axis =
                std::max({longest_axis, glm::length(joint[0]), glm::length(joint[1]), glm::length(joint[2])});
        }
        for (size_t target = 0; target < morph_count; ++target) {
            if (target % 4 == 0) values.emplace_back(0);
            values.back()[int(target % 4)] = pose->morph_weights[target];
        }
    }
    rows = device.upload(values);
    if (longest_axis > 0) stretch = longest_axis;
}

PoseFrames ResidentPoses::frames_for(const Mesh& mesh) const {
    // Vertices that move freely have nothing to do with the shape that was simplified, so they get full detail.
    constexpr float unlimited = 1e20f;
    const uint32_t skipped_joints = mesh.influences_per_vertex == 0 ? joint_count : 0;
    return {.rows = rows.address() + sizeof(glm::mat3x4) * skipped_joints,
            .positions = positions.address(),
            .normals = normals.address(),
            .stride = 3 * joint_count + gpu::groups_for(morph_count, 4),
            .joint_count = joint_count - skipped_joints,
            .morph_count = std::min<uint32_t>(morph_count, mesh.morph_targets.size()),
            .stretch = positions            ? unlimited
                       : skipped_joints > 0 ? 1
                                            : stretch};
}

PoseBounds::PoseBounds(const Mesh& mesh) : vertex_count_(mesh.positions.size()) {
    constexpr size_t kGrain = 1 << 16;
    const bool is_indexed = mesh.topology == Topology::triangles;
    const size_t corner_count = is_indexed ? mesh.indices.size() : mesh.positions.size();
    const auto vertex_at = [&](size_t corner) { return is_indexed ? mesh.indices[corner] : uint32_t(corner); };
    at_rest_ = tbb::parallel_reduce(
        tbb::blocked_range<size_t>(0, corner_count, kGrain), Bounds(),
        [&](const auto& range, Bounds box) {
            for (size_t corner = range.begin(); corner < range.end(); ++corner)
                box.include(mesh.positions[vertex_at(corner)]);
            return box;
        },
        [](Bounds box, const Bounds& other) {
            box.include(other);
            return box;
        });
    for (size_t corner = 0; mesh.influences_per_vertex > 0 && corner < corner_count; ++corner)
        add_to_joints(mesh, vertex_at(corner), mesh.positions[vertex_at(corner)]);
    add_morph_targets(mesh);
}

PoseBounds::PoseBounds(const Mesh& mesh, const MeshletMesh& meshlet_mesh) : vertex_count_(mesh.positions.size()) {
    for (const Meshlet& meshlet : meshlet_mesh.meshlets) {
        at_rest_.include({glm::dvec3(meshlet.center) - glm::dvec3(meshlet.extent),
                          glm::dvec3(meshlet.center) + glm::dvec3(meshlet.extent)});
    }
    for (size_t vertex = 0; mesh.influences_per_vertex > 0 && vertex < meshlet_mesh.vertices.size(); ++vertex)
        add_to_joints(mesh, meshlet_mesh.vertices[vertex], meshlet_mesh.positions[vertex]);
    add_morph_targets(mesh);
}

void PoseBounds::add_to_joints(const Mesh& mesh, uint32_t vertex, const vec3& position) {
    constexpr uint32_t kMostJoints = 1 << 24;
    for (const auto& [joint, weight] : influences_of(mesh, vertex)) {
        if (weight <= 0) continue;
        if (joint >= kMostJoints) fail("joint index {} is out of range: a pose has at most {}", joint, kMostJoints);
        if (joint >= by_joint_.size()) by_joint_.resize(size_t{joint} + 1);
        by_joint_[joint].include(position);
    }
}

void PoseBounds::add_morph_targets(const Mesh& mesh) {
    for (const MorphTarget& target : mesh.morph_targets) {
        Bounds& offsets = by_target_.emplace_back(Bounds{glm::dvec3(0), glm::dvec3(0)});
        for (const vec3& offset : target.positions) offsets.include(offset);
    }
}

void PoseBounds::check(const Pose& pose) const {
    if (!pose.joints.empty() && pose.joints.size() < by_joint_.size()) {
        fail("joint index {} is out of range: the pose has {} joints", by_joint_.size() - 1, pose.joints.size());
    }
    for (const size_t count : {pose.positions.size(), pose.normals.size()}) {
        if (count != 0 && count != vertex_count_)
            fail("a pose has {} vertices, but its mesh has {}", count, vertex_count_);
    }
}

Bounds PoseBounds::in(const Pose& pose) const {
    check(pose);
    Bounds moved;
    for (const vec3& position : pose.positions) moved.include(position);
    Bounds offsets{glm::dvec3(0), glm::dvec3(0)};
    for (size_t target = 0; target < std::min(by_target_.size(), pose.morph_weights.size()); ++target) {
        const double weight = pose.morph_weights[target];
        offsets.min += weight * (weight < 0 ? by_target_[target].max : by_target_[target].min);
        offsets.max += weight * (weight < 0 ? by_target_[target].min : by_target_[target].max);
    }
    const auto morphed = [&](const Bounds& rest) {
        const Bounds& box = moved.empty() ? rest : moved;
        return Bounds{box.min + offsets.min, box.max + offsets.max};
    };
    if (pose.joints.empty() || by_joint_.empty()) return morphed(at_rest_);

    // A skinned vertex is a mean of where each of its joints would put it, so it lies in the box around those places.
    Bounds bounds;
    for (size_t joint = 0; joint < by_joint_.size(); ++joint) {
        if (by_joint_[joint].empty()) continue;
        const Bounds box = transformed(morphed(by_joint_[joint]), pose.joints[joint]);
        if (!std::isfinite(glm::length(box.size()))) fail("joint {} of a pose is not finite", joint);
        bounds.include(box);
    }
    return bounds;
}

}  // namespace dewdrop::gpu_scene
