#include "sim/dynamics/cloth_skin.hpp"

#include "core/fail.hpp"
#include "scene/animation/deform.hpp"
#include "scene/validation/validate.hpp"
#include "sim/dynamics/pieces.hpp"

namespace dewdrop {
namespace {

Model sheet_model(const SceneCloth& cloth) {
    physics::ClothMesh grid = physics::ClothMesh::grid(cloth.size, cloth.resolution);
    Mesh mesh{std::move(grid.indices), std::move(grid.positions)};
    for (const glm::vec3& position : mesh.positions)
        mesh.uvs[0].push_back(glm::vec2(position.x, position.z) / cloth.size + 0.5f);
    return {{Node{.parts = {{std::make_shared<const Mesh>(std::move(mesh)), std::make_shared<const Material>()}}}}};
}

}  // namespace

ClothSkin::ClothSkin(const SceneCloth& cloth, uint32_t object_id) : name_(cloth.name), object_id_(object_id) {
    const Model model = cloth.model ? *cloth.model : sheet_model(cloth);
    validate(model);
    const Transform turn{glm::dvec3(0), cloth.transform.rotation, cloth.transform.scale};
    JoinedPieces all;
    for (const Piece& piece : pieces_of(model, rest_pose(model), turn.matrix())) {
        all.add(piece);
        const Mesh& mesh = *piece.part.mesh;
        Material material = cloth.material ? *cloth.material : *piece.part.material;
        material.double_sided = true;
        parts_.push_back(
            {std::make_shared<const Mesh>(Mesh{.indices = mesh.indices,
                                               .positions = piece.positions,
                                               .normals = std::vector(piece.positions.size(), glm::vec3(0, 1, 0)),
                                               .uvs = mesh.uvs,
                                               .colors = mesh.colors,
                                               .attributes = mesh.attributes}),
             std::make_shared<const Material>(std::move(material))});
    }
    if (parts_.empty()) fail("its model has no triangles");
    rest_shape_ = {std::move(all.positions), std::move(all.indices)};
}

std::vector<Pose> ClothSkin::poses(const physics::ClothState& state) const {
    std::vector<Pose> poses;
    ptrdiff_t first = 0;
    for (const Part& part : parts_) {
        const ptrdiff_t end = first + std::ssize(part.mesh->positions);
        poses.push_back({.positions = {state.positions.begin() + first, state.positions.begin() + end},
                         .normals = {state.normals.begin() + first, state.normals.begin() + end}});
        first = end;
    }
    return poses;
}

DrawableList ClothSkin::drawables(const physics::ClothState& state) const {
    const glm::dmat4x3 place(Transform{state.origin}.matrix());
    DrawableList drawables;
    for (Pose& shape : poses(state)) {
        const Part& part = parts_[drawables.size()];
        Drawable drawable = cloth_drawable(part, std::move(shape));
        drawable.transforms = {place};
        drawable.name = name_;
        drawable.object_id = object_id_;
        drawable.labels = {label_};
        drawables.push_back(std::make_shared<const Drawable>(std::move(drawable)));
    }
    return drawables;
}

}  // namespace dewdrop
