#pragma once

#include "stage.hpp"
#include "trace/cpu/rays.hpp"

namespace dewdrop::test {

/// A stage as the light transport code sees it.
struct Prepared {
    explicit Prepared(const Stage& stage, size_t copy_budget = trace::kMergedCopyBudget)
        : scene(trace::lay_out(stage.list, glm::dvec3(0), copy_budget)),
          lights(scene, stage.lights, stage.environment),
          accelerator(scene.layout.geometry),
          rays(scene, lights, accelerator) {}

    trace::TraceScene scene;
    trace::LightTables lights;
    trace::Accelerator accelerator;
    trace::CpuRays rays;
    const trace::SceneView& view = rays.view();
};

}  // namespace dewdrop::test
