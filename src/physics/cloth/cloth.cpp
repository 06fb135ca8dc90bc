#include "physics/cloth/cloth.hpp"

#include <xmmintrin.h>

#include "core/fail.hpp"
#include "physics/checks.hpp"

namespace dewdrop::physics {

namespace {

constexpr uint32_t kParticleGrain = 1024;

void check_fabric(const Fabric& fabric) {
    check_range("the cloth's density", fabric.density, 1e-3, 1e3, "kg/m^2");
    check_range("the cloth's stretch", fabric.stretch, 1e-3, 1e12, "N/m");
    check_range("the cloth's shear", fabric.shear, 0, 1e12, "N/m");
    check_range("the cloth's bend", fabric.bend, 0, 1e12, "N/m");
    if (fabric.thickness) check_range("the cloth's thickness", *fabric.thickness, kMinLength, 1, "m");
    check_range("the cloth's friction", fabric.friction, 0, 100);
    check_range("the cloth's damping", fabric.damping, 0, 1000, "per second");
    check_range("the cloth's drag", fabric.drag, 0, 100);
}

/// Not of unit length.
void sum_normals(const Weave& weave, std::span<const Particle> particles, std::vector<vec3>& normals) {
    normals.assign(weave.size(), vec3(0));
    for (const glm::uvec3& corners : weave.triangles) {
        const vec3 first = position_of(particles[corners.x]);
        const vec3 area = cross(position_of(particles[corners.y]) - first, position_of(particles[corners.z]) - first);
        for (int corner = 0; corner < 3; ++corner) normals[corners[corner]] += area;
    }
}

/// Folds what the constraints did in the last substep into each stride, and takes the next.
void take_strides(Particles& particles, float kept, size_t begin, size_t end) {
    float* now = &particles.now[0].x;
    float* unconstrained = &particles.unconstrained[0].x;
    float* strides = &particles.strides[0].x;
    const float* gains = &particles.gains[0].x;
    for (size_t at = 4 * begin; at < 4 * end; at += 4) {
        const __m128 position = _mm_load_ps(now + at);
        const __m128 last = _mm_loadu_ps(strides + at) + (position - _mm_load_ps(unconstrained + at));
        const __m128 stride = last * kept + _mm_loadu_ps(gains + at);
        _mm_storeu_ps(strides + at, stride);
        _mm_store_ps(now + at, position + stride);
        _mm_store_ps(unconstrained + at, position + stride);
    }
}

}  // namespace

Cloth::Cloth(const ClothSettings& settings, const Bodies& bodies)
    : fabric_(settings.fabric), collides_with_(settings.collides_with), layers_(settings.layers) {
    check_fabric(fabric_);
    const Placement placement = checked_placement(settings.placement);
    origin_ = placement.position;
    weave_ = std::make_shared<const Weave>(settings.mesh, placement.rotation, fabric_);
    thickness_ = fabric_.thickness.value_or(std::clamp(0.4f * weave_->spacing, 0.002f, 0.02f));

    for (const ClothPin& pin : settings.pins) {
        if (pin.vertex >= settings.mesh.positions.size()) {
            fail("a pin names vertex {}, but the cloth has only {}", pin.vertex, settings.mesh.positions.size());
        }
        const uint32_t particle = weave_->particle_of_vertex[pin.vertex];
        const vec3& position = weave_->rest_positions[particle];
        const vec3 anchor =
            pin.body ? place_during_step(bodies[pin.body.index], 1, origin_).unapply(position) : position;
        pins_.push_back({particle, pin.body ? pin.body.index : kNoBody, anchor});
    }
    std::ranges::stable_sort(pins_, {}, &Pin::body);

    for (const vec3& position : weave_->rest_positions)
        particles_.now.push_back({position.x, position.y, position.z, 0});
    particles_.now.push_back({});
    particles_.strides.assign(particles_.now.size(), glm::vec4(0));
    particles_.gains = particles_.strides;
    attach_pins();
    before_step_ = particles_.now;
}

void Cloth::attach_pins() {
    for (uint32_t index = 0; index < weave_->size(); ++index)
        particles_.now[index].inverse_mass = 1 / weave_->masses[index];
    std::vector<uint32_t> pinned;
    for (const Pin& pin : pins_) {
        particles_.now[pin.particle].inverse_mass = 0;
        pinned.push_back(pin.particle);
    }
    particles_.unconstrained = particles_.now;
    if (!fabric_.tethers) pinned.clear();
    tethers_ = std::make_shared<const Springs>(make_tethers(*weave_, pinned));
}

void Cloth::release_pins(uint32_t body) {
    if (std::erase_if(pins_, [&](const Pin& pin) { return pin.body == body; }) == 0) return;
    attach_pins();
    body_contacts_ = {};
}

const Aabb& Cloth::find_reach(const StepPlan& plan) {
    constexpr float kSpare = 0.1f;  // Metres.
    Aabb box;
    for (uint32_t index = 0; index < weave_->size(); ++index) {
        const vec3 position = position_of(particles_.now[index]);
        box.include(position);
        box.include(position + vec3(particles_.strides[index]) * (2.0f * static_cast<float>(plan.substeps)));
    }
    const float fall = length(plan.gravity) * plan.duration * plan.duration;
    return reach_ = box.moved({mat3(1), origin_}).grown(kSpare + thickness_ + fall);
}

void Cloth::find_colliders(const ClothContext& context) {
    std::vector<BodyContacts::Collider>& colliders = body_contacts_.colliders;
    colliders.clear();
    const auto add = [&](uint32_t index) {
        const Body& body = context.bodies[index];
        if (!(body.layers & collides_with_) || body.is_trigger) return;
        // Loose cloth has nothing to hold a body up with, and its weight would only keep the body from resting.
        const bool yields =
            body.is_awake() && !pins_.empty() && !std::ranges::binary_search(pins_, index, {}, &Pin::body);
        colliders.push_back({index, std::sqrt(body.friction * fabric_.friction), yields ? body.inverse_mass : 0,
                             body.mobility, body.inverse_inertia});
    };
    context.broad_phase.moving_tree().query(reach_, add);
    context.broad_phase.fixed_tree().query(reach_, add);
    // Fixed bodies come last and so have the last word.
    std::ranges::sort(colliders, {}, [&](const BodyContacts::Collider& collider) {
        return std::pair(context.bodies[collider.body].motion == Motion::fixed, collider.body);
    });
    body_contacts_.build_tree(context.bodies, origin_);
}

void Cloth::find_gains(const ClothContext& context, Team& team) {
    const StepPlan& plan = context.plan;
    const float substep = plan.substep();
    const vec3 fall = plan.gravity * (substep * substep);
    std::fill_n(particles_.gains.begin(), weave_->size(), glm::vec4(fall, 0));
    if (fabric_.drag > 0) {
        sum_normals(*weave_, particles_.now, normals_);
        const float drag = fabric_.drag / fabric_.density;
        const float per_substep = 1 / substep;
        const float to_gain = substep / static_cast<float>(plan.substeps);
        team.for_each(weave_->size(), kParticleGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
            for (uint32_t index = begin; index < end; ++index) {
                const vec3 push =
                    context.air.push(position_of(particles_.now[index]), vec3(particles_.strides[index]) * per_substep,
                                     normalize_or(normals_[index], vec3(0)), drag, plan.duration);
                particles_.gains[index] += glm::vec4(push * to_gain, 0);
            }
        });
    }
    for (const Pin& pin : pins_) particles_.gains[pin.particle] = glm::vec4(0);
}

void Cloth::aim_pins(const Bodies& bodies, const Period& period) {
    Isometry place;
    uint32_t placed = kNoBody;
    for (const Pin& pin : pins_) {
        if (pin.body == kNoBody) break;
        if (pin.body != placed) place = place_during_step(bodies[placed = pin.body], period.end, origin_);
        const vec3 stride =
            (place.apply(pin.anchor) - position_of(particles_.now[pin.particle])) / static_cast<float>(period.substeps);
        particles_.strides[pin.particle] = glm::vec4(stride, 0);
        // This makes up for the damping, which a pin does not feel.
        particles_.gains[pin.particle] = glm::vec4(stride * (1 - kept_per_substep_), 0);
    }
}

void Cloth::begin_step(const ClothContext& context, Team& team) {
    before_step_ = particles_.now;
    kept_per_substep_ = 1 / (1 + fabric_.damping * context.plan.substep());
    find_colliders(context);
    find_gains(context, team);
}

void Cloth::begin_period(const ClothContext& context, const Period& period, Team& team) {
    aim_pins(context.bodies, period);
    body_contacts_.find({*weave_, particles_, origin_, thickness_}, context.bodies, period, team);
}

void Cloth::fit_triangle_tree(const Period& period) {
    const bool is_new = triangle_boxes_.empty();
    triangle_boxes_.assign(weave_->triangles.size(), {});
    for (size_t index = 0; index < triangle_boxes_.size(); ++index) {
        for (int corner = 0; corner < 3; ++corner) {
            const uint32_t particle = weave_->triangles[index][corner];
            const vec3 position = position_of(particles_.now[particle]);
            triangle_boxes_[index].include(position);
            triangle_boxes_[index].include(position +
                                           vec3(particles_.strides[particle]) * static_cast<float>(period.substeps));
        }
    }
    if (!is_new) return triangle_tree_.refit(triangle_boxes_);
    triangle_tree_.build(triangle_boxes_);
}

void Cloth::solve(const Springs& springs, bool pull_only, const ClothContext& context, Team& team) {
    constexpr uint32_t kGrain = 128;
    uint32_t first = 0;
    for (const uint32_t last : springs.color_ends) {
        team.for_each(last - first, std::max(kGrain, (last - first) / team.threads() / 4),
                      [&](uint32_t begin, uint32_t end, uint32_t) {
                          context.kernels.solve_springs(springs.batches.data() + first + begin, end - begin,
                                                        particles_.now.data(), context.plan.substep(), pull_only);
                      });
        first = last;
    }
}

void Cloth::move(const ClothContext& context, Team& team) {
    team.for_each(particles_.now.size(), kParticleGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
        take_strides(particles_, kept_per_substep_, begin, end);
    });
    solve(*tethers_, true, context, team);
    solve(weave_->springs, false, context, team);
    if (fabric_.self_collision) self_contacts_.solve(particles_, *weave_, fabric_.friction);
}

void Cloth::end_period(Team& team) {
    team.for_each(particles_.now.size(), kParticleGrain, [&](uint32_t begin, uint32_t end, uint32_t) {
        for (uint32_t index = begin; index < end; ++index) {
            particles_.strides[index] = glm::vec4(particles_.progress(index), 0);
            particles_.unconstrained[index] = particles_.now[index];
        }
    });
}

void Cloth::push_bodies(Bodies& bodies, const StepPlan& plan) const {
    for (const BodyContacts::Collider& collider : body_contacts_.colliders) {
        if (collider.shift == vec3(0)) continue;
        Body& body = bodies[collider.body];
        body.position += dvec3(collider.shift);
        body.set_rotation(normalize(rotation_by(collider.turn) * body.rotation));
        // Fabric gives back only part of the work that stretched it; without this it would be a trampoline.
        constexpr float kHysteresis = 0.7f;
        const vec3 push = collider.stride / plan.substep();
        const vec3 direction = normalize_or(push, vec3(0));
        body.velocity += push;
        body.velocity -= direction * (kHysteresis * std::clamp(dot(body.velocity, direction), 0.0f, length(push)));
        body.angular_velocity += collider.spin / plan.substep();
    }
}

ClothState Cloth::state(float blend) const {
    std::vector<Particle> blended = particles_.now;
    for (uint32_t index = 0; index < weave_->size(); ++index) {
        set_position(blended[index], mix(position_of(before_step_[index]), position_of(blended[index]), blend));
    }
    std::vector<vec3> normals;
    sum_normals(*weave_, blended, normals);
    ClothState state{origin_};
    for (const uint32_t particle : weave_->particle_of_vertex) {
        state.positions.push_back(position_of(blended[particle]));
        state.normals.push_back(normalize_or(normals[particle], {0, 1, 0}));
    }
    return state;
}

}  // namespace dewdrop::physics
