// Making, stepping, saving and restoring a world.

#include <bit>
#include <utility>

#include "physics/checks.hpp"
#include "physics/cloth/cloth_stepper.hpp"
#include "physics/query/crowding.hpp"
#include "physics/world_state.hpp"

namespace dewdrop::physics {

namespace {

constexpr double kMaxGravity = 1e4;
constexpr double kMaxWind = 1e3;

const WorldSettings& checked_settings(const WorldSettings& settings) {
    check_vector("gravity", settings.gravity, kMaxGravity, "m/s^2");
    check_vector("wind", settings.wind, kMaxWind, "m/s");
    check_range("gusts", settings.gusts, 0, 1);
    check_range("rate", settings.rate, 1, 1e5, "steps per second");
    check_range("substep_rate", settings.substep_rate, 1, 1e5, "substeps per second");
    return settings;
}

/// Below about a hundred bodies and pairs each, threads cost more than they save.
uint32_t threads_for_step(const WorldState& state) {
    constexpr size_t kWorkPerThread = 256;
    return std::max<size_t>((state.bodies.listed().size() + state.pairs.links().size()) / kWorkPerThread,
                            threads_worth_using(state.cloths));
}

/// FNV-1a, a word at a time.
class StateHasher {
public:
    template <typename Vector>
    void add(const Vector& vector) {
        // Adding 0 makes the two zeros one.
        for (int index = 0; index < Vector::length(); ++index) {
            value_ = (std::rotl(value_, 29) ^ std::bit_cast<uint64_t>(vector[index] + 0.0)) * 0x100000001b3;
        }
    }
    uint64_t value() const { return value_; }

private:
    uint64_t value_ = 0xcbf29ce484222325;
};

}  // namespace

StepPlan WorldState::plan() const {
    constexpr double kFewestSubsteps = 4;
    const double substeps = std::max(std::ceil(settings.substep_rate / settings.rate - 1e-9), kFewestSubsteps);
    return {static_cast<float>(1 / settings.rate), static_cast<uint32_t>(substeps), settings.gravity};
}

World::Implementation::Implementation(const WorldSettings& settings)
    : state{checked_settings(settings)},
      kernels(settings.wide_simd && __builtin_cpu_supports("avx2") ? avx2_kernels() : sse2_kernels()),
      team(settings.threads) {}

void World::Implementation::step() {
    const StepPlan plan = state.plan();
    // A few bodies cannot make a crowd, and are not worth a search.
    constexpr size_t kFewBodies = 32;
    if (state.newly_placed > kFewBodies) {
        BodyFinder placed;
        placed.prepare(state.bodies, state.broad_phase);
        check_crowding(state.bodies, placed);
    }
    state.newly_placed = 0;
    for (uint32_t index = 0; index < state.characters.size(); ++index) {
        if (state.characters.alive(index)) state.characters[index].steer(state.bodies, body_finder(), plan);
    }
    state.pairs.admit_roused(state.bodies, state.broad_phase);
    team.session(threads_for_step(state), [&] {
        state.broad_phase.update(state.bodies, plan, team);
        state.pairs.update(state.bodies, state.broad_phase, plan, team, events);
        state.broad_phase.clear_moved();
        solver.step({state.bodies, state.pairs, state.joints, state.broad_phase, kernels, plan}, state.settings.sleep,
                    team);

        const Air air(state.settings.wind, state.settings.gusts,
                      static_cast<double>(state.steps) / state.settings.rate);
        step_cloths(state.cloths, {state.bodies, state.broad_phase, kernels, plan, air}, team);
        for (uint32_t index = 0; index < state.cloths.size(); ++index)
            state.cloths[index].push_bodies(state.bodies, plan);
    });
    finder_is_stale = true;
    state.pairs.retire_resting(state.bodies);
    remove_broken_joints();
    state.bodies.recycle();
    ++state.steps;
}

void World::Implementation::remove_broken_joints() {
    for (const Group& group : solver.groups()) {
        for (const uint32_t index : group.joints) {
            if (!state.joints[index].is_broken) continue;
            broken_joints.push_back({index, state.joints[index].generation});
            state.remove_joint(index);
        }
    }
}

void World::Implementation::clear_events() {
    events.clear();
    broken_joints.clear();
    // They come in bursts, and the memory of a burst is not worth keeping.
    constexpr size_t kUsualEvents = 1024;
    if (events.capacity() > kUsualEvents) events.shrink_to_fit();
}

const BodyFinder& World::Implementation::body_finder() {
    if (std::exchange(finder_is_stale, false)) finder.prepare(state.bodies, state.broad_phase);
    return finder;
}

World::World(const WorldSettings& settings) : implementation_(std::make_unique<Implementation>(settings)) {}
World::~World() = default;
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;

void World::step() {
    implementation_->clear_events();
    implementation_->step();
}

float World::advance(double seconds) {
    constexpr double kLongest = 1e6;
    constexpr double kRounding = 1e-9;  // Of a step: sixty sixtieths of a second are sixty steps.
    check_range("the time to advance by", seconds, 0, kLongest, "s");
    WorldState& state = implementation_->state;
    implementation_->clear_events();
    const double owed = state.steps_owed + seconds * state.settings.rate;
    const auto steps = static_cast<uint64_t>(owed + kRounding);
    for (uint64_t done = 0; done < steps; ++done) implementation_->step();
    state.steps_owed = std::max(owed - static_cast<double>(steps), 0.0);
    return static_cast<float>(state.steps_owed);
}

uint64_t World::step_count() const {
    return implementation_->state.steps;
}

void World::set_gravity(const glm::vec3& gravity) {
    check_vector("gravity", gravity, kMaxGravity, "m/s^2");
    WorldState& state = implementation_->state;
    if (gravity == state.settings.gravity) return;
    state.settings.gravity = gravity;
    for (uint32_t index = 0; index < state.bodies.size(); ++index) {
        if (state.bodies[index].asleep) state.bodies.wake(index);
    }
}

void World::set_wind(const glm::vec3& wind) {
    check_vector("wind", wind, kMaxWind, "m/s");
    implementation_->state.settings.wind = wind;
}

std::span<const ContactEvent> World::events() const {
    return implementation_->events;
}

std::span<const JointId> World::broken_joints() const {
    return implementation_->broken_joints;
}

SavedWorld World::save() const {
    return SavedWorld(std::make_shared<const WorldState>(implementation_->state));
}

void World::restore(const SavedWorld& saved) {
    implementation_->state = *saved.state_;
    implementation_->finder_is_stale = true;
    implementation_->clear_events();
}

uint64_t World::hash() const {
    const WorldState& state = implementation_->state;
    StateHasher hasher;
    for (uint32_t index = 0; index < state.bodies.size(); ++index) {
        const Body& body = state.bodies[index];
        hasher.add(body.position);
        hasher.add(body.rotation);
        hasher.add(body.velocity);
        hasher.add(body.angular_velocity);
    }
    for (uint32_t index = 0; index < state.cloths.size(); ++index) {
        for (const Particle& particle : state.cloths[index].particles().now) hasher.add(position_of(particle));
        for (const glm::vec4& stride : state.cloths[index].particles().strides) hasher.add(stride);
    }
    return hasher.value();
}

}  // namespace dewdrop::physics
