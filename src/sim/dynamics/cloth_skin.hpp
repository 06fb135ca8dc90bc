#pragma once

#include <string>
#include <vector>

#include <dewdrop/scene_physics.hpp>
#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// The visible side of a scene's cloth: the meshes and materials that its vertices carry.
class ClothSkin {
public:
    ClothSkin(const SceneCloth& cloth, uint32_t object_id);

    void set_label(const Label& label) { label_ = label; }

    /// All parts as one, in the order of their vertices; from the cloth's position, along the world's axes.
    const physics::ClothMesh& rest_shape() const { return rest_shape_; }
    const std::vector<Part>& parts() const { return parts_; }
    const std::string& name() const { return name_; }

    /// One drawable for each part.
    DrawableList drawables(const physics::ClothState& state) const;
    /// The positions and normals of each part.
    std::vector<Pose> poses(const physics::ClothState& state) const;

private:
    std::string name_;
    uint32_t object_id_;
    Label label_;
    std::vector<Part> parts_;
    physics::ClothMesh rest_shape_;
};

}  // namespace dewdrop
