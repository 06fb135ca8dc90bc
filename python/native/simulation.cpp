// Simulations and stages.

#include "binder.hpp"

namespace dewdrop::python {
namespace {

std::function<void(double)> progress_to(nb::handle callable) {
    return [callable](double seconds) {
        const nb::gil_scoped_acquire acquired;
        callable(seconds);
    };
}

/// The caller keeps `controller` alive, where the garbage collector can see it.
void set_controller(Simulation& simulation, nb::handle controller) {
    if (controller.is_none()) return simulation.set_controller({});
    simulation.set_controller([controller](physics::World& world, double time) {
        const nb::gil_scoped_acquire acquired;
        controller(lend(world), time);
    });
}

void bind_stage(Binder& bind) {
    using Transforms = std::span<const Transform>;
    bind("make_stage", [] { return Stage(); });
    bind("stage_add",
         [](Stage& stage, const Model& model, Transforms places) { return stage.add_many(model, places); });
    bind("stage_move",
         [](Stage& stage, std::span<const uint32_t> ids, Transforms places) { stage.move_many(ids, places); });
    bind("stage_remove", &Stage::remove);
    bind("stage_contains", &Stage::contains);
    bind("stage_drawables", &Stage::drawables);
}

}  // namespace

void bind_simulation(Binder& bind) {
    bind("make_simulation", [](const Scene& scene) { return Simulation(scene); });
    bind("snapshot", [](Simulation& simulation, double time, double aspect, std::string_view camera) {
        return simulation.snapshot(time, aspect, camera);
    });
    bind("simulation_reach", [](Simulation& simulation, double time) {
        simulation.snapshot(time);
        return simulation.world().step_count();
    });
    bind("simulation_camera", &Simulation::camera);
    bind("simulation_check_time", &Simulation::check_time);
    bind("simulation_duration", &Simulation::duration);
    bind("simulation_contacts", &Simulation::contacts);
    bind("simulation_body", &Simulation::body);
    bind("simulation_joint", &Simulation::joint);
    bind("simulation_set_controller", set_controller);
    bind("simulation_grab", &Simulation::grab);
    bind("simulation_drag", &Simulation::drag);
    bind("simulation_release", &Simulation::release);
    bind.module().def("simulation_world", [](nb::handle self) { return lend(held<Simulation>(self).world()); });
    bind("snapshot_bounds",
         [](const Snapshot& snapshot) { return snapshot.drawables ? bounds_of(*snapshot.drawables) : Bounds(); });

    bind("snapshot_placements", [](const Snapshot& snapshot) {
        std::vector<std::vector<glm::dmat4x3>> placements;
        for (size_t index = 0; snapshot.objects && index < snapshot.objects->size(); ++index)
            placements.push_back((*snapshot.objects)[index]->placements);
        return placements;
    });

    bind("record_csv", [](const Scene& scene, const std::filesystem::path& path, double seconds, nb::handle progress,
                          const WarningHandler& warn) {
        return record_csv(scene, path, {seconds, progress_to(progress), warn});
    });
    bind("record_model", [](const Scene& scene, double seconds, nb::handle progress, const WarningHandler& warn) {
        return record_model(scene, {seconds, progress_to(progress), warn}).model;
    });
    bind_stage(bind);
}

}  // namespace dewdrop::python
