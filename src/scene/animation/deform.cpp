#include "scene/animation/deform.hpp"

#include "core/fail.hpp"
#include "scene/mesh/mesh_editing.hpp"
#include "scene/unit_vector.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {
namespace {

glm::vec3 morphed(glm::vec3 value, const Mesh& mesh, const Pose& pose, std::vector<glm::vec3> MorphTarget::*attribute,
                  size_t vertex) {
    for (size_t i = 0; i < std::min(mesh.morph_targets.size(), pose.morph_weights.size()); ++i) {
        const std::vector<glm::vec3>& offsets = mesh.morph_targets[i].*attribute;
        if (pose.morph_weights[i] != 0 && !offsets.empty()) value += offsets[vertex] * pose.morph_weights[i];
    }
    return value;
}

glm::mat4x3 blended_joints(const Mesh& mesh, const Pose& pose, size_t vertex) {
    if (pose.joints.empty() || mesh.influences_per_vertex == 0) return glm::mat4x3(1);
    glm::mat4x3 blend(0);
    for (size_t slot = 0; slot < mesh.influences_per_vertex; ++slot) {
        const auto [joint, weight] = mesh.influences[vertex * mesh.influences_per_vertex + slot];
        if (joint >= pose.joints.size()) {
            fail("joint index {} is out of range: the pose has {} joints", joint, pose.joints.size());
        }
        blend += pose.joints[joint] * weight;
    }
    return blend;
}

glm::vec3 posed_position(const Mesh& mesh, const Pose& pose, const glm::mat4x3& blend, size_t vertex) {
    return blend * glm::vec4(morphed(pose.positions.empty() ? mesh.positions[vertex] : pose.positions.at(vertex), mesh,
                                     pose, &MorphTarget::positions, vertex),
                             1);
}

}  // namespace

std::vector<glm::vec3> deform_positions(const Mesh& mesh, const Pose& pose) {
    validate_sizes(mesh);
    std::vector<glm::vec3> positions(mesh.positions.size());
    for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
        positions[vertex] = posed_position(mesh, pose, blended_joints(mesh, pose, vertex), vertex);
    }
    return positions;
}

Mesh deform(const Mesh& mesh, const Pose& pose) {
    validate_sizes(mesh);
    Mesh result{mesh.indices, mesh.positions, mesh.normals, mesh.tangents,
                mesh.uvs,     mesh.colors,    mesh.access,  mesh.attributes};
    result.topology = mesh.topology;
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const glm::mat4x3 blend = blended_joints(mesh, pose, vertex);
        result.positions[vertex] = posed_position(mesh, pose, blend, vertex);

        // The cofactors turn normals as the inverse transpose does, and need no division.
        const glm::mat3 cofactors(glm::cross(blend[1], blend[2]), glm::cross(blend[2], blend[0]),
                                  glm::cross(blend[0], blend[1]));
        const float mirror = glm::dot(blend[0], cofactors[0]) < 0 ? -1 : 1;
        if (!mesh.normals.empty()) {
            const glm::vec3 normal = morphed(pose.normals.empty() ? mesh.normals[vertex] : pose.normals.at(vertex),
                                             mesh, pose, &MorphTarget::normals, vertex);
            result.normals[vertex] = unit_or(cofactors * normal * mirror, mesh.normals[vertex]);
        }
        if (!mesh.tangents.empty()) {
            const glm::vec4& rest = mesh.tangents[vertex];
            const glm::vec3 tangent = morphed(rest, mesh, pose, &MorphTarget::tangents, vertex);
            result.tangents[vertex] = {unit_or(glm::mat3(blend) * tangent, rest), rest.w * mirror};
        }
    }
    return result;
}

Drawable cloth_drawable(const Part& part, Pose shape) {
    const Material& material = *part.material;
    if (!needs_tangents(material)) return {part.mesh, part.material, std::make_shared<const Pose>(std::move(shape))};
    // A pose has no tangents, so this needs a new mesh each time.
    return {with_tangents_for(material, std::make_shared<Mesh>(deform(*part.mesh, shape))), part.material};
}

}  // namespace dewdrop
