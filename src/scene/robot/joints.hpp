#pragma once

#include <map>
#include <string>
#include <vector>

#include <dewdrop/model.hpp>

namespace dewdrop {

/// The joints of a valid model, which must outlive it.
class RobotJoints {
public:
    /// Throws if mimic joints follow each other in a circle.
    explicit RobotJoints(const Model& model);

    /// The node of a joint that can be set, which a mimic joint cannot. Throws for any other, and lists those.
    uint32_t settable(const std::string& joint) const;
    bool is_settable(const std::string& joint) const;
    /// Whether it is any joint of the model.
    bool has(const std::string& joint) const { return nodes_.contains(joint); }
    /// For messages.
    std::string settable_names() const;

    /// The nodes of the mimic joints, each after its leader.
    const std::vector<std::pair<uint32_t, Mimic>>& followers() const { return followers_; }

private:
    const Model& model_;
    std::map<std::string, uint32_t> nodes_;
    std::vector<std::pair<uint32_t, Mimic>> followers_;
};

/// The transform of a link's node with its joint at `value`.
Transform transform_at(const Node& node, const RobotLink& link, double value);

/// Such as "-120 to 120 degrees".
std::string limits_text(const RobotLink& link);

/// Whether it is past a limit by more than the rounding of a file's radians.
bool is_past_limits(const RobotLink& link, double value);

}  // namespace dewdrop
