#include "physics/character.hpp"

#include "physics/checks.hpp"

namespace dewdrop::physics {

namespace {

constexpr float kSkinShare = 0.03f;  ///< The gap that it keeps, as a share of its radius.

/// The motion in one step of a point that is fixed to a body.
vec3 carried_motion(const Body& body, const dvec3& point, float seconds) {
    const vec3 arm(point - body.position);
    return body.velocity * seconds + rotation_by(body.angular_velocity * seconds) * arm - arm;
}

}  // namespace

/// Tries out the motions of one step, in the world as the step begins.
class Character::Mover {
public:
    dvec3 position;               ///< Of the capsule's centre.
    std::optional<Hit> obstacle;  ///< The first that walk() could not get over.

    Mover(const Character& character, const Body& capsule, const BodyFinder& finder)
        : position(capsule.position),
          character_(&character),
          capsule_(&capsule),
          finder_(&finder),
          filter_{capsule.collides_with, capsule.layers, {character.body, kNoBody}},
          up_(character.up_),
          skin_(kSkinShare * character.settings_.radius),
          least_cosine_(std::cos(character.settings_.max_slope) - 1e-4f) {}

    /// Gets out of what has moved into it, or what it was put in. It does not make way for what only leans on it.
    void step_clear(const Bodies& bodies) {
        constexpr int kMaxPushes = 4;
        for (int push = 0; push < kMaxPushes; ++push) {
            std::vector<Hit> hits = finder_->touches(*capsule_->shape, position, capsule_->axes, skin_ / 2, filter_);
            std::erase_if(hits, [&](const Hit& hit) {
                return bodies[hit.body].is_dynamic() && hit.distance > -skin_ && !is_gentle(hit.normal);
            });
            const auto deepest = std::ranges::min_element(hits, {}, &Hit::distance);
            if (deepest == hits.end()) return;
            position += dvec3(deepest->normal * (skin_ - deepest->distance));
        }
    }

    /// Moves along a line until something is in the way.
    std::optional<Hit> advance(const vec3& motion) {
        const float way = length(motion);
        if (way < 1e-7f) return std::nullopt;
        const std::optional<Hit> hit =
            finder_->sweep(*capsule_->shape, position, capsule_->axes, {motion / way, way, skin_}, filter_);
        position += dvec3(hit ? motion * (hit->distance / way) : motion);
        return hit;
    }

    /// Moves with a body, which is therefore not in the way.
    void ride(uint32_t carrier, const vec3& motion) {
        filter_.ignored[1] = carrier;
        slide(motion, false);
        filter_.ignored[1] = kNoBody;
    }

    /// Moves, and follows what is in the way with what is left. On foot, it keeps its level speed on ground that it can
    /// walk on, and treats what is steeper as an upright wall. Returns the first thing that it could not walk on.
    std::optional<Hit> slide(vec3 motion, bool on_foot) {
        constexpr int kMaxSlides = 5;
        const vec3 wanted = motion;
        std::optional<Hit> wall;
        vec3 last_normal(0);
        for (int attempt = 0; attempt < kMaxSlides && dot(motion, wanted) > 0; ++attempt) {
            const std::optional<Hit> hit = advance(motion);
            if (!hit) break;
            motion *= 1 - hit->distance / length(motion);
            vec3 normal = hit->normal;
            const bool is_wall = !is_gentle(normal);
            if (is_wall && !wall) wall = hit;
            if (on_foot && is_wall && dot(normal, up_) > 0) normal = normalize(character_->level(normal));
            motion -= on_foot && !is_wall ? up_ * (dot(motion, normal) / dot(up_, normal))
                                          : normal * std::min(dot(motion, normal), 0.0f);
            // Between two surfaces, it follows their crease.
            if (dot(motion, last_normal) < 0) {
                const vec3 crease = normalize_or(cross(normal, last_normal), vec3(0));
                motion = crease * dot(motion, crease);
            }
            last_normal = normal;
        }
        return wall;
    }

    /// Where it is stopped, it tries going up, along and down again, and takes that if it gets farther.
    void walk(const vec3& motion, const std::optional<Hit>& ground) {
        Mover climber = *this;
        obstacle = slide(motion, true);
        const float step_height = character_->settings_.step_height;
        if (!obstacle || !ground || step_height == 0) return;

        const dvec3 start = climber.position;
        climber.advance(up_ * step_height);
        const auto risen = static_cast<float>(dot(climber.position - start, dvec3(up_)));
        climber.obstacle = climber.slide(motion, true);
        const std::optional<Hit> landing = climber.find_ground(risen + skin_);
        if (!landing || dot(vec3(landing->point - ground->point), up_) > step_height + skin_ / 4) return;
        if (dot(vec3(climber.position - position), motion) > 1e-3f * length_squared(motion)) *this = climber;
    }

    /// Settles on ground that it can stand on, if there is any within `reach` metres below. The hit has the normal of
    /// that ground.
    std::optional<Hit> find_ground(float reach) {
        const dvec3 start = position;
        std::optional<Hit> hit = advance(up_ * -reach);
        if (hit && !is_gentle(hit->normal)) hit = ground_beside(*hit);
        if (!hit) position = start;
        return hit;
    }

private:
    bool is_gentle(const vec3& normal) const { return dot(normal, up_) >= least_cosine_; }

    /// On the edge of a step the capsule's own normal is steep, and at the foot of a steep slope it meets that first.
    std::optional<Hit> ground_beside(const Hit& hit) const {
        if (dot(hit.normal, up_) <= 0) return std::nullopt;
        const vec3 onward = -normalize_or(character_->level(hit.normal), vec3(0));
        const float to_sole = character_->settings_.height / 2;
        for (const auto& [origin, reach] :
             {std::pair(hit.point + dvec3((onward + 4.0f * up_) * skin_ / 2.0f), 4 * skin_),
              std::pair(position, to_sole + skin_)}) {
            const std::optional<Hit> top = finder_->cast(origin, -up_, reach, filter_);
            if (top && is_gentle(top->normal)) return top;
        }
        return std::nullopt;
    }

    const Character* character_;
    const Body* capsule_;
    const BodyFinder* finder_;
    BodyFilter filter_;
    vec3 up_;
    float skin_;
    float least_cosine_;
};

Character::Character(const CharacterSettings& settings, const vec3& gravity)
    : settings_(settings), up_(normalize_or(-gravity, {0, 1, 0})) {
    check_vector("the character's position", settings.position, kMaxPosition, "m");
    check_range("the character's radius", settings.radius, 0.01, 1e3, "m");
    check_range("the character's height", settings.height, 2.1 * settings.radius, 1e4, "m");
    check_range("the character's step_height", settings.step_height, 0, settings.height, "m");
    check_range("the character's max_slope", settings.max_slope, 0, 1.55, "rad");
    check_range("the character's mass", settings.mass, 0, 1e9, "kg");
    check_range("the character's strength", settings.strength, 0, 1e12, "N");
}

// The gap that it keeps is taken from the capsule, so that its feet are on the ground and its radius is what was asked.
BodySettings Character::body_settings() const {
    const float skin = kSkinShare * settings_.radius;
    const vec3 side = perpendicular(up_);
    const quat rotation = up_ == vec3(0, 1, 0) ? quat(1, 0, 0, 0) : quat_cast(mat3(side, up_, cross(side, up_)));
    const CompoundPart capsule{Shape::capsule(settings_.radius - skin, settings_.height - 2 * skin),
                               {{0, settings_.height / 2, 0}}};
    return {.shape = Shape::compound({&capsule, 1}),
            .motion = Motion::kinematic,
            .placement = {settings_.position, rotation},
            .layers = settings_.layers,
            .collides_with = settings_.collides_with};
}

void Character::steer(Bodies& bodies, const BodyFinder& finder, const StepPlan& plan) {
    const float seconds = plan.duration;
    const float skin = kSkinShare * settings_.radius;
    Mover mover(*this, bodies[body], finder);
    mover.step_clear(bodies);
    std::optional<Hit> ground = rise_speed_ > 0 ? std::nullopt : mover.find_ground(skin);
    mover.walk((walk_velocity_ + (ground ? vec3(0) : drift_)) * seconds, ground);
    if (ground)
        ground = mover.find_ground(settings_.step_height +
                                   length(walk_velocity_) * seconds * std::tan(settings_.max_slope) + skin);
    if (!ground) {
        const float gain = dot(plan.gravity, up_) * seconds;
        const float rise = (rise_speed_ + gain / 2) * seconds;
        rise_speed_ += gain;
        if (rise < 0) ground = mover.find_ground(-rise);
        if (!ground) {
            const dvec3 start = mover.position;
            const std::optional<Hit> wall = mover.slide(up_ * rise, false);
            // Under a ceiling, or wedged between steep slopes, it gains no speed.
            const bool is_stuck = std::abs(dot(vec3(mover.position - start), up_)) < 0.01f * std::abs(rise);
            if (wall && (is_stuck || (rise > 0 && dot(wall->normal, up_) < -0.5f))) rise_speed_ = 0;
        }
    }
    ground_ = ground ? id_of(bodies, ground->body) : BodyId();
    ground_normal_ = ground ? ground->normal : vec3(0);
    if (ground) {
        const dvec3 feet = mover.position - dvec3(up_ * (settings_.height / 2));
        const vec3 carried = carried_motion(bodies[ground->body], feet, seconds);
        mover.ride(ground->body, carried);
        drift_ = level(carried) / seconds;
        rise_speed_ = 0;
        press_on(bodies, *ground, plan);
    }
    if (mover.obstacle) push(bodies, *mover.obstacle, walk_velocity_ + drift_, plan);

    const vec3 velocity = vec3(mover.position - bodies[body].position) / seconds;
    if (velocity == bodies[body].velocity) return;
    bodies[body].set_velocity(velocity, vec3(0));
    bodies.wake(body);
}

// It pushes at the height of the centre of mass, so that a tall crate slides and does not topple.
void Character::push(Bodies& bodies, const Hit& obstacle, const vec3& velocity, const StepPlan& plan) const {
    Body& pushed = bodies[obstacle.body];
    if (!pushed.is_dynamic() || ground_ == id_of(bodies, obstacle.body)) return;
    const vec3 direction = -normalize_or(level(obstacle.normal), vec3(0));
    const vec3 arm = level(vec3(obstacle.point - pushed.position));
    const vec3 lever = cross(arm, direction);
    const float response = dot(direction, direction * pushed.mobility) + dot(lever, pushed.inverse_inertia * lever);
    const float lag = dot(velocity - pushed.velocity_at(arm), direction);
    if (lag <= 0 || response <= 0) return;
    const float force = std::min(lag / (response * plan.duration), settings_.strength);
    pushed.force += direction * force;
    pushed.torque += lever * force;
    bodies.wake(obstacle.body);
}

// The weight comes with no inertia, so all of it would fling a light body away.
void Character::press_on(Bodies& bodies, const Hit& ground, const StepPlan& plan) const {
    constexpr float kMaxMassRatio = 10;
    Body& pressed = bodies[ground.body];
    if (!pressed.is_dynamic()) return;
    const vec3 weight = plan.gravity * std::min(settings_.mass, kMaxMassRatio * pressed.mass);
    pressed.force += weight;
    pressed.torque += cross(vec3(ground.point - pressed.position), weight);
    bodies.wake(ground.body);
}

CharacterState Character::state(const Bodies& bodies, float blend) const {
    return {bodies[body].placement(blend).position, bodies[body].velocity, id_of(bodies, body), ground_,
            ground_normal_};
}

}  // namespace dewdrop::physics
