#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <glm/mat4x3.hpp>
#include <glm/mat4x4.hpp>

#include <dewdrop/bounds.hpp>
#include <dewdrop/camera.hpp>
#include <dewdrop/labels.hpp>
#include <dewdrop/light.hpp>
#include <dewdrop/material.hpp>
#include <dewdrop/mesh.hpp>
#include <dewdrop/particles.hpp>

namespace dewdrop {

struct Crowd;
struct Terrain;

/// How a mesh is bent at one instant: morphed first, then skinned.
struct Pose {
    std::vector<float> morph_weights;
    std::vector<glm::mat4x3> joints;  ///< From the mesh at rest to the space that a Drawable's transforms apply to.
    /// For cloth and the like: one for each vertex in place of the mesh's own, or empty. They apply before morphing.
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;  ///< Used only if the mesh has normals.
};

/// One mesh with one material, at one place or many. Neither is null.
struct Drawable {
    std::shared_ptr<const Mesh> mesh;
    std::shared_ptr<const Material> material;
    std::shared_ptr<const Pose> pose;      ///< Null for a rigid mesh.
    std::vector<glm::dmat4x3> transforms;  ///< To the world, one per copy. A negative determinant mirrors the copy.

    std::string name;          ///< Of the object that this is a part of.
    uint32_t object_id = 1;    ///< In the id pass, where 0 is the background.
    bool id_per_copy = false;  ///< If set, each copy is an object of its own, and their ids count up from `object_id`.

    /// Those of the first transforms, which are the object's first copy. They repeat for each further copy, with the
    /// next instance id. With none, the instance and the part are as in the id pass.
    std::vector<Label> labels;

    Label label_of(size_t transform) const {
        const uint32_t id = object_id + (id_per_copy ? uint32_t(transform) : 0);
        if (labels.empty()) return {id, id};
        Label label = labels[transform % labels.size()];
        label.instance_id += uint32_t(transform / labels.size());
        return label;
    }
};

using DrawableList = std::vector<std::shared_ptr<const Drawable>>;

/// Everything that a renderer needs to know about one instant.
///
/// What is behind a pointer never changes, so renderers take an equal pointer to mean equal contents and do no work
/// for it. To move an object, make a new list with a new Drawable for it, and share the others; a Stage does that.
struct Snapshot {
    double time = 0;  ///< Seconds.
    Camera camera;
    Environment environment;
    std::vector<Light> lights;
    std::shared_ptr<const DrawableList> drawables;     ///< Null is empty.
    std::vector<std::shared_ptr<const Crowd>> crowds;  ///< Each as it is at `time`; see crowd.hpp.
    std::shared_ptr<const Terrain> terrain;
    std::vector<Effect> effects;  ///< Particles, each as it is at `time`.

    /// For motion blur: the scene at two or more rising times, from when the shutter opens to when it closes. The
    /// picture is then made of these, with their cameras, and of what lies straight between them. Passes are not.
    std::shared_ptr<const std::vector<Snapshot>> shutter;

    /// For labels, in the order of their instance ids. An instance that is not here has the frame of its first mesh.
    std::shared_ptr<const std::vector<std::shared_ptr<const PlacedObject>>> objects;
    std::shared_ptr<const LabelNames> label_names;  ///< It may be null.
    uint32_t terrain_class_id = 0;                  ///< The terrain's instance and part are as in the id pass.
};

/// The box around every posed vertex. For a drawable with many copies it may be somewhat larger. The drawables must
/// be valid, which is not checked here.
Bounds bounds_of(const DrawableList& drawables);

}  // namespace dewdrop
