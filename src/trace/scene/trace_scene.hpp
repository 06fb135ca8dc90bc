#pragma once

#include "trace/scene/layout.hpp"
#include "trace/scene/light_tables.hpp"
#include "trace/scene/optics.hpp"
#include "trace/scene/sobol_table.hpp"

namespace dewdrop::trace {

/// Everything about a list of drawables that the light transport code reads, on the host.
struct TraceScene {
    explicit TraceScene(SceneLayout laid_out)
        : layout(std::move(laid_out)), optics(make_optics(layout.materials)), materials(layout.materials) {}

    /// Keeps the tables that no scene changes.
    void replace(SceneLayout laid_out) {
        optics = make_optics(laid_out.materials);
        materials = CpuMaterials(laid_out.materials);
        layout = std::move(laid_out);
    }

    /// `place` returns the address at which a processor finds a vector's elements. The lights, and for a GPU the
    /// materials and the albedo table, are left to the caller.
    template <typename Place>
    SceneView view(const Place& place) const {
        return {.positions = {place(layout.geometry.positions)},
                .normals = {place(layout.normals)},
                .extras = {place(layout.extras)},
                .triangles = {place(layout.geometry.triangles)},
                .instances = {place(layout.geometry.instances)},
                .placements = {place(layout.placements)},
                .optics = {place(optics.optics)},
                .materials = &materials,
                .ggx_albedo = &ggx_albedo,
                .glass_albedo = {place(optics.glass_albedo)},
                .sobol = {place(sobol)}};
    }

    SceneLayout layout;
    OpticsTable optics;
    CpuMaterials materials;
    shading::GgxAlbedo ggx_albedo;
    std::vector<uvec4> sobol = make_sobol_table();
};

/// For `view`, when the reader is the CPU.
constexpr auto kOnHost = [](const auto& values) { return values.data(); };

}  // namespace dewdrop::trace
