#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include <dewdrop/scene.hpp>

#include "sim/actor.hpp"

namespace dewdrop {

/// All the actors of a scene. An update visits only those that can have changed.
class Cast {
public:
    explicit Cast(const std::vector<Object>& objects);

    const std::vector<Actor>& actors() const { return actors_; }  ///< One for each object.

    /// Moves an object, as Actor::place does.
    void place(size_t object, std::vector<glm::dmat4x3> placements);

    /// Poses every actor for `time`, and carries attached ones along.
    void update(double time);

    const std::shared_ptr<const DrawableList>& drawables() const { return drawables_; }
    const std::vector<Light>& lights() const { return lights_; }

    double duration() const;

private:
    struct Link {
        size_t carrier;
        std::optional<size_t> node;
        std::vector<glm::dmat4x3> offsets;
    };

    Link make_link(const Attachment& attachment, std::vector<glm::dmat4x3> offsets) const;
    void carry(Actor& actor, const Link& link);

    std::vector<Actor> actors_;
    std::map<size_t, Link> links_;
    std::set<size_t> restless_;  ///< The actors that are animated, attached or have been placed.
    std::shared_ptr<const DrawableList> drawables_;
    std::vector<Light> lights_;
};

/// The node that an attachment names. Throws if there is none, listing those that exist.
size_t find_joint(const Model& model, const Attachment& attachment);

}  // namespace dewdrop
