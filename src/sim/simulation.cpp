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
          rig_(scene.camera, cast_, crowds_, bounds_of_the_rest(), terrain_) {
        const double aspect = static_cast<double>(scene.render.width) / scene.render.height;
        lighting_ = resolve_lighting(scene, snapshot(0, aspect));
    }

    Snapshot snapshot(double time, double aspect) {
        if (!std::isfinite(time)) fail("the time is {}", time);
        if (!(aspect > 0 && std::isfinite(aspect))) fail("the picture's aspect ratio is {}", aspect);
        std::vector<Effect> effects = effects_.at(time, cast_, [&](double then) { dynamics_.seek(then); });
        Snapshot result{time,
                        rig_.camera_at(time, aspect, cast_),
                        lighting_.environment,
                        lighting_.lights,
                        dynamics_.drawables(),
                        crowds_,
                        terrain_,
                        std::move(effects)};
        result.lights.insert(result.lights.end(), cast_.lights().begin(), cast_.lights().end());
        return result;
    }

    double duration() const {
        return std::max(
            {cast_.duration(), duration_of(crowds_), dynamics_.duration(), effects_.duration(), rig_.duration()});
    }

private:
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

}  // namespace dewdrop
