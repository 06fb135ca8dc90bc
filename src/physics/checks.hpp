#pragma once

#include <span>
#include <string_view>

#include <dewdrop/physics/shape.hpp>

#include "physics/math.hpp"

// Each check throws an Error that holds `name`, the value and what was expected. NaN never passes.
namespace dewdrop::physics {

constexpr double kMinLength = 1e-4;  ///< Metres.
constexpr double kMaxLength = 1e6;
constexpr double kMaxPosition = 1e9;
constexpr float kMaxSpeed = 1e5f;  ///< m/s.
constexpr float kMaxSpin = 1e3f;   ///< Radians per second.

void check_range(std::string_view name, double value, double min, double max, std::string_view unit = "");
void check_length(std::string_view name, double value);
/// Each component must be within `limit` of 0.
void check_vector(std::string_view name, const dvec3& value, double limit, std::string_view unit);
/// Returns it with a rotation of unit length.
Placement checked_placement(const Placement& placement);
void check_triangles(std::string_view name, std::span<const vec3> positions, std::span<const uint32_t> indices);

}  // namespace dewdrop::physics
