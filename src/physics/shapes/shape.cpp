#include <utility>

#include "core/fail.hpp"
#include "physics/checks.hpp"
#include "physics/shapes/shape_data.hpp"

namespace dewdrop::physics {

namespace {

constexpr size_t kMaxCompoundParts = 1024;

Moments part_moments(const Convex& part) {
    if (part.is_round()) return Moments::of_capsule(part.radius, part.half_size.y).moved(part.place);
    if (part.kind == ConvexKind::cylinder)
        return Moments::of_cylinder(part.half_size.x, part.half_size.y).moved(part.place);
    return (part.hull ? part.hull->moments : Moments::of_box(part.half_size)).moved(part.place);
}

float part_inner_radius(const Convex& part) {
    if (!part.hull) return part.radius + min_component(part.half_size);
    return std::ranges::min_element(part.hull->faces, {}, &Hull::Face::offset)->offset;
}

float part_core_radius(const Convex& part) {
    if (part.kind == ConvexKind::cylinder) return length(glm::vec2(part.half_size));
    if (!part.hull) return length(part.half_size);
    return length(std::ranges::max(part.hull->corners, {}, length_squared<vec3>));
}

/// Moves the origin to `center`, and measures the outline from there.
void center_on(ShapeData& data, const vec3& center) {
    const vec3 shift = center - std::exchange(data.center, center);
    data.bounds = {};
    data.spin_radius = data.outer_radius = 0;
    for (Convex& part : data.parts) {
        part.place.origin -= shift;
        data.bounds.include(part.bounds());
        const float core = length(part.place.origin) + part_core_radius(part);
        data.spin_radius = std::max(data.spin_radius, core);
        data.outer_radius = std::max(data.outer_radius, core + part.radius);
    }
    const Convex& first = data.parts[0];
    const bool is_axisymmetric = data.parts.size() == 1 && (first.is_round() || first.kind == ConvexKind::cylinder) &&
                                 length(cross(first.place.origin, first.place.axes[1])) < 1e-5f * data.outer_radius;
    data.symmetry_axis = is_axisymmetric ? first.place.axes[1] : vec3(0);
}

std::shared_ptr<const ShapeData> make_solid(std::vector<Convex> parts,
                                            std::vector<std::shared_ptr<const Hull>> hulls = {}) {
    auto data = std::make_shared<ShapeData>();
    Moments total;
    for (const Convex& part : parts) {
        total += part_moments(part);
        data->has_round_part = data->has_round_part || part.is_round() || part.kind == ConvexKind::cylinder;
        data->part_radii.push_back(part_core_radius(part) + part.radius);
        data->part_inner_radii.push_back(part_inner_radius(part));
    }
    data->inner_radius = std::ranges::max(data->part_inner_radii);
    data->least_inner_radius = std::ranges::min(data->part_inner_radii);
    data->parts = std::move(parts);
    data->hulls = std::move(hulls);
    center_on(*data, total.center());
    for (const Convex& part : data->parts) data->moments += part_moments(part);
    data->principal = principal_axes(data->moments.unit_inertia());
    return data;
}

std::shared_ptr<const ShapeData> make_surface(Surface surface) {
    auto data = std::make_shared<ShapeData>();
    data->bounds = surface.bounds();
    // Ground is solid as far down as it is wide.
    if (surface.is_ground()) data->bounds.min.y -= 2 * max_component(data->bounds.half_size());
    data->outer_radius = data->spin_radius = length(glm::max(abs(data->bounds.min), abs(data->bounds.max)));
    data->surface = std::move(surface);
    return data;
}

}  // namespace

Shape ShapeData::rebalanced(const std::optional<vec3>& new_center,
                            const std::optional<PrincipalAxes>& new_principal) const {
    auto data = std::make_shared<ShapeData>(*this);
    if (new_center) center_on(*data, *new_center);
    if (new_principal) data->principal = *new_principal;
    return Shape(std::move(data));
}

Shape::Shape() {
    static const Shape kUnitCube = box(vec3(1));
    data_ = kUnitCube.data_;
}

Shape Shape::sphere(float radius) {
    check_length("the sphere's radius", radius);
    return Shape(make_solid({{.kind = ConvexKind::sphere, .radius = radius}}));
}

Shape Shape::box(const glm::vec3& size) {
    for (int axis = 0; axis < 3; ++axis) check_length("the box's size", size[axis]);
    return Shape(make_solid({{.kind = ConvexKind::box, .half_size = size / 2.0f}}));
}

Shape Shape::capsule(float radius, float height) {
    check_length("the capsule's radius", radius);
    check_range("the capsule's height, with its caps,", height, 2.0 * radius, kMaxLength, "m");
    const float half_length = height / 2 - radius;
    if (half_length <= 0) return sphere(radius);
    return Shape(make_solid({{.kind = ConvexKind::capsule, .radius = radius, .half_size = {0, half_length, 0}}}));
}

Shape Shape::cylinder(float radius, float height) {
    check_length("the cylinder's radius", radius);
    check_length("the cylinder's height", height);
    return Shape(make_solid({{.kind = ConvexKind::cylinder, .half_size = {radius, height / 2, radius}}}));
}

Shape Shape::convex_hull(std::span<const glm::vec3> points) {
    const auto hull = std::make_shared<const Hull>(Hull::around(points));
    return Shape(
        make_solid({{.kind = ConvexKind::hull, .place = {mat3(1), hull->center}, .hull = hull.get()}}, {hull}));
}

Shape Shape::compound(std::span<const CompoundPart> parts) {
    if (parts.empty()) fail("the compound has no parts; expected at least one");
    std::vector<Convex> convexes;
    std::vector<std::shared_ptr<const Hull>> hulls;
    for (const CompoundPart& part : parts) {
        const ShapeData& data = *part.shape.data_;
        if (data.surface) fail("a compound cannot hold a mesh, height field or plane; make that a body of its own");
        check_vector("the position of a compound's part", part.placement.position, kMaxLength, "m");
        const mat3 axes = mat3_cast(checked_placement(part.placement).rotation);
        const Isometry place{axes, vec3(part.placement.position) + axes * data.center};
        for (const Convex& convex : data.parts) convexes.push_back(convex.moved(place));
        hulls.insert(hulls.end(), data.hulls.begin(), data.hulls.end());
        if (convexes.size() > kMaxCompoundParts) fail("the compound has more than {} parts", kMaxCompoundParts);
    }
    return Shape(make_solid(std::move(convexes), std::move(hulls)));
}

Shape Shape::mesh(std::span<const glm::vec3> positions, std::span<const uint32_t> indices) {
    return Shape(make_surface(Surface(positions, indices)));
}

Shape Shape::height_field(HeightField field) {
    return Shape(make_surface(Surface(std::move(field))));
}

Shape Shape::plane(const glm::vec2& size) {
    return Shape(make_surface(Surface::plane(size)));
}

float Shape::volume() const {
    return static_cast<float>(data_->moments.volume);
}

glm::vec3 Shape::center_of_mass() const {
    return data_->center;
}

glm::mat3 Shape::inertia(float mass) const {
    return data_->surface ? mat3(0) : mat3(data_->moments.unit_inertia()) * mass;
}

}  // namespace dewdrop::physics
