#include "physics/collision/collide.hpp"

namespace dewdrop::physics {

namespace {

constexpr float kSoftnessInTolerances = 4;
constexpr float kFaceCosine = 0.99999f;
constexpr float kBrushingCosine = 0.7f;
/// When one end of a body is stopped, the other swings on at up to this many times the speed that it had.
constexpr float kWhip = 2;

/// The first moment at which b comes within the margin of a.
struct Meeting {
    Separation separation;
    vec3 lead;      ///< The part of b's motion that comes before it.
    float max_gap;  ///< Points with a wider gap cannot touch in the rest of the step.
};

// Conservative advancement. A plane found from afar would stop a fast body that only passes by, so b is moved to where
// it arrives, and is left there.
std::optional<Meeting> find_meeting(const Convex& a, Convex& b, const Approach& approach) {
    constexpr int kMaxAdvances = 6;
    const float path = length(approach.motion);
    const vec3 start = b.place.origin;
    float elapsed = 0;
    for (int advance = 0;; ++advance) {
        const std::optional<Separation> separation = find_separation(a, b, approach.margin + path * (1 - elapsed));
        if (!separation) return std::nullopt;
        const float closing = std::max(-dot(approach.motion, separation->normal), 0.0f);
        if (separation->distance > approach.margin + closing * (1 - elapsed)) return std::nullopt;
        if (separation->distance <= approach.margin || advance == kMaxAdvances) {
            return Meeting{*separation, approach.motion * elapsed, approach.margin + kWhip * closing * (1 - elapsed)};
        }
        elapsed = std::min(1.0f, elapsed + (separation->distance - approach.tolerance) / closing);
        b.place.origin = start + approach.motion * elapsed;
    }
}

void add_patch(Patches& patches, const Patch& patch, float softness) {
    constexpr float kSameNormal = 0.9995f;
    for (Patch& other : patches) {
        if (dot(other.normal, patch.normal) < kSameNormal) continue;
        FixedList<PatchPoint, 2 * kPatchPoints> both;
        for (const PatchPoint& point : other.points) both.push_back(point);
        for (const PatchPoint& point : patch.points) both.push_back(point);
        const bool is_uneven = other.is_uneven || patch.is_uneven;
        if (patch.least_gap() < other.least_gap()) other = patch;
        other.is_uneven = is_uneven;
        return choose_points(other, both, softness);
    }
    if (!patches.full()) return patches.push_back(patch);
    Patch& shallowest = *std::ranges::max_element(patches, {}, &Patch::least_gap);
    if (patch.least_gap() < shallowest.least_gap()) shallowest = patch;
}

void add_meeting(Patches& patches, const Convex& a, const Convex& b, const Meeting& meeting, float tolerance) {
    const float softness = kSoftnessInTolerances * tolerance;
    Patch patch = clip_patch(a, b, meeting.separation, {meeting.max_gap, softness, tolerance});
    if (patch.points.empty()) return;
    patch.lead = meeting.lead;
    for (PatchPoint& point : patch.points) {
        point.position -= meeting.lead;
        point.gap -= dot(meeting.lead, patch.normal);
    }
    add_patch(patches, patch, softness);
}

/// For a part that stays over a flat face throughout the step. `origin` is a point of the face.
void collide_half_space(const vec3& normal, const vec3& origin, const Convex& part, const Approach& approach,
                        Patches& patches) {
    const vec3 lowest = part.support(-normal) - normal * part.radius;
    const float height = dot(lowest - origin, normal);
    const float closing = std::max(-dot(approach.motion, normal), 0.0f);
    const float max_gap = approach.margin + kWhip * closing;
    if (height > max_gap) return;
    const float softness = kSoftnessInTolerances * approach.tolerance;
    Patch patch = half_space_patch(part, {normal, height, lowest}, {max_gap, softness, 0});
    if (height > approach.margin) patch.lead = approach.motion * std::min(height / closing, 1.0f);
    add_patch(patches, patch, softness);
}

/// Around all that a part may reach in the step, in the frame of `place`.
Aabb reach_of(const Convex& part, const Isometry& place, const Approach& approach) {
    return part.box_around().moved(place.inverse()).bounds().swept(approach.motion * place.axes).grown(approach.margin);
}

/// Returns false, with nothing done, unless the part stays over one face of the box. It spares GJK and EPA.
bool collide_box_face(const Convex& box, const Convex& part, const Approach& approach, Patches& patches) {
    const vec3 center = box.place.unapply(part.place.origin);
    const int axis = largest_axis(abs(center) - box.half_size);
    const Aabb reach = reach_of(part, box.place, approach);
    vec3 overhang = glm::max(reach.max, -reach.min) - box.half_size;
    overhang[axis] = 0;
    if (max_component(overhang) > 0) return false;
    const vec3 normal = box.place.axes[axis] * std::copysign(1.0f, center[axis]);
    collide_half_space(normal, box.place.origin + normal * box.half_size[axis], part, approach, patches);
    return true;
}

/// By the boxes around them, which is far quicker than GJK.
bool stay_apart(const Convex& a, const Convex& b, const Approach& approach) {
    const std::optional<Separation> gap =
        box_box_separation(a.box_around(), b.box_around(), approach.margin + length(approach.motion), 0);
    return !gap || gap->distance + std::min(dot(approach.motion, gap->normal), 0.0f) > approach.margin;
}

void collide_parts(const Convex& a, const Convex& b, const Approach& approach, Patches& patches) {
    if (a.hull || b.hull || b.kind == ConvexKind::cylinder) {
        if (a.kind == ConvexKind::box && collide_box_face(a, b, approach, patches)) return;
        if (stay_apart(a, b, approach)) return;
    }
    Convex moved = b;
    if (const std::optional<Meeting> meeting = find_meeting(a, moved, approach))
        add_meeting(patches, a, moved, *meeting, approach.tolerance);
}

/// Whether a normal from a triangle's edge or corner is one that the surface has there: that takes a ridge or a rim,
/// and no neighbour that stands higher along the normal.
bool is_surface_normal(const Triangle& corners, const Wings& wings, const vec3& face_normal, const vec3& normal) {
    constexpr float kFlatSine = 2e-3f;
    constexpr float kSlack = 0.02f;
    const vec3 heights = normal * mat3(corners[0], corners[1], corners[2]);
    const int top = largest_axis(heights);
    const auto along = [&](int side) { return corners[(side + 1) % 3] - corners[side]; };
    const auto is_ridge = [&](int side) {
        if (!wings[side]) return true;
        const vec3 wing = *wings[side] - corners[top];
        const vec3 across = wing - along(side) * (dot(wing, along(side)) / length_squared(along(side)));
        return dot(across, face_normal) < -kFlatSine * length(across);
    };
    const auto is_overtopped = [&](int side) {
        return wings[side] && dot(*wings[side] - corners[top], normal) > kSlack * distance(*wings[side], corners[top]);
    };
    const int before = (top + 2) % 3;
    // At the bottom of a pit no neighbour stands higher along a normal that points into the surface.
    if (dot(normal, face_normal) < -kBrushingCosine && wings[top] && wings[before]) return false;
    // Along a whole edge, the neighbours at its ends have no say.
    for (const int side : {top, before}) {
        if (std::abs(dot(along(side), normal)) <= kFlatSine * length(along(side)))
            return is_ridge(side) && !is_overtopped(side);
    }
    return (is_ridge(top) || is_ridge(before)) && !is_overtopped(top) && !is_overtopped(before);
}

bool projects_into(const Triangle& corners, const vec3& point) {
    const vec3 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    for (int side = 0; side < 3; ++side) {
        if (dot(cross(corners[(side + 1) % 3] - corners[side], point - corners[side]), area) < 0) return false;
    }
    return true;
}

class SurfaceCollider {
public:
    SurfaceCollider(const Surface& surface, const Isometry& place, const Approach& approach, Patches& patches)
        : surface_(surface), place_(place), approach_(approach), patches_(patches) {}

    void collide(const Convex& part) {
        const vec3 center = place_.unapply(part.place.origin);
        if (surface_.is_plane() && stays_over_plane(part)) {
            const vec3 normal = approach_.from_above || center.y >= 0 ? place_.axes[1] : -place_.axes[1];
            return collide_half_space(normal, place_.origin, part, approach_, patches_);
        }
        Aabb box = part.moved(place_.inverse()).bounds().swept(approach_.motion * place_.axes).grown(approach_.margin);
        is_sunk_ = surface_.buries(center) || (approach_.from_above && center.y < 0 && is_over_plane({center, center}));
        if (is_sunk_) box.max.y = std::max(box.max.y, 0.0f);
        surface_.query(box, [&](uint32_t index) { collide_triangle(index, part); });
    }

private:
    bool is_over_plane(Aabb box) const {
        box.min.y = box.max.y = 0;
        return surface_.bounds().contains(box);
    }
    bool stays_over_plane(const Convex& part) const { return is_over_plane(reach_of(part, place_, approach_)); }

    bool meets_surface(const vec3& from, const vec3& direction, float reach, const vec3& facing) const {
        RayProbe ray{place_.unapply(from), direction * place_.axes, reach};
        return surface_.cast(ray) && dot(place_.axes * ray.normal, facing) > kBrushingCosine;
    }

    /// Whether a point that is `depth` behind a triangle got there through the surface, and not round its edge.
    bool has_poked(const Triangle& corners, const vec3& normal, const vec3& center, const vec3& point,
                   float depth) const {
        const vec3 arm = center - point;
        const float rise = dot(arm, normal);
        if (rise > depth && projects_into(corners, point + arm * (depth / rise))) return true;
        return meets_surface(center, -normalize(arm), length(arm), normal);
    }

    /// The centre of a flat or long body on uneven ground may be behind the plane of a triangle under its far end. The
    /// side that it is on shows in the surface beside the centre itself.
    bool is_on_other_side(const Triangle& corners, const vec3& normal, const vec3& center) const {
        constexpr float kFlatSine = 0.3f;
        const float way = distance(center, (corners[0] + corners[1] + corners[2]) / 3.0f);
        return dot(center - corners[0], normal) < kFlatSine * way && !projects_into(corners, center) &&
               !meets_surface(center, -normal, way, normal) && meets_surface(center, normal, way, -normal);
    }

    void collide_triangle(uint32_t index, const Convex& part) {
        Triangle corners = surface_.triangle(index);
        for (vec3& corner : corners) corner = place_.apply(corner);
        const vec3& center = part.place.origin;
        vec3 normal = triangle_normal(corners);
        const bool behind = dot(center - corners[0], normal) < 0;
        const bool buried = behind && is_sunk_;
        const bool is_two_sided = !is_sunk_ && !surface_.is_ground();
        if (behind && is_two_sided) normal = -normal;

        vec3 lowest = part.support(-normal) - normal * part.radius;
        if (is_two_sided && dot(lowest - corners[0], normal) < 0 && is_on_other_side(corners, normal, center)) {
            normal = -normal;
            lowest = part.support(-normal) - normal * part.radius;
        }
        const float height = dot(lowest - corners[0], normal);
        const float closing = std::max(-dot(approach_.motion, normal), 0.0f);
        if (height > approach_.margin + closing) return;

        const Convex triangle = Convex::triangle(corners);
        const auto add_face = [&](const vec3& lead, bool with_lowest) {
            Convex moved = part;
            moved.place.origin += lead;
            const float descent = -dot(lead, normal);
            const Separation face{normal, height - descent, with_lowest ? std::optional(lowest + lead) : std::nullopt};
            add_meeting(patches_, triangle, moved, {face, lead, approach_.margin + kWhip * (closing - descent)},
                        approach_.tolerance);
        };

        // Most contacts are settled here: the lowest point comes down on the face.
        const vec3 landing = approach_.motion * (closing > 0 ? std::clamp(height / closing, 0.0f, 1.0f) : 0.0f);
        const bool lands = projects_into(corners, mix(lowest, part.place.origin, kGrazingShare) + landing);
        if (buried || (lands && (height >= 0 || has_poked(corners, normal, center, lowest, -height)))) {
            return add_face(height > approach_.margin ? landing : vec3(0), lands);
        }

        Convex moved = part;
        std::optional<Meeting> meeting = find_meeting(triangle, moved, approach_);
        if (!meeting) return;
        const float cosine = dot(normal, meeting->separation.normal);
        // A round end may have no point but the nearest, whereas that of a polyhedron may only graze the rim.
        if (cosine > kFaceCosine && !part.is_round()) return add_face(meeting->lead, false);
        if (cosine > kFaceCosine) meeting->separation.normal = normal;
        if (cosine > kFaceCosine || is_exposed(index, corners, normal, meeting->separation.normal)) {
            return add_meeting(patches_, triangle, moved, *meeting, approach_.tolerance);
        }
        // A normal that the surface does not have would snag the body. The face's own takes its place, unless the
        // body only brushes the triangle's rim from the side.
        if (cosine > kBrushingCosine || projects_into(corners, part.place.origin)) add_face(meeting->lead, false);
    }

    bool is_exposed(uint32_t index, const Triangle& corners, const vec3& face_normal, const vec3& normal) const {
        Wings wings = surface_.wings(index);
        for (std::optional<vec3>& wing : wings) {
            if (wing) wing = place_.apply(*wing);
        }
        return is_surface_normal(corners, wings, face_normal, normal);
    }

    const Surface& surface_;
    const Isometry& place_;
    const Approach& approach_;
    Patches& patches_;
    bool is_sunk_ = false;  ///< Whether the part's centre is on the wrong side of the ground or plane.
};

}  // namespace

void collide(const ShapeData& a, const Isometry& a_place, const ShapeData& b, const Isometry& b_place,
             const Approach& approach, Patches& patches) {
    const float reach = approach.margin + length(approach.motion);
    for (size_t b_index = 0; b_index < b.parts.size(); ++b_index) {
        const Convex b_part = b.parts[b_index].moved(b_place);
        if (a.surface) SurfaceCollider(*a.surface, a_place, approach, patches).collide(b_part);

        const vec3 center = a_place.unapply(b_part.place.origin);
        if (!a.bounds.overlaps(Aabb::around(center, vec3(b.part_radii[b_index] + reach)))) continue;
        for (size_t a_index = 0; a_index < a.parts.size(); ++a_index) {
            const float range = a.part_radii[a_index] + b.part_radii[b_index] + reach;
            if (length_squared(a.parts[a_index].place.origin - center) <= range * range)
                collide_parts(a.parts[a_index].moved(a_place), b_part, approach, patches);
        }
    }
}

}  // namespace dewdrop::physics
