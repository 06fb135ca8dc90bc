#include "physics/collision/collide.hpp"

namespace dewdrop::physics {

namespace {

constexpr float kSoftnessInTolerances = 4;
constexpr float kFaceCosine = 0.99999f;
constexpr float kBrushingCosine = 0.7f;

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
        const float max_gap = approach.margin + closing * (1 - elapsed);
        if (separation->distance > max_gap) return std::nullopt;
        if (separation->distance <= approach.margin || advance == kMaxAdvances) {
            return Meeting{*separation, approach.motion * elapsed, max_gap};
        }
        elapsed = std::min(1.0f, elapsed + (separation->distance - approach.tolerance) / closing);
        b.place.origin = start + approach.motion * elapsed;
    }
}

void add_patch(Patches& patches, const Patch& patch, float softness) {
    constexpr float kSameNormal = 0.9995f;
    for (Patch& other : patches) {
        if (dot(other.normal, patch.normal) < kSameNormal) continue;
        FixedList<PatchPoint, 2 * kManifoldPoints> both;
        for (const PatchPoint& point : other.points) both.push_back(point);
        for (const PatchPoint& point : patch.points) both.push_back(point);
        if (patch.least_gap() < other.least_gap()) other = patch;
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
        const Aabb box = part.moved(place_.inverse()).bounds().swept(approach_.motion * place_.axes);
        surface_.query(box.grown(approach_.margin), [&](uint32_t index) { collide_triangle(index, part); });
    }

private:
    void collide_triangle(uint32_t index, const Convex& part) {
        Triangle corners = surface_.triangle(index);
        for (vec3& corner : corners) corner = place_.apply(corner);
        vec3 normal = triangle_normal(corners);
        const bool behind = dot(part.place.origin - corners[0], normal) < 0;
        const bool buried = behind && surface_.is_ground();
        if (behind && !buried) normal = -normal;

        const vec3 lowest = part.support(-normal) - normal * part.radius;
        const float height = dot(lowest - corners[0], normal);
        const float closing = std::max(-dot(approach_.motion, normal), 0.0f);
        if (height > approach_.margin + closing) return;

        const Convex triangle = Convex::triangle(corners);
        const auto add_face = [&](const vec3& lead, bool with_lowest) {
            Convex moved = part;
            moved.place.origin += lead;
            const float descent = -dot(lead, normal);
            const Separation face{normal, height - descent, with_lowest ? std::optional(lowest + lead) : std::nullopt};
            add_meeting(patches_, triangle, moved, {face, lead, approach_.margin + closing - descent},
                        approach_.tolerance);
        };

        // Most contacts are settled here: the lowest point comes down on the face.
        const vec3 landing = approach_.motion * (closing > 0 ? std::clamp(height / closing, 0.0f, 1.0f) : 0.0f);
        const bool lands = projects_into(corners, mix(lowest, part.place.origin, kGrazingShare) + landing);
        if (buried || (lands && height > -approach_.margin)) {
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
};

}  // namespace

void collide(const ShapeData& a, const Isometry& a_place, const ShapeData& b, const Isometry& b_place,
             const Approach& approach, Patches& patches) {
    const float reach = approach.margin + length(approach.motion);
    for (size_t b_index = 0; b_index < b.parts.size(); ++b_index) {
        const Convex b_part = b.parts[b_index].moved(b_place);
        if (a.surface) SurfaceCollider(*a.surface, a_place, approach, patches).collide(b_part);

        for (size_t a_index = 0; a_index < a.parts.size(); ++a_index) {
            const float range = a.part_radii[a_index] + b.part_radii[b_index] + reach;
            const vec3 a_center = a_place.apply(a.parts[a_index].place.origin);
            if (length_squared(a_center - b_part.place.origin) > range * range) continue;
            const Convex a_part = a.parts[a_index].moved(a_place);
            Convex moved = b_part;
            if (const std::optional<Meeting> meeting = find_meeting(a_part, moved, approach)) {
                add_meeting(patches, a_part, moved, *meeting, approach.tolerance);
            }
        }
    }
}

}  // namespace dewdrop::physics
