#include "sim/dynamics/colliders.hpp"

#include <algorithm>
#include <numeric>

#include <dewdrop/physics/shape.hpp>

#include "core/error_context.hpp"
#include "scene/validation/validate.hpp"
#include "sim/dynamics/pieces.hpp"

namespace dewdrop {
namespace {

using physics::Shape;

constexpr double kSameLength = 1e-9;  ///< As a share of the length.

bool is_same_stretch(const glm::dmat3& first, const glm::dmat3& second) {
    const auto is_same = [&](int axis) {
        return glm::distance(first[axis], second[axis]) <= kSameLength * glm::length(first[axis]);
    };
    return is_same(0) && is_same(1) && is_same(2);
}

/// Nothing if the stretch makes it another kind of shape.
std::optional<Shape> exact_shape(const Primitive& primitive, const glm::dmat3& stretch) {
    const glm::dvec3 scale(stretch[0].x, stretch[1].y, stretch[2].z), size = glm::abs(scale);
    if (!is_same_stretch(stretch, glm::dmat3(Transform{.scale = scale}.matrix()))) return std::nullopt;
    if (primitive.type == PrimitiveType::box) return Shape::box(primitive.size * size);
    if (primitive.type == PrimitiveType::plane)
        return Shape::plane({primitive.size.x * size.x, primitive.size.z * size.z});
    const bool is_cylinder = primitive.type == PrimitiveType::cylinder;
    if (glm::distance(size, {size.x, is_cylinder ? size.y : size.x, size.x}) > kSameLength * size.x)
        return std::nullopt;
    const auto radius = static_cast<float>(primitive.radius * size.x);
    if (primitive.type == PrimitiveType::sphere) return Shape::sphere(radius);
    const auto height = static_cast<float>(primitive.height * size.y);
    return is_cylinder ? Shape::cylinder(radius, height) : Shape::capsule(radius, height);
}

Shape placed(const Shape& shape, const physics::Placement& placement) {
    return Shape::compound(std::array{physics::CompoundPart{shape, placement}});
}

Shape cylinder_around(const std::vector<glm::vec3>& points, const Bounds& bounds) {
    glm::dvec3 squared_radii(0);
    for (const glm::vec3& point : points) {
        const glm::dvec3 offset = glm::dvec3(point) - bounds.center();
        squared_radii = glm::max(squared_radii, glm::dot(offset, offset) - offset * offset);
    }
    const glm::dvec3 volumes = squared_radii * bounds.size();
    const int axis = std::ranges::min({1, 2, 0}, {}, [&](int each) { return volumes[each]; });
    const auto radius = static_cast<float>(std::sqrt(squared_radii[axis]));
    const glm::quat from_y(glm::vec3(0, 1, 0), glm::mat3(1)[axis]);
    return placed(Shape::cylinder(radius, static_cast<float>(bounds.size()[axis])), {bounds.center(), from_y});
}

/// One piece for each node, since a convex part may have been split by its materials.
std::vector<Piece> joined_by_node(std::vector<Piece> pieces, const Model& model) {
    std::vector<Piece> joined;
    for (Piece& piece : pieces) {
        if (joined.empty() || joined.back().node != piece.node || !model.nodes[piece.node].instances.empty()) {
            joined.push_back(std::move(piece));
        } else {
            joined.back().positions.insert(joined.back().positions.end(), piece.positions.begin(),
                                           piece.positions.end());
        }
    }
    return joined;
}

Shape solid_around(const std::vector<Piece>& pieces, const Model& model, Collider kind) {
    if (kind == Collider::hulls) {
        std::vector<physics::CompoundPart> parts;
        parts.reserve(pieces.size());
        for (const Piece& piece : pieces) {
            parts.push_back({with_context(fmt::format("node \"{}\"", model.nodes[piece.node].name),
                                          [&] { return Shape::convex_hull(piece.positions); })});
        }
        return Shape::compound(parts);
    }
    JoinedPieces all;
    for (const Piece& piece : pieces) all.add(piece);
    if (kind != Collider::box && kind != Collider::cylinder) return Shape::convex_hull(all.positions);
    Bounds bounds;
    for (const glm::vec3& position : all.positions) bounds.include(position);
    if (kind == Collider::cylinder) return cylinder_around(all.positions, bounds);
    return placed(Shape::box(bounds.size()), {bounds.center()});
}

/// The direction in which points spread most, by power iteration.
glm::vec3 main_axis(const std::vector<glm::vec3>& points, const glm::vec3& center) {
    constexpr int kRounds = 32;
    glm::dmat3 spread(0);
    for (const glm::vec3& point : points)
        spread += glm::outerProduct(glm::dvec3(point - center), glm::dvec3(point - center));
    glm::dvec3 axis =
        std::ranges::max(points, {}, [&](const glm::vec3& point) { return glm::distance(point, center); }) - center;
    if (axis == glm::dvec3(0)) return {0, 1, 0};
    for (int round = 0; round < kRounds; ++round) axis = glm::normalize(spread * axis);
    return axis;
}

/// As long as the points reach, and wide enough for all but a few of them.
std::optional<Shape> capsule_around(const std::vector<glm::vec3>& points) {
    constexpr float kLeastRadius = 1e-3f;
    constexpr double kShareInside = 0.9;
    const glm::vec3 mean =
        std::accumulate(points.begin(), points.end(), glm::vec3(0)) / static_cast<float>(points.size());
    const glm::vec3 up = main_axis(points, mean);
    const glm::vec3 side =
        glm::normalize(glm::cross(up, std::abs(up.x) < 0.5f ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0)));
    const glm::mat3 axes(side, up, glm::cross(side, up));
    Bounds bounds;
    for (const glm::vec3& point : points) bounds.include(point * axes);
    const glm::vec3 center = axes * glm::vec3(bounds.center());

    std::vector<float> distances;
    distances.reserve(points.size());
    for (const glm::vec3& point : points) distances.push_back(glm::length(glm::cross(point - center, up)));
    std::ranges::sort(distances);
    const float radius = distances[static_cast<size_t>(kShareInside * static_cast<double>(points.size()))];
    if (radius < kLeastRadius) return std::nullopt;
    // The caps reach half way into the neighbours, which leaves no notch at a joint.
    const float height = std::max(static_cast<float>(bounds.size().y) + radius, 2 * radius);
    return placed(Shape::capsule(radius, height), {center, glm::quat_cast(axes)});
}

/// Triangles for what is rigid, in one mesh for each node that moves and one for the rest, and capsules for skin.
std::vector<Limb> articulated_limbs(const std::vector<Piece>& pieces, const Actor& actor, size_t copy) {
    const Model& model = actor.model();
    std::map<std::optional<size_t>, JoinedPieces> rigid;
    std::map<size_t, std::vector<glm::vec3>> skins;
    for (const Piece& piece : pieces) {
        const Mesh& mesh = *piece.part.mesh;
        const std::optional<uint32_t> skin = model.nodes[piece.node].skin;
        if (!skin || mesh.influences_per_vertex == 0) {
            rigid[actor.timeline().moves(piece.node) ? std::optional(piece.node) : std::nullopt].add(piece);
            continue;
        }
        for (size_t vertex = 0; vertex < piece.positions.size(); ++vertex) {
            const auto influences =
                std::span(mesh.influences).subspan(vertex * mesh.influences_per_vertex, mesh.influences_per_vertex);
            skins[model.skins[*skin].joints[std::ranges::max(influences, {}, &Influence::weight).joint]].push_back(
                piece.positions[vertex]);
        }
    }
    const auto move_into = [&](std::optional<size_t> node, std::vector<glm::vec3>& points) {
        if (!node) return;
        const glm::dmat4 matrix =
            glm::inverse(actor.frame_of(node, copy).matrix()) * actor.frame_of(std::nullopt, copy).matrix();
        for (glm::vec3& point : points) point = matrix * glm::dvec4(point, 1);
    };
    std::vector<Limb> limbs;
    for (auto& [node, mesh] : rigid) {
        move_into(node, mesh.positions);
        limbs.push_back({node, Shape::mesh(mesh.positions, mesh.indices)});
    }
    for (auto& [node, points] : skins) {
        move_into(node, points);
        if (const std::optional<Shape> capsule = capsule_around(points)) limbs.push_back({node, *capsule});
    }
    return limbs;
}

Shape stand_in_shape(const Model& model, const glm::dmat3& stretch, Collider kind) {
    std::vector<Piece> pieces = pieces_of(model, rest_pose(model), glm::dmat4(stretch));
    if (pieces.empty()) fail("it has no triangles");
    if (kind != Collider::automatic) return solid_around(pieces, model, kind);
    return solid_around(joined_by_node(std::move(pieces), model), model, Collider::hulls);
}

std::vector<Limb> make_limbs(const Object& object, const Actor& actor, size_t copy, bool is_dynamic) {
    const glm::dmat3 stretch = stretch_of(actor, copy);
    const Collider kind = object.body->collider;
    if (const Model* stand_in = object.body->collider_model.get())
        return {{std::nullopt, with_context("its collider", [&] {
                     validate(*stand_in);
                     return stand_in_shape(*stand_in, stretch, kind);
                 })}};
    const Primitive* primitive = !object.model && object.shape ? &*object.shape : nullptr;
    const bool is_plane = primitive && primitive->type == PrimitiveType::plane;
    if (is_plane && is_dynamic)
        fail("a plane has no volume, so it cannot be a dynamic body; use a thin box, or mass = 0");
    if (primitive && (kind == Collider::automatic || is_plane)) {
        if (const std::optional<Shape> shape = exact_shape(*primitive, stretch)) return {{std::nullopt, *shape}};
    }
    const std::vector<Piece> pieces = pieces_of(actor.model(), actor.timeline().pose_at(0), glm::dmat4(stretch));
    if (pieces.empty()) fail("it has a body, but no triangles to collide with");
    if (is_plane || (kind == Collider::automatic && !is_dynamic && !primitive))
        return articulated_limbs(pieces, actor, copy);
    return {{std::nullopt, solid_around(pieces, actor.model(), kind)}};
}

}  // namespace

glm::dmat3 stretch_of(const Actor& actor, size_t copy) {
    return glm::transpose(glm::mat3_cast(actor.frame_of(std::nullopt, copy).rotation)) *
           glm::dmat3(actor.placements()[copy]);
}

const std::vector<Limb>& ColliderMaker::limbs_of(const Object& object, const Actor& actor, size_t copy,
                                                 bool is_dynamic) {
    // Equal primitives share a mesh. Objects with one model may start in different poses, unless it has no clips.
    const Model& model = actor.model();
    const void* source = &actor;
    if (model.clips.empty()) source = &model;
    if (!object.model && model.nodes.size() == 1 && model.nodes[0].transform.scale == glm::dvec3(1))
        source = model.nodes[0].parts[0].mesh.get();
    const Model* stand_in = object.body->collider_model.get();
    Entry& entry = latest_[{stand_in ? nullptr : source, stand_in, object.body->collider, is_dynamic}];
    const glm::dmat3 stretch = stretch_of(actor, copy);
    // A new entry has no limbs and a stretch of 0, which is right only for a fixed object that is scaled to nothing.
    if (!is_same_stretch(stretch, entry.stretch) || (is_dynamic && entry.limbs.empty()))
        entry = {stretch, make_limbs(object, actor, copy, is_dynamic)};
    return entry.limbs;
}

}  // namespace dewdrop
