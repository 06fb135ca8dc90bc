#include "gpu_scene/world/draw_table.hpp"

#include <algorithm>
#include <bit>

#include "core/fail.hpp"
#include "gpu_scene/world/instance_table.hpp"

namespace dewdrop::gpu_scene {
namespace {

/// Leaves a depth 13 bits of mantissa.
constexpr uint32_t kMostIdBits = 46;

DrawSet DrawSummary::*set_of(const Batch& batch) {
    if (batch.draw.flags & kDrawSeeThrough) return &DrawSummary::see_through;
    if (batch.draw.flags & (kDrawCutOut | kDrawDisplaced)) return &DrawSummary::masked_or_displaced;
    return batch.part.binding ? &DrawSummary::surface_shaded : &DrawSummary::builtin;
}

}  // namespace

uint32_t number_shader(const Batch& batch, std::vector<SceneShader>& shaders) {
    if (!batch.part.binding) return 0;
    const std::shared_ptr<const Shader>& shader = batch.part.source.material->shader;
    auto found = std::ranges::find_if(shaders, [&](const SceneShader& known) {
        return known.shader == shader || known.shader->code->text == shader->code->text;
    });
    if (found == shaders.end()) found = shaders.insert(found, {shader});
    if (shaders.size() > kMostShaders)
        fail("the scene has over {} different shaders; use fewer, with parameters", kMostShaders);
    found->makes_holes |= (batch.draw.flags & kDrawMayHaveHoles) != 0;
    return found - shaders.begin() + 1;
}

DrawTable make_draw_table(gpu::Device& device, std::span<const Batch> drawables, std::span<const Layering> layerings,
                          const ResidentTerrain* terrain, std::span<const Batch> crowds) {
    DrawTable table;
    DrawSummary& summary = table.summary;
    std::vector<Draw> draws;
    draws.reserve(drawables.size() + crowds.size() + 1);
    uint64_t ids = 0, instances = 0;
    const auto add = [&](Draw draw, uint64_t copies, DrawSet& set) {
        draw.first_id = std::exchange(ids, ids + (copies << (draw.mesh.meshlet_bits + kTriangleBits)));
        draw.first_instance = std::exchange(instances, instances + copies);
        if (instances > kMostInstances) fail("the scene has over {} copies of meshes; use fewer", kMostInstances);
        draw.mesh.extent += draw.margin;
        set.count += copies;
        set.flags |= draw.flags;
        if (draw.shader > 0) set.shaders.set(draw.shader - 1);
        draws.push_back(draw);
    };
    const auto add_those_of = [&](std::span<const Batch> batches, DrawSet DrawSummary::*set) {
        for (const Batch& batch : batches) {
            if (set_of(batch) != set || batch.copies == 0 || batch.draw.mesh.level_count == 0) continue;
            Draw draw = batch.draw;
            if (batches.data() == drawables.data()) {
                const Layering& layering = layerings[&batch - batches.data()];
                draw.layer_error = layering.layer_error;
                draw.is_covered = layering.is_covered;
            }
            draw.shader = number_shader(batch, table.shaders);
            add(draw, batch.copies, summary.*set);
            summary.triangles += double(batch.copies) * batch.part.source.mesh->triangle_count();
        }
    };
    for (const auto set : {&DrawSummary::builtin, &DrawSummary::surface_shaded, &DrawSummary::masked_or_displaced,
                           &DrawSummary::see_through}) {
        (summary.*set).first = instances;
        add_those_of(drawables, set);
        if (terrain && set == &DrawSummary::builtin) {
            add(terrain->draw(), terrain->block_count(), summary.builtin);
            summary.triangles += 2.0 * terrain->heights().last.x * terrain->heights().last.y;
        }
        add_those_of(crowds, set);
        if (set == &DrawSummary::builtin) summary.builtin_ids = ids;
    }
    for (const Batch& batch : drawables) {
        if (batch.copies > 0 && batch.part.source.mesh->topology != Topology::triangles)
            table.points_and_lines.push_back(&batch);
    }
    const uint32_t id_bits = std::max<uint32_t>(kLeastIdBits, std::bit_width(ids));
    if (id_bits > kMostIdBits)
        fail("the scene's {:.3g} triangles are too many to number; use fewer copies", summary.triangles);

    table.draws = device.upload(draws);
    summary.geometry = {.draws = table.draws.address(),
                        .draw_count = uint32_t(draws.size()),
                        .depth_mask = UINT32_MAX << (id_bits - 32)};
    return table;
}

}  // namespace dewdrop::gpu_scene
