#include "core/fail.hpp"
#include "physics/checks.hpp"
#include "physics/shapes/shape_data.hpp"

namespace dewdrop::physics {

namespace {

constexpr size_t kMaxCompoundParts = 1024;

Moments part_moments(const Convex& part) {
    if (part.is_round()) return Moments::of_capsule(part.radius, part.half_size.y).moved(part.place);
    return (part.hull ? part.hull->moments : Moments::of_box(part.half_size)).moved(part.place);
}

float part_inner_radius(const Convex& part) {
    if (!part.hull) return part.radius + min_component(part.half_size);
    return std::ranges::min_element(part.hull->faces, {}, &Hull::Face::offset)->offset;
}

float part_core_radius(const Convex& part) {
    if (!part.hull) return length(part.half_size);
    return length(std::ranges::max(part.hull->corners, {}, length_squared<vec3>));
}

std::shared_ptr<const ShapeData> make_solid(std::vector<Convex> parts,
                                            std::vector<std::shared_ptr<const Hull>> hulls = {}) {
    auto data = std::make_shared<ShapeData>();
    Moments total;
    for (const Convex& part : parts) total += part_moments(part);
    data->center = total.center();

    for (Convex& part : parts) {
        part.place.origin -= data->center;
        data->moments += part_moments(part);
        data->bounds.include(part.bounds());
        data->has_round_part = data->has_round_part || part.is_round();
        const float core = part_core_radius(part);
        data->part_radii.push_back(core + part.radius);
        data->spin_radius = std::max(data->spin_radius, length(part.place.origin) + core);
        data->outer_radius = std::max(data->outer_radius, length(part.place.origin) + core + part.radius);
        if (const float inner = part_inner_radius(part); inner > data->inner_radius) {
            data->inner_radius = inner;
            data->inner_center = part.place.origin;
        }
    }
    data->principal = principal_axes(data->moments.unit_inertia());
    data->parts = std::move(parts);
    data->hulls = std::move(hulls);
    return data;
}

std::shared_ptr<const ShapeData> make_hollow(Surface surface) {
    auto data = std::make_shared<ShapeData>();
    data->bounds = surface.bounds();
    data->outer_radius = data->spin_radius = length(glm::max(abs(data->bounds.min), abs(data->bounds.max)));
    data->surface = std::move(surface);
    return data;
}

}  // namespace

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
        if (data.surface) fail("a compound cannot hold a mesh or height field; make that a body of its own");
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
    return Shape(make_hollow(Surface(positions, indices)));
}

Shape Shape::height_field(HeightField field) {
    return Shape(make_hollow(Surface(std::move(field))));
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
