#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include <dewdrop/scene.hpp>

#include "sim/actor.hpp"
#include "sim/paths.hpp"

namespace dewdrop {

/// What something is attached to: an actor, or a node of its model.
struct Carrier {
    size_t actor;
    std::optional<size_t> node;
};

/// All the actors of a scene. An update visits only those that can have changed.
class ActorSet {
public:
    explicit ActorSet(const Scene& scene);

    const std::vector<Actor>& actors() const { return actors_; }  ///< One for each object.

    /// Nothing if no actor has the name. Throws if it lacks the joint.
    std::optional<Carrier> find_carrier(const Attachment& attachment) const;
    /// What an object is attached to.
    std::optional<Carrier> carrier_of(size_t object) const;

    /// Moves an object, as Actor::place does.
    void place(size_t object, std::vector<glm::dmat4x3> placements);

    /// Poses every actor for `time`, and carries attached ones along.
    void update(double time);

    const std::shared_ptr<const DrawableList>& drawables() const { return drawables_; }
    const auto& placed_objects() const { return placed_objects_; }
    /// The actors have taken theirs.
    LabelNumbers& label_numbers() { return label_numbers_; }
    const std::vector<Light>& lights() const { return lights_; }

    double duration() const;

private:
    struct Link {
        Carrier carrier;
        std::vector<glm::dmat4x3> offsets;
    };

    Link make_link(const Attachment& attachment, std::vector<glm::dmat4x3> offsets) const;
    void carry(Actor& actor, const Link& link);

    LabelNumbers label_numbers_;
    std::vector<Actor> actors_;
    std::map<size_t, Link> links_;
    std::map<size_t, ObjectPath> paths_;
    std::set<size_t> restless_;  ///< The actors that are animated, attached, on a path or have been placed.
    std::shared_ptr<const DrawableList> drawables_;
    std::shared_ptr<const std::vector<std::shared_ptr<const PlacedObject>>> placed_objects_;
    std::vector<Light> lights_;
};

/// By a message that offers the names of objects, of which a scene may have thousands.
constexpr size_t kMostObjectsListed = 40;

/// For messages: `object "crate"`, or `object 3` if it has no name.
std::string described(std::string_view kind, const std::string& name, size_t index);

/// The node that an attachment names. Throws if there is none, listing those that exist.
size_t find_joint(const Model& model, const Attachment& attachment);

}  // namespace dewdrop
