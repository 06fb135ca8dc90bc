// Adding to a world, removing from it, and acting on its bodies.

#include "core/fail.hpp"
#include "physics/checks.hpp"
#include "physics/world_state.hpp"

namespace dewdrop::physics {

namespace {

constexpr double kMaxEffort = 1e15;  ///< Of a force, torque or impulse.

template <typename Item, typename Kind>
Item& item_at(Slots<Item>& slots, Handle<Kind> id, std::string_view noun) {
    if (!id) fail("the {} handle is null", noun);
    if (!slots.holds(id.index, id.generation)) fail("the {} was removed, or belongs to another world", noun);
    return slots[id.index];
}

void check_blend(float blend) {
    check_range("blend", blend, 0, 1);
}

vec3 arm_to(const Body& body, const std::optional<dvec3>& point) {
    if (!point) return vec3(0);
    check_vector("the point of action", *point, kMaxPosition, "m");
    return *point - body.position;
}

void remove_joint(WorldState& state, uint32_t index) {
    const Joint& joint = state.joints[index];
    for (const uint32_t body : {joint.a, joint.b}) {
        if (body == kNoBody) continue;
        --state.bodies[body].joint_count;
        wake(state.bodies, body);
    }
    if (joint.excludes_collision) state.pairs.allow(joint.a, joint.b);
    state.joints.kill(index);
    state.joints.recycle();
}

}  // namespace

Body& WorldState::at(BodyId id) {
    return item_at(bodies, id, "body");
}

Joint& WorldState::at(JointId id) {
    return item_at(joints, id, "joint");
}

Cloth& WorldState::at(ClothId id) {
    return item_at(cloths, id, "cloth");
}

BodyId World::add(const BodySettings& settings) {
    WorldState& state = implementation_->state;
    const uint32_t index = state.bodies.insert(Body::from(settings));
    implementation_->ray_boxes_stale = true;
    state.broad_phase.note_membership(index, state.bodies[index]);
    return id_of(state.bodies, index);
}

JointId World::add(const JointSettings& settings) {
    WorldState& state = implementation_->state;
    Joint joint = Joint::from(settings, settings.other ? &state.at(settings.other) : nullptr, state.at(settings.body));
    joint.a = settings.other ? settings.other.index : kNoBody;
    joint.b = settings.body.index;
    for (const uint32_t body : {joint.a, joint.b}) {
        if (body == kNoBody) continue;
        ++state.bodies[body].joint_count;
        wake(state.bodies, body);
    }
    if (joint.excludes_collision) state.pairs.exclude(joint.a, joint.b);
    const uint32_t index = state.joints.insert(joint);
    return {index, state.joints[index].generation};
}

ClothId World::add(const ClothSettings& settings) {
    WorldState& state = implementation_->state;
    for (const ClothPin& pin : settings.pins) {
        if (pin.body) state.at(pin.body);
    }
    const uint32_t index = state.cloths.insert(Cloth(settings, state.bodies));
    return {index, state.cloths[index].generation};
}

// The body's pairs are dropped in the next step, which finds that its box overlaps nothing.
void World::remove(BodyId body) {
    WorldState& state = implementation_->state;
    const Body& removed = state.at(body);
    for (uint32_t index = 0; removed.joint_count > 0; ++index) {
        if (state.joints[index].a == body.index || state.joints[index].b == body.index) remove_joint(state, index);
    }
    for (uint32_t index = 0; index < state.cloths.size(); ++index) state.cloths[index].release_pins(body.index);
    wake(state.bodies, body.index);
    implementation_->ray_boxes_stale = true;
    state.broad_phase.note_membership(body.index, removed);
    state.bodies.kill(body.index);
}

void World::remove(JointId joint) {
    implementation_->state.at(joint);
    remove_joint(implementation_->state, joint.index);
}

void World::remove(ClothId cloth) {
    WorldState& state = implementation_->state;
    state.at(cloth);
    state.cloths.kill(cloth.index);
    state.cloths.recycle();
}

bool World::contains(BodyId body) const {
    return implementation_->state.bodies.holds(body.index, body.generation);
}

BodyState World::state(BodyId body, float blend) const {
    check_blend(blend);
    const Body& found = implementation_->state.at(body);
    return {found.placement(blend), found.velocity, found.angular_velocity, found.mass, found.asleep};
}

ClothState World::state(ClothId cloth, float blend) const {
    check_blend(blend);
    return implementation_->state.at(cloth).state(blend);
}

void World::teleport(BodyId body, const Placement& placement) {
    WorldState& state = implementation_->state;
    state.at(body).place(checked_placement(placement));
    wake(state.bodies, body.index);
    implementation_->ray_boxes_stale = true;
}

void World::set_velocity(BodyId body, const glm::vec3& velocity, const glm::vec3& angular_velocity) {
    Body& moved = implementation_->state.at(body);
    if (moved.motion == Motion::fixed) fail("a fixed body cannot have a velocity; make it kinematic");
    check_vector("velocity", velocity, kMaxSpeed, "m/s");
    check_vector("angular_velocity", angular_velocity, kMaxSpin, "rad/s");
    moved.velocity = velocity;
    moved.angular_velocity = angular_velocity;
    wake(implementation_->state.bodies, body.index);
}

void World::move_to(BodyId body, const Placement& target) {
    const Body& moved = implementation_->state.at(body);
    if (moved.motion != Motion::kinematic) fail("only a kinematic body can be moved to a target; teleport the others");
    const Placement goal = checked_placement(target);
    const double rate = implementation_->state.settings.rate;
    const dvec3 shift = goal.position + dvec3(mat3_cast(goal.rotation) * moved.shape->center) - moved.position;
    const quat turn = goal.rotation * conjugate(moved.rotation);
    const vec3 chord = small_turn(turn);
    const float angle = 2 * std::atan2(length(chord) / 2, std::abs(turn.w));
    set_velocity(body, shift * rate,
                 clamp_length(normalize_or(chord, vec3(0)) * static_cast<float>(angle * rate), kMaxSpin / 2));
}

void World::add_force(BodyId body, const glm::vec3& force, const std::optional<glm::dvec3>& point) {
    Body& pushed = implementation_->state.at(body);
    check_vector("force", force, kMaxEffort, "N");
    const vec3 arm = arm_to(pushed, point);
    if (!pushed.is_dynamic()) return;
    pushed.force += force;
    pushed.torque += cross(arm, force);
    wake(implementation_->state.bodies, body.index);
}

void World::add_torque(BodyId body, const glm::vec3& torque) {
    Body& turned = implementation_->state.at(body);
    check_vector("torque", torque, kMaxEffort, "N m");
    if (!turned.is_dynamic()) return;
    turned.torque += torque;
    wake(implementation_->state.bodies, body.index);
}

void World::add_impulse(BodyId body, const glm::vec3& impulse, const std::optional<glm::dvec3>& point) {
    const Body& hit = implementation_->state.at(body);
    check_vector("impulse", impulse, kMaxEffort, "N s");
    const vec3 arm = arm_to(hit, point);
    if (!hit.is_dynamic()) return;
    set_velocity(body, hit.velocity + impulse * hit.inverse_mass,
                 hit.angular_velocity + hit.inverse_inertia * cross(arm, impulse));
}

}  // namespace dewdrop::physics
