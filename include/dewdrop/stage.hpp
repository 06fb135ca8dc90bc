#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <dewdrop/animator.hpp>
#include <dewdrop/model.hpp>
#include <dewdrop/physics/cloth.hpp>
#include <dewdrop/snapshot.hpp>

namespace dewdrop {

class DrawablePool;

/// Objects that a program itself adds, moves and removes between frames. Renderers then work only on what changed: a
/// move sends a matrix for each part, and no mesh or texture. Objects may share meshes and materials.
///
/// An object's id is also its value in the id pass. Ids count up from 1 and are never used again. A call that throws
/// Error, as for an id that is not there, leaves the stage unchanged.
class Stage {
public:
    /// The model's meshes at rest, without its clips, lights and cameras. Throws if it is not valid.
    uint32_t add(const Model& model, const Transform& transform = {});
    uint32_t add(const Part& part, const Transform& transform = {});

    /// One object for each transform. Returns the id of the first; the others follow it. Thousands of them share a
    /// Drawable, so they are far quicker to move and to draw than as many that were added one by one.
    uint32_t add_many(const Model& model, std::span<const Transform> transforms);
    uint32_t add_many(const Part& part, std::span<const Transform> transforms);

    /// A model in whatever pose the animator has at each frame. Objects may share one.
    uint32_t add_animated(std::shared_ptr<const Animator> animator, const Transform& transform = {});
    /// Its particles are left behind as it moves. Its times are those of the snapshots.
    uint32_t add_emitter(const Emitter& emitter, const Transform& transform = {});
    /// A sheet that is seen from both sides, with a texture laid flat over its shape at rest.
    uint32_t add_cloth(const physics::ClothMesh& mesh, const Material& material);
    /// Gives a cloth the shape that a physics::World has found for it.
    void set_cloth(uint32_t id, const physics::ClothState& state);

    /// Carries an object along with another, or with a joint of that one's animator, without taking on its scale. Its
    /// transform is then relative to that. If the carrier is removed, it stays where it is. Chains are up to 256 long.
    void attach(uint32_t id, uint32_t carrier, const std::string& joint = "");
    /// It stays where it is.
    void detach(uint32_t id);
    /// In the world: of an object, or of a joint of its animator.
    Transform transform_of(uint32_t id, const std::string& joint = "") const;

    /// Replaces the object's transform.
    void move(uint32_t id, const Transform& transform);
    /// The same for the objects whose ids count up from `first_id`, on all cores.
    void move_many(uint32_t first_id, std::span<const Transform> transforms);
    /// The same for any objects, with a transform for each id.
    void move_many(std::span<const uint32_t> ids, std::span<const Transform> transforms);

    void remove(uint32_t id);
    bool contains(uint32_t id) const;

    /// For Snapshot::drawables. Later changes to the stage leave it as it is.
    std::shared_ptr<const DrawableList> drawables();
    /// For Snapshot::effects, at that one's time in seconds. Times should rise.
    std::vector<Effect> effects(double time);

private:
    /// Objects of one model whose ids are in a row. They have one drawable for each of its parts.
    struct Group {
        uint32_t first_id = 0;
        std::shared_ptr<const DrawableList> at_origin;
        std::vector<glm::dmat4x3> matrices;  ///< None once all have been removed.
        size_t first_drawable = 0;           ///< In `drawables_`, unless it has changed since.
        bool has_changed = true;
    };

    struct Carried {
        uint32_t carrier = 0;
        std::string joint;
        glm::dmat4x3 offset{1};
    };

    uint32_t add_groups(const std::shared_ptr<const DrawableList>& at_origin, std::span<const Transform> transforms);
    /// The index of the group that has an object, or the number of groups.
    size_t search(uint32_t id) const;
    Group& find(uint32_t id);
    void set_matrix(uint32_t id, const glm::dmat4x3& matrix);
    glm::dmat4 matrix_in_world(uint32_t id, const std::string& joint) const;
    /// Takes up the animators' poses, and brings what is attached along.
    void follow();

    std::vector<Group> groups_;  ///< In the order of their ids.
    size_t last_found_ = 0;
    uint32_t next_id_ = 1;
    std::shared_ptr<const DrawableList> drawables_;
    bool has_changed_ = true;
    std::shared_ptr<DrawablePool> pool_;
    std::map<uint32_t, std::shared_ptr<const Animator>> animators_;
    std::map<uint32_t, Effect> effects_;
    std::map<uint32_t, Part> cloths_;
    std::map<uint32_t, Carried> carried_;
};

}  // namespace dewdrop
