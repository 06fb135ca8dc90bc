#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include <dewdrop/model.hpp>
#include <dewdrop/snapshot.hpp>

namespace dewdrop {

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

    /// Replaces the object's transform.
    void move(uint32_t id, const Transform& transform);
    void remove(uint32_t id);
    bool contains(uint32_t id) const { return objects_.contains(id); }

    /// For Snapshot::drawables. Later changes to the stage leave it as it is.
    std::shared_ptr<const DrawableList> drawables();

private:
    struct Placed {
        DrawableList at_origin;
        DrawableList in_world;
    };

    Placed& find(uint32_t id);

    std::map<uint32_t, Placed> objects_;
    uint32_t next_id_ = 1;
    std::shared_ptr<const DrawableList> drawables_;  ///< Null after a change.
};

}  // namespace dewdrop
