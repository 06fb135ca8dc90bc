#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include <dewdrop/physics/shape.hpp>

#include "sim/actor.hpp"

namespace dewdrop {

/// A rigid piece of an object's collider, in Actor::frame_of(node).
struct Limb {
    std::optional<size_t> node;
    physics::Shape shape;
};

/// The scale, mirroring and shear of a copy: what comes between its model and Actor::frame_of.
glm::dmat3 stretch_of(const Actor& actor, size_t copy);

/// Makes the shapes that objects collide with, and shares them among objects that are alike.
class ColliderMaker {
public:
    /// The object has a body, and the actor is at time 0. A dynamic object has one limb, with no node. The result lasts
    /// until the next call.
    const std::vector<Limb>& limbs_of(const Object& object, const Actor& actor, size_t copy, bool is_dynamic);

private:
    struct Entry {
        glm::dmat3 stretch{0};
        std::vector<Limb> limbs;
    };

    std::map<std::tuple<const void*, const Model*, Collider, bool>, Entry> latest_;
};

}  // namespace dewdrop
