#include "sim/dynamics/dynamics.hpp"

#include <cmath>
#include <utility>

#include "core/fail.hpp"

namespace dewdrop {

Dynamics::Dynamics(const Scene& scene, ActorSet& actor_set, uint32_t first_cloth_id)
    : actor_set_(actor_set),
      rate_(scene.physics.rate),
      binding_(bind_physics(scene, actor_set, first_cloth_id)),
      grips_(scene.physics) {
    for (size_t index = 0; index < scene.cloths.size(); ++index) {
        const SceneCloth& cloth = scene.cloths[index];
        binding_.cloths[index].skin.set_label(
            actor_set.label_numbers().add_whole(cloth.name.empty() ? "cloth" : cloth.name, cloth.class_name, 1));
    }
}

uint64_t Dynamics::steps_until(double time) const {
    constexpr double kMaxSteps = 1e7;
    constexpr double kRounding = 1e-6;  // Of a step.
    const double steps = std::ceil(std::max(time, 0.0) * rate_ - kRounding);
    if (!(steps <= kMaxSteps))
        fail("{:g} s of physics at {:g} steps a second is over the limit of {:.0f} steps", time, rate_, kMaxSteps);
    return static_cast<uint64_t>(std::max(steps, 0.0));
}

void Dynamics::place_gliders(double time) {
    for (const PhysicsBinding::Glider& glider : binding_.gliders) {
        const double spin = glm::length(glider.angular_velocity);
        const glm::dmat3 turn =
            spin > 0 ? glm::mat3_cast(glm::angleAxis(spin * time, glider.angular_velocity / spin)) : glm::dmat3(1);
        std::vector<glm::dmat4x3> placements = glider.start;
        for (glm::dmat4x3& place : placements) {
            glm::dvec3 position = place[3] + glider.velocity * time;
            if (glider.ground) position.y += rise_between(*glider.ground, place[3], position);
            place = {turn * place[0], turn * place[1], turn * place[2], position};
        }
        actor_set_.place(glider.object, std::move(placements));
    }
}

void Dynamics::place_dynamics() {
    for (const PhysicsBinding::Dynamic& dynamic : binding_.dynamics) {
        std::vector<glm::dmat4x3> placements;
        placements.reserve(dynamic.bodies.size());
        for (size_t copy = 0; copy < dynamic.bodies.size(); ++copy) {
            const auto [position, rotation] = binding_.world.state(dynamic.bodies[copy], blend_).placement;
            const glm::dmat3 axes = glm::mat3_cast(glm::normalize(glm::dquat(rotation))) * dynamic.stretches[copy];
            placements.emplace_back(axes[0], axes[1], axes[2], position);
        }
        actor_set_.place(dynamic.object, std::move(placements));
    }
}

void Dynamics::step() {
    physics::World& world = binding_.world;
    if (!binding_.followers.empty()) {
        const double end = static_cast<double>(world.step_count() + 1) / rate_;
        place_gliders(end);
        actor_set_.update(end);
    }
    for (const PhysicsBinding::Follower& follower : binding_.followers) {
        const Transform frame = actor_set_.actors()[follower.object].frame_of(follower.node, follower.copy);
        world.move_to(follower.body, {frame.position, glm::quat(frame.rotation)});
    }
    grips_.pull(world);
    if (controller_) controller_(world, time());
    world.step();
}

void Dynamics::go_to_step(uint64_t step) {
    constexpr uint64_t kStepsPerCheckpoint = 120;
    constexpr size_t kMaxCheckpoints = 3;
    physics::World& world = binding_.world;
    if (step < world.step_count()) {
        while (checkpoints_.back().first > step) checkpoints_.pop_back();
        world.restore(checkpoints_.back().second);
    }
    while (world.step_count() < step) {
        const uint64_t now = world.step_count();
        const bool is_near = step - now <= 2 * kStepsPerCheckpoint;
        if (checkpoints_.empty() || (is_near && now >= checkpoints_.back().first + kStepsPerCheckpoint)) {
            if (checkpoints_.size() == kMaxCheckpoints) checkpoints_.erase(checkpoints_.begin() + 1);
            checkpoints_.emplace_back(now, world.save());
        }
        this->step();
    }
}

void Dynamics::seek(double time) {
    const double elapsed = std::max(time, 0.0);
    if (std::exchange(shown_time_, time) != time) with_cloths_.reset();
    if (!is_empty()) {
        const uint64_t step = steps_until(time);
        go_to_step(step);
        blend_ = static_cast<float>(std::clamp(1 - (static_cast<double>(step) - elapsed * rate_), 0.0, 1.0));
        place_dynamics();
    }
    place_gliders(elapsed);
    actor_set_.update(time);
}

void Dynamics::set_controller(Simulation::Controller controller) {
    controller_ = std::move(controller);
    go_to_step(0);
    grips_.forget_from(0);
    with_cloths_.reset();
}

void Dynamics::forget_drags_after(double time) {
    if (!is_empty() && steps_until(time) < binding_.world.step_count()) grips_.forget_from(steps_until(time));
}

double Dynamics::duration() const {
    constexpr double kUsualSeconds = 5;
    return is_empty() && binding_.gliders.empty() ? 0 : kUsualSeconds;
}

std::shared_ptr<const DrawableList> Dynamics::drawables() {
    if (binding_.cloths.empty()) return actor_set_.drawables();
    if (with_cloths_) return with_cloths_;
    DrawableList all = *actor_set_.drawables();
    for (const PhysicsBinding::Cloth& cloth : binding_.cloths) {
        const DrawableList parts = cloth.skin.drawables(binding_.world.state(cloth.id, blend_));
        all.insert(all.end(), parts.begin(), parts.end());
    }
    return with_cloths_ = std::make_shared<const DrawableList>(std::move(all));
}

}  // namespace dewdrop
