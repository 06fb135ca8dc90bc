#include "physics/checks.hpp"

#include "core/fail.hpp"

namespace dewdrop::physics {

void check_range(std::string_view name, double value, double min, double max, std::string_view unit) {
    // Values arrive as floats, so a limit that was typed exactly may have been rounded past itself.
    constexpr double kRounding = 1e-7;
    if (value >= min - std::abs(min) * kRounding && value <= max + std::abs(max) * kRounding) return;
    fail("{} is {:g}; expected a number from {:g} to {:g}{}{}", name, value, min, max, unit.empty() ? "" : " ", unit);
}

void check_length(std::string_view name, double value) {
    check_range(name, value, kMinLength, kMaxLength, "m");
}

void check_vector(std::string_view name, const dvec3& value, double limit, std::string_view unit) {
    if (all(lessThanEqual(abs(value), dvec3(limit)))) return;
    fail("{} is [{:g}, {:g}, {:g}]; expected numbers from {:g} to {:g} {}", name, value.x, value.y, value.z, -limit,
         limit, unit);
}

Placement checked_placement(const Placement& placement) {
    check_vector("position", placement.position, kMaxPosition, "m");
    const float size = length(placement.rotation);
    if (!std::isnormal(size)) fail("rotation has length {:g}; expected a quaternion of length 1", size);
    return {placement.position, placement.rotation / size};
}

void check_triangles(std::string_view name, std::span<const vec3> positions, std::span<const uint32_t> indices) {
    if (indices.empty() || indices.size() % 3 != 0) {
        fail("the {} has {} indices; expected three for each of one or more triangles", name, indices.size());
    }
    const uint32_t highest = *std::ranges::max_element(indices);
    if (highest >= positions.size()) fail("the {} has index {} but only {} positions", name, highest, positions.size());
    const std::string point_name = fmt::format("a position of the {}", name);
    for (const vec3& position : positions) check_vector(point_name, position, kMaxLength, "m");
}

}  // namespace dewdrop::physics
