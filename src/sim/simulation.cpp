#include <cmath>

#include <dewdrop/simulation.hpp>

#include "core/fail.hpp"
#include "scene/terrain/terrain.hpp"
#include "sim/camera_rig.hpp"
#include "sim/cast.hpp"
#include "sim/dynamics/dynamics.hpp"
#include "sim/effects.hpp"
#include "sim/lighting.hpp"

namespace dewdrop {

class Simulation::Implementation {
public:
    explicit Implementation(const Scene& scene)
        : cast_(scene.objects),
          crowds_(crowds_of(scene)),
          dynamics_(scene, cast_, scene.objects.size() + crowds_.size() + 1),
          effects_(scene.emitters, cast_),
          terrain_(scene.terrain),
          rig_(scene.camera, cast_, crowds_, bounds_of_the_rest(), terrain_),
          lighting_(scene, unlit(0, static_cast<double>(scene.render.width) / scene.render.height)) {}

    Snapshot snapshot(double time, double aspect) {
        Snapshot result = unlit(time, aspect);
        lighting_.add_to(result);
        return result;
    }

    double duration() const {
        return std::max(
            {cast_.duration(), duration_of(crowds_), dynamics_.duration(), effects_.duration(), rig_.duration()});
    }

    const physics::World& world() const { return dynamics_.staging().world; }
    Grips& grips() { return dynamics_.grips(); }

private:
    /// With only the lights that models bring.
    Snapshot unlit(double time, double aspect) {
        if (!std::isfinite(time)) fail("the time is {}", time);
        if (!(aspect > 0 && std::isfinite(aspect))) fail("the picture's aspect ratio is {}", aspect);
        dynamics_.forget_drags_after(time);
        std::vector<Effect> effects = effects_.at(time, cast_, [&](double then) { dynamics_.seek(then); });
        return {.time = time,
                .camera = rig_.camera_at(time, aspect, cast_),
                .lights = cast_.lights(),
                .drawables = dynamics_.drawables(),
                .crowds = crowds_,
                .terrain = terrain_,
                .effects = std::move(effects)};
    }

    /// Of what is neither an object nor a crowd.
    Bounds bounds_of_the_rest() const {
        Bounds bounds = dynamics_.staging().cloth_reach;
        bounds.include(effects_.bounds(cast_));
        if (terrain_) {
            validate(*terrain_);
            bounds.include(bounds_of(*terrain_));
        }
        return bounds;
    }

    Cast cast_;
    CrowdList crowds_;
    Dynamics dynamics_;
    Effects effects_;
    std::shared_ptr<const Terrain> terrain_;
    CameraRig rig_;
    Lighting lighting_;
};

Simulation::Simulation(const Scene& scene) : implementation_(std::make_unique<Implementation>(scene)) {}
Simulation::~Simulation() = default;
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;

Snapshot Simulation::snapshot(double time, double aspect) {
    return implementation_->snapshot(time, aspect);
}

double Simulation::duration() const {
    return implementation_->duration();
}

std::vector<physics::Contact> Simulation::contacts() const {
    return implementation_->world().contacts();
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
