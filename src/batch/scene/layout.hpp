#pragma once

#include <dewdrop/batch.hpp>
#include <dewdrop/snapshot.hpp>

namespace dewdrop::batch {

/// One copy of a mesh, as it is at time 0.
struct Member {
    std::shared_ptr<const Mesh> mesh;  ///< Posed.
    glm::dmat4 to_world{1};
    uint32_t material = 0;  ///< Index into Layout::materials.
    uint32_t object_id = 0;
    Label label;
};

/// A scene, sorted into what moves together.
struct Layout {
    /// Throws for a name that the scene lacks, or if it is too large for a batch.
    Layout(const Scene& scene, const BatchOptions& options);

    glm::vec3 origin{0};  ///< What positions on the device are relative to.
    Environment environment;
    std::vector<Light> lights;
    std::vector<Camera> cameras;
    std::vector<std::optional<uint32_t>> carriers;  ///< The body that each camera is attached to.

    std::vector<std::string> body_names;
    std::vector<Transform> rest_poses;
    /// For each body that has any, and then for the scenery in up to two parts. There is at least one.
    std::vector<std::vector<Member>> members;
    std::vector<std::optional<uint32_t>> poses;  ///< For each of those but the scenery, its place in `rest_poses`.

    std::vector<std::string> material_names;
    std::vector<std::shared_ptr<const Material>> materials;
};

}  // namespace dewdrop::batch
