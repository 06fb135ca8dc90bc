#include <cmath>

#include <dewdrop/simulation.hpp>

#include "core/fail.hpp"
#include "scene/terrain/terrain.hpp"
#include "sim/actor_set.hpp"
#include "sim/camera_set.hpp"
#include "sim/dynamics/dynamics.hpp"
#include "sim/effects.hpp"
#include "sim/lighting.hpp"

namespace dewdrop {

class Simulation::Implementation {
public:
    explicit Implementation(const Scene& scene)
        : actor_set_(scene),
          crowds_(crowds_of(scene, actor_set_.label_numbers())),
          dynamics_(scene, actor_set_, scene.objects.size() + crowds_.size() + 1),
          effects_(scene.emitters, actor_set_),
          terrain_(scene.terrain),
          terrain_class_id_(actor_set_.label_numbers().class_id(scene.terrain_class)),
          cameras_(scene, actor_set_, crowds_, bounds_of_the_rest()),
          lighting_(scene, unlit(0, static_cast<double>(scene.render.width) / scene.render.height)) {}

    Snapshot snapshot(double time, double aspect, std::string_view camera_name) {
        const double shutter = cameras_.shutter_of(camera_name);
        check_time(time);
        // Only the snapshot's own time counts: the shutter may open before a drag that is under way.
        dynamics_.forget_drags_after(time);
        if (!(time - shutter < time)) return instant(time, aspect, camera_name);
        // Enough for a turn or a swing to blur into an arc.
        constexpr int kShutterSteps = 8;
        std::vector<Snapshot> instants;
        for (int left = kShutterSteps; left >= 0; --left)
            instants.push_back(instant(time - shutter * left / kShutterSteps, aspect, camera_name));
        Snapshot result = instants.back();
        result.shutter = std::make_shared<const std::vector<Snapshot>>(std::move(instants));
        return result;
    }

    Camera camera(std::string_view name, double aspect) {
        if (!(aspect > 0 && std::isfinite(aspect))) fail("the picture's aspect ratio is {}", aspect);
        return cameras_.camera_at(name, time_, aspect, actor_set_);
    }

    void check_time(double time) const {
        if (!std::isfinite(time)) fail("the time is {}", time);
        if (!dynamics_.is_empty()) dynamics_.steps_until(time);
    }

    double duration() const {
        return std::max({actor_set_.duration(), duration_of(crowds_), dynamics_.duration(), effects_.duration(),
                         cameras_.duration(), lighting_.duration()});
    }

    void set_controller(Controller controller) {
        dynamics_.set_controller(std::move(controller));
        effects_.forget_paths();
    }

    const PhysicsBinding& binding() const { return dynamics_.binding(); }
    const physics::World& world() const { return binding().world; }
    Grips& grips() { return dynamics_.grips(); }

private:
    Snapshot instant(double time, double aspect, std::string_view camera_name) {
        Snapshot result = unlit(time, aspect);
        lighting_.add_to(result);
        if (!camera_name.empty()) result.camera = camera(camera_name, aspect);
        return result;
    }

    /// With only the lights that models bring.
    Snapshot unlit(double time, double aspect) {
        std::vector<Effect> effects = effects_.at(time, actor_set_, [&](double then) { dynamics_.seek(then); });
        time_ = time;
        return {.time = time,
                .camera = camera({}, aspect),
                .lights = actor_set_.lights(),
                .drawables = dynamics_.drawables(),
                .crowds = crowds_,
                .terrain = terrain_,
                .effects = std::move(effects),
                .objects = actor_set_.placed_objects(),
                .label_names = actor_set_.label_numbers().names(),
                .terrain_class_id = terrain_class_id_};
    }

    /// Of what is neither an object nor a crowd.
    Bounds bounds_of_the_rest() const {
        Bounds bounds = dynamics_.binding().cloth_reach;
        bounds.include(effects_.bounds(actor_set_));
        if (terrain_) {
            validate(*terrain_);
            bounds.include(bounds_of(*terrain_));
        }
        return bounds;
    }

    ActorSet actor_set_;
    CrowdList crowds_;
    Dynamics dynamics_;
    Effects effects_;
    std::shared_ptr<const Terrain> terrain_;
    uint32_t terrain_class_id_;
    CameraSet cameras_;
    double time_ = 0;  ///< Of the last snapshot.
    Lighting lighting_;
};

Simulation::Simulation(const Scene& scene) : implementation_(std::make_unique<Implementation>(scene)) {}
Simulation::~Simulation() = default;
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;

Snapshot Simulation::snapshot(double time, double aspect) {
    return implementation_->snapshot(time, aspect, {});
}

Snapshot Simulation::snapshot(double time, double aspect, std::string_view camera) {
    return implementation_->snapshot(time, aspect, camera);
}

Camera Simulation::camera(std::string_view name, double aspect) {
    return implementation_->camera(name, aspect);
}

void Simulation::check_time(double time) const {
    implementation_->check_time(time);
}

double Simulation::duration() const {
    return implementation_->duration();
}

std::vector<physics::Contact> Simulation::contacts() const {
    return implementation_->world().contacts();
}

const physics::World& Simulation::world() const {
    return implementation_->world();
}

physics::BodyId Simulation::body(const std::string& name) const {
    return implementation_->binding().body_named(name);
}

physics::JointId Simulation::joint(const std::string& name) const {
    return implementation_->binding().joint_named(name);
}

void Simulation::set_controller(Controller controller) {
    implementation_->set_controller(std::move(controller));
}

std::optional<glm::dvec3> Simulation::grab(const glm::dvec3& origin, const glm::dvec3& direction) {
    return implementation_->grips().grab(implementation_->world(), {origin, direction});
}

void Simulation::drag(const glm::dvec3& target) {
    implementation_->grips().drag(implementation_->world(), target);
}

void Simulation::release() {
    implementation_->grips().release(implementation_->world());
}

}  // namespace dewdrop
