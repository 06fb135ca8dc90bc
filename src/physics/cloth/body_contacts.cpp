#include "physics/cloth/body_contacts.hpp"

#include "physics/collision/separation.hpp"

namespace dewdrop::physics {

namespace {

constexpr float kClothMargin = 0.02f;  ///< Metres that springs may pull a particle off its course in one period.
constexpr float kMaxEscapeSpeed = 2;   ///< m/s at which a particle that starts inside a body comes out.

/// A plane, by its height below a particle's starting point.
struct Facing {
    vec3 normal;
    float height;
};

/// A particle's expected path through one period, in a body's frame.
struct ParticlePath {
    vec3 start;
    vec3 motion;
    float reach;  ///< What is farther than this from the path cannot be touched.

    std::optional<Facing> facing_at(const Convex& part, float share) const {
        const Convex point{.place = {mat3(1), start + motion * share}};
        const std::optional<Separation> gap = find_separation(part, point, reach + length(motion));
        if (!gap || gap->distance + std::min(dot(motion, gap->normal), 0.0f) * (1 - share) > reach) return std::nullopt;
        return Facing{gap->normal, gap->distance - dot(motion, gap->normal) * share};
    }

    /// Taken where the particle arrives, so that a curved body that only passes by does not sweep it along.
    std::optional<Facing> facing(const Convex& part) const {
        const std::optional<Facing> first = facing_at(part, 0);
        if (!first) return std::nullopt;
        const float closing = -dot(motion, first->normal);
        const float distance = first->height - reach / 2;
        return distance > 0 && closing > 0 ? facing_at(part, std::min(distance / closing, 1.0f)) : first;
    }
};

/// The nearest triangle, and the nearest face that turns well away from it, as in the corner of a room.
template <typename Add>
void face_surface(const Surface& surface, const ParticlePath& path, const Add& add) {
    constexpr float kDistinct = 0.9f;
    constexpr float kOnFace = 0.9999f;
    Facing nearest{vec3(0), kHuge};
    FixedList<Facing, 16> faces;
    surface.query(Aabb::around(path.start, vec3(path.reach)).swept(path.motion), [&](uint32_t index) {
        const Triangle corners = surface.triangle(index);
        std::optional<Facing> facing = path.facing(Convex::triangle(corners));
        const vec3 normal = triangle_normal(corners);
        if (const float height = dot(path.start - corners[0], normal); surface.is_ground() && height < 0) {
            const vec3 weights =
                nearest_weights(corners[0] - path.start, corners[1] - path.start, corners[2] - path.start);
            if (min_component(weights) > 0) facing = Facing{normal, height};
        }
        if (!facing) return;
        if (facing->height < nearest.height) nearest = *facing;
        if (!faces.full() && std::abs(dot(facing->normal, normal)) > kOnFace) faces.push_back(*facing);
    });
    if (nearest.height == kHuge) return;
    add(nearest);
    const Facing* second = nullptr;
    for (const Facing& face : faces) {
        if (std::abs(dot(face.normal, nearest.normal)) < kDistinct && (!second || face.height < second->height))
            second = &face;
    }
    if (second) add(*second);
}

}  // namespace

Isometry place_during_step(const Body& body, float share, const dvec3& origin) {
    const float side = dot(body.previous_rotation, body.rotation) < 0 ? -1.0f : 1.0f;
    const bool turned = body.previous_rotation != body.rotation;
    return {turned ? mat3_cast(normalize(body.previous_rotation * (side * (1 - share)) + body.rotation * share))
                   : body.axes,
            vec3(body.previous_position - origin + (body.position - body.previous_position) * double{share})};
}

void BodyContacts::find(const Particles& particles, const Bodies& bodies, const dvec3& origin, float thickness,
                        const Period& period) {
    planes_.clear();
    const auto substeps = static_cast<float>(period.substeps);
    for (uint32_t index = 0; index < colliders.size(); ++index) {
        const Collider& collider = colliders[index];
        const ShapeData& shape = *bodies[collider.body].shape;
        const Isometry from = place_during_step(bodies[collider.body], period.begin, origin);
        const Isometry to = place_during_step(bodies[collider.body], period.end, origin);
        const Isometry slip{to.axes - from.axes, to.origin - from.origin};

        for (uint32_t particle = 0; particle + 1 < particles.now.size(); ++particle) {
            const vec3 position = position_of(particles.now[particle]) - collider.shift;
            const vec3 local = from.unapply(position);
            const vec3 surface_motion = slip.apply(local);
            const vec3 motion = (vec3(particles.strides[particle]) - collider.stride) * substeps - surface_motion;
            const ParticlePath path{local, motion * from.axes, thickness + kClothMargin + max_component(abs(motion))};
            Aabb box = Aabb::around(local, vec3(path.reach)).swept(path.motion);
            if (shape.surface && shape.surface->is_ground()) box.max.y = kHuge;
            if (!box.overlaps(shape.bounds) || particles.now[particle].inverse_mass == 0) continue;

            const auto add = [&](const Facing& facing) {
                const vec3 normal = from.axes * facing.normal;
                const float clearance = facing.height - thickness;
                const float escape = std::clamp(-clearance, 0.0f, kMaxEscapeSpeed * period.seconds);
                planes_.push_back({normal, dot(position, normal) - std::max(clearance, 0.0f), surface_motion / substeps,
                                   (dot(surface_motion, normal) + escape) / substeps,
                                   position - from.origin - normal * facing.height, particle, index});
            };
            if (shape.surface) face_surface(*shape.surface, path, add);
            for (size_t part = 0; part < shape.parts.size(); ++part) {
                if (!box.overlaps(Aabb::around(shape.parts[part].place.origin, vec3(shape.part_radii[part])))) continue;
                if (const std::optional<Facing> facing = path.facing(shape.parts[part])) add(*facing);
            }
        }
    }
}

void BodyContacts::solve(Particles& particles) {
    for (Collider& collider : colliders) {
        collider.shift += collider.stride;
        collider.turn += collider.spin;
    }
    for (Plane& plane : planes_) {
        plane.offset += plane.ascent;
        Collider& collider = colliders[plane.collider];
        Particle& particle = particles.now[plane.particle];
        const bool yields = collider.inverse_mass > 0;
        vec3 position = position_of(particle);
        float depth = plane.offset - dot(position, plane.normal);
        if (yields) depth += dot(collider.shift + cross(collider.turn, plane.arm), plane.normal);
        if (depth <= 0) continue;

        vec3 slide = particles.progress(plane.particle) - plane.stride;
        if (yields) slide -= collider.stride + cross(collider.spin, plane.arm);
        slide -= plane.normal * dot(slide, plane.normal);
        vec3 correction = plane.normal * depth - clamp_length(slide, collider.friction * depth);
        if (yields) {
            const vec3 lever = cross(plane.arm, normalize_or(correction, plane.normal));
            const float give =
                particle.inverse_mass + collider.inverse_mass + dot(lever, collider.inverse_inertia * lever);
            const vec3 impulse = correction / give;
            correction = impulse * particle.inverse_mass;
            const vec3 turn = collider.inverse_inertia * cross(plane.arm, impulse);
            collider.shift -= impulse * collider.inverse_mass;
            collider.stride -= impulse * collider.inverse_mass;
            collider.turn -= turn;
            collider.spin -= turn;
        }
        set_position(particle, position + correction);
    }
}

}  // namespace dewdrop::physics
