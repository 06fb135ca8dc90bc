#pragma once

#include <array>
#include <string>

#include "scenes.hpp"

namespace dewdrop::physics::scenes {

/// What became of one hull. It is measured from the hull's corners and the ground's heights, not from contacts.
struct Drop {
    std::string description;
    bool can_roll = false;  ///< It has many corners, and is about as thick as it is wide.
    bool passed_through = false;
    bool fell_asleep = false;
    double seconds = 0;
    double resting_depth = 0;  ///< Metres, once asleep.
    /// The most that its energy ever rose, as the metres that would lift it, beyond a thousandth of what it began with.
    double energy_gain = 0;

    /// Empty if all went well.
    std::string fault() const;
};

/// Drops and throws random hulls, from 1 cm to 2 m and of up to 128 corners, onto a plane, a box, a mesh and a height
/// field, with the default settings.
class DropRange {
public:
    DropRange();

    Drop run(uint32_t seed) const;

private:
    /// Of the hills.
    double height_at(double x, double z, bool is_mesh) const;
    double depth_in_ground(const Shape& shape, const Placement& placement, uint32_t ground) const;

    HeightField hills_;
    std::array<BodySettings, 4> grounds_;
};

}  // namespace dewdrop::physics::scenes
