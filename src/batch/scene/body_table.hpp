#pragma once

#include "sim/actor_set.hpp"

namespace dewdrop::batch {

/// Which of a scene's objects, copies and links are a batch's bodies.
class BodyTable {
public:
    /// A name also stands for all of that one's copies and links. Throws if it stands for nothing.
    BodyTable(const ActorSet& actors, const std::optional<std::vector<std::string>>& chosen);

    const std::vector<std::string>& names() const { return names_; }
    const std::vector<Transform>& poses() const { return poses_; }

    /// The body that carries a node of an object's model, or the model itself.
    std::optional<uint32_t> body_of(size_t object, size_t copy, std::optional<size_t> node) const;
    /// The nearest body to which an object is attached, itself or through others.
    std::optional<uint32_t> carrier_of(size_t object, size_t copy) const;
    /// Such as "crate" or "crate.3".
    std::string name_of(size_t object, std::optional<size_t> copy) const;

private:
    /// An object, its copy, and the node of its link or else 0.
    using Key = std::array<size_t, 3>;

    void add_matches(const std::string* wanted);

    const ActorSet& actors_;
    std::vector<std::string> names_;
    std::vector<Transform> poses_;
    std::map<Key, uint32_t> bodies_;
};

}  // namespace dewdrop::batch
