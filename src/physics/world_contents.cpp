// Adding to a world, removing from it, and acting on its bodies.

#include "core/fail.hpp"
#include "physics/checks.hpp"
#include "physics/world_state.hpp"

namespace dewdrop::physics {

namespace {

constexpr double kMaxEffort = 1e15;  ///< Of a force, torque or impulse.
constexpr double kMaxWalkSpeed = 1e3;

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

Character& WorldState::at(CharacterId id) {
    return item_at(characters, id, "character");
}

void WorldState::remove_joint(uint32_t index) {
    const Joint& joint = joints[index];
    for (const uint32_t body : {joint.a, joint.b}) {
        if (body == kNoBody) continue;
        --bodies[body].joint_count;
        bodies.wake(body);
    }
    if (joint.excludes_collision) pairs.allow(joint.a, joint.b);
    joints.remove(index);
}

// The body's pairs are dropped in the next step.
void WorldState::remove_body(uint32_t index) {
    while (bodies[index].joint_count > 0) remove_joint(joints.of_body(index).back());
    for (uint32_t cloth = 0; cloth < cloths.size(); ++cloth) cloths[cloth].release_pins(index);
    bodies.wake(index);
    broad_phase.note_membership(index, bodies[index]);
    bodies.kill(index);
}

BodyId World::add(const BodySettings& settings) {
    WorldState& state = implementation_->state;
    const uint32_t index = state.bodies.insert(Body::from(settings));
    implementation_->finder_is_stale = true;
    state.broad_phase.note_membership(index, state.bodies[index]);
    state.bodies.wake(index);
    ++state.newly_placed;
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
        state.bodies.wake(body);
    }
    if (joint.excludes_collision) state.pairs.exclude(joint.a, joint.b);
    const uint32_t index = state.joints.add(joint);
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

CharacterId World::add_character(const CharacterSettings& settings) {
    WorldState& state = implementation_->state;
    Character character(settings, state.settings.gravity);
    character.body = add(character.body_settings()).index;
    const uint32_t index = state.characters.insert(character);
    return {index, state.characters[index].generation};
}

void World::remove(BodyId body) {
    WorldState& state = implementation_->state;
    if (state.at(body).motion == Motion::kinematic) {
        for (uint32_t index = 0; index < state.characters.size(); ++index) {
            if (state.characters[index].body == body.index) fail("the body is a character's; remove the character");
        }
    }
    state.remove_body(body.index);
    implementation_->finder_is_stale = true;
}

void World::remove(CharacterId character) {
    WorldState& state = implementation_->state;
    state.remove_body(state.at(character).body);
    state.characters.kill(character.index);
    state.characters.recycle();
    implementation_->finder_is_stale = true;
}

void World::remove(JointId joint) {
    implementation_->state.at(joint);
    implementation_->state.remove_joint(joint.index);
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

bool World::contains(JointId joint) const {
    return implementation_->state.joints.holds(joint.index, joint.generation);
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

CharacterState World::state(CharacterId character, float blend) const {
    check_blend(blend);
    return implementation_->state.at(character).state(implementation_->state.bodies, blend);
}

JointState World::state(JointId joint) const {
    const Joint& found = implementation_->state.at(joint);
    const Bodies& bodies = implementation_->state.bodies;
    return JointRows::state_of(found, found.a == kNoBody ? nullptr : &bodies[found.a], bodies[found.b]);
}

void World::teleport(BodyId body, const Placement& placement) {
    WorldState& state = implementation_->state;
    state.at(body).place(checked_placement(placement));
    ++state.newly_placed;
    if (state.bodies[body.index].joint_count > 0) {
        for (const uint32_t joint : state.joints.of_body(body.index)) state.joints[joint].goal.reset();
    }
    state.bodies.wake(body.index);
    implementation_->finder_is_stale = true;
}

void World::set_velocity(BodyId body, const glm::vec3& velocity, const glm::vec3& angular_velocity) {
    Body& moved = implementation_->state.at(body);
    if (moved.motion == Motion::fixed) fail("a fixed body cannot have a velocity; make it kinematic");
    check_vector("velocity", velocity, kMaxSpeed, "m/s");
    check_vector("angular_velocity", angular_velocity, kMaxSpin, "rad/s");
    moved.set_velocity(velocity, angular_velocity);
    implementation_->state.bodies.wake(body.index);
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
    implementation_->state.bodies.wake(body.index);
}

void World::add_torque(BodyId body, const glm::vec3& torque) {
    Body& turned = implementation_->state.at(body);
    check_vector("torque", torque, kMaxEffort, "N m");
    if (!turned.is_dynamic()) return;
    turned.torque += torque;
    implementation_->state.bodies.wake(body.index);
}

void World::add_impulse(BodyId body, const glm::vec3& impulse, const std::optional<glm::dvec3>& point) {
    const Body& hit = implementation_->state.at(body);
    check_vector("impulse", impulse, kMaxEffort, "N s");
    const vec3 arm = arm_to(hit, point);
    if (!hit.is_dynamic()) return;
    set_velocity(body, hit.velocity + impulse * hit.mobility,
                 hit.angular_velocity + hit.inverse_inertia * cross(arm, impulse));
}

void World::set_motor(JointId joint, const std::optional<JointMotor>& motor) {
    WorldState& state = implementation_->state;
    Joint& driven = state.at(joint);
    driven.set_motor(motor);
    if (driven.a != kNoBody) state.bodies.wake(driven.a);
    state.bodies.wake(driven.b);
}

void World::walk(CharacterId character, const glm::vec3& velocity) {
    check_vector("the velocity of walking", velocity, kMaxWalkSpeed, "m/s");
    implementation_->state.at(character).walk(velocity);
}

void World::jump(CharacterId character, float speed) {
    check_range("the speed of the jump", speed, 0, kMaxWalkSpeed, "m/s");
    implementation_->state.at(character).jump(speed);
}

}  // namespace dewdrop::physics
