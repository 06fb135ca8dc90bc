#include <cmath>

#include <dewdrop/simulation.hpp>

#include "core/fail.hpp"
#include "sim/camera_rig.hpp"
#include "sim/cast.hpp"
#include "sim/dynamics/dynamics.hpp"
#include "sim/lighting.hpp"

namespace dewdrop {

class Simulation::Implementation {
public:
    explicit Implementation(const Scene& scene)
        : cast_(scene.objects),
          crowds_(crowds_of(scene)),
          dynamics_(scene, cast_, scene.objects.size() + crowds_.size() + 1),
          rig_(scene.camera, cast_, crowds_, dynamics_.staging().cloth_reach) {
        const double aspect = static_cast<double>(scene.render.width) / scene.render.height;
        lighting_ = resolve_lighting(scene, snapshot(0, aspect));
    }

    Snapshot snapshot(double time, double aspect) {
        if (!std::isfinite(time)) fail("the time is {}", time);
        if (!(aspect > 0 && std::isfinite(aspect))) fail("the picture's aspect ratio is {}", aspect);
        dynamics_.seek(time);
        Snapshot result{
            time,   rig_.camera_at(time, aspect, cast_), lighting_.environment, lighting_.lights, dynamics_.drawables(),
            crowds_};
        result.lights.insert(result.lights.end(), cast_.lights().begin(), cast_.lights().end());
        return result;
    }

    double duration() const {
        return std::max({cast_.duration(), duration_of(crowds_), dynamics_.duration(), rig_.duration()});
    }

private:
    Cast cast_;
    CrowdList crowds_;
    Dynamics dynamics_;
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
