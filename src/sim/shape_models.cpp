#include "sim/shape_models.hpp"

#include <algorithm>
#include <numbers>

#include "scene/mesh/mesh_editing.hpp"
#include "scene/textures/texture_slots.hpp"

namespace dewdrop {
namespace {

constexpr size_t kMostRoundMeshes = 8;

/// The top, the side or the bottom of a capsule of radius 1 whose side is 1 long, with that piece's centre at the
/// origin.
Mesh capsule_piece(int piece) {
    Mesh mesh = make_mesh({.type = PrimitiveType::capsule, .radius = 1, .height = 3});
    std::vector<uint32_t> corners;
    for (size_t first = 0; first < mesh.indices.size(); first += 3) {
        float height = 0;
        for (size_t i = first; i < first + 3; ++i) height += mesh.positions[mesh.indices[i]].y / 3;
        if (piece == (height > 0.5f ? 0 : height > -0.5f ? 1 : 2))
            corners.insert(corners.end(), &mesh.indices[first], &mesh.indices[first] + 3);
    }
    // Its vertices are in rings from the top, so a piece has a run of them.
    const auto [lowest, highest] = std::ranges::minmax(corners);
    std::vector<uint32_t> kept;
    for (uint32_t vertex = lowest; vertex <= highest; ++vertex) kept.push_back(vertex);
    select_vertices(mesh, kept);
    for (uint32_t& corner : corners) corner -= lowest;
    mesh.indices = std::move(corners);
    for (glm::vec3& position : mesh.positions) position.y -= static_cast<float>(1 - piece) / 2;
    return mesh;
}

/// Where the pieces of a capsule start and end in its texture.
std::array<float, 4> capsule_bands(double radius, double straight) {
    const auto cap = static_cast<float>(std::numbers::pi / 2 / (std::numbers::pi + straight / radius));
    return {0, cap, 1 - cap, 1};
}

/// With its textures read at `scale` times v plus `offset`.
std::shared_ptr<const Material> with_v_mapped(const std::shared_ptr<const Material>& material, float scale,
                                              float offset) {
    if (std::ranges::none_of(maps_of(*material), [](const auto& map) { return map.first->image != nullptr; }))
        return material;
    const auto mapped = std::make_shared<Material>(*material);
    for (const MaterialSlot& slot : kMaterialSlots) {
        glm::mat3x2& transform = (*mapped.*slot.texture).transform;
        transform = transform * glm::mat3(1, 0, 0, 0, scale, 0, 0, offset, 1);
    }
    return mapped;
}

}  // namespace

ShapeModels::Key ShapeModels::key_of(const Primitive& shape) {
    return {shape.type, shape.size.x, shape.size.y, shape.size.z, shape.radius, shape.height};
}

std::shared_ptr<const Mesh> ShapeModels::mesh_of(const Primitive& shape) {
    auto& mesh = meshes_[key_of(shape)];
    if (mesh) return mesh;
    round_meshes_ += shape.type == PrimitiveType::sphere || shape.type == PrimitiveType::capsule;
    return mesh = std::make_shared<const Mesh>(make_mesh(shape));
}

Model ShapeModels::scaled_sphere(double radius, std::shared_ptr<const Material> material) {
    if (material->thickness > 0) {
        const auto scaled = std::make_shared<Material>(*material);
        scaled->thickness /= static_cast<float>(radius);  // It is in the mesh's units.
        material = scaled;
    }
    const Part part{mesh_of({.type = PrimitiveType::sphere, .radius = 1}), std::move(material)};
    return {{Node{.transform = {.scale = glm::dvec3(radius)}, .parts = {part}}}};
}

Model ShapeModels::scaled_capsule(double radius, double straight, const std::shared_ptr<const Material>& material) {
    const std::array<float, 4> from = capsule_bands(1, 1), to = capsule_bands(radius, straight);
    Model model;
    for (int piece = 0; piece < 3; ++piece) {
        auto& mesh = capsule_pieces_[piece];
        if (!mesh) mesh = std::make_shared<const Mesh>(capsule_piece(piece));
        const float stretch = (to[piece + 1] - to[piece]) / (from[piece + 1] - from[piece]);
        model.nodes.push_back({.transform = {.position = {0, (1 - piece) * straight / 2, 0},
                                             .scale = {radius, piece == 1 ? straight : radius, radius}},
                               .parts = {{mesh, with_v_mapped(material, stretch, to[piece] - stretch * from[piece])}}});
    }
    return model;
}

Model ShapeModels::model_of(const Primitive& shape, const std::shared_ptr<const Material>& material) {
    const double straight = shape.type == PrimitiveType::capsule ? shape.height - 2 * shape.radius : 0;
    const bool is_round = shape.type == PrimitiveType::sphere || shape.type == PrimitiveType::capsule;
    const bool is_valid = std::isnormal(static_cast<float>(shape.radius)) && shape.radius > 0 && straight >= 0 &&
                          std::isfinite(static_cast<float>(straight));
    // A shader reads the mesh's own positions, and glass needs a surface with no seam.
    const bool may_scale = is_round && is_valid && !material->shader && (straight == 0 || material->transmission == 0);
    if (!may_scale || round_meshes_ < kMostRoundMeshes || meshes_.contains(key_of(shape)))
        return {{Node{.parts = {{mesh_of(shape), material}}}}};
    return straight == 0 ? scaled_sphere(shape.radius, material) : scaled_capsule(shape.radius, straight, material);
}

}  // namespace dewdrop
