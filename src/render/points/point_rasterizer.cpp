#include "render/points/point_rasterizer.hpp"

#include "core/fail.hpp"
#include "large_points.comp.hpp"
#include "point_materials.comp.hpp"
#include "point_motion.comp.hpp"
#include "point_passes.comp.hpp"
#include "small_points.comp.hpp"
#include "start_points.comp.hpp"

namespace dewdrop::render {
namespace {

static_assert(sizeof(PointDraw) % 16 == 0 && sizeof(Influence) == sizeof(uvec2));

/// Their numbers have 32 bits, with room for the idle invocations of a dispatch.
constexpr uint64_t kMostPrimitives = 4'000'000'000;
/// Past this, a large primitive is drawn by one invocation, which is only slower.
constexpr uint32_t kMostQueuedPrimitives = 1 << 22;

PointDraw point_draw_of(const Batch& batch) {
    const Mesh& mesh = *batch.part.source.mesh;
    const Material& material = *batch.part.source.material;
    const bool is_lines = mesh.topology == Topology::lines, is_in_metres = material.size_unit == SizeUnit::metres;
    const float radius = (is_lines ? material.line_width : material.point_size) / 2;
    if (!(radius > 0 && std::isfinite(radius)))
        fail("material \"{}\" needs a point size and a line width above 0", material.name);
    constexpr float kLeastRadius = 0.5f;
    return {.draw = batch.draw,
            .influence_count = mesh.influences_per_vertex,
            .primitive_count = uint32_t(mesh.positions.size() / (is_lines ? 2 : 1)),
            .is_lines = is_lines,
            .radius_in_pixels = is_in_metres ? kLeastRadius : std::max(radius, kLeastRadius),
            .radius_in_metres = is_in_metres ? radius : 0};
}

/// `option` is the kernel's own constant.
gpu::Kernel point_kernel(gpu::Spirv code, const PointSet& points, const SceneSummary& scene, bool option = false,
                         bool is_resampled = false) {
    return scene.kernels->get({.general = code}, {.flags = points.flags}, Reads::surfaces,
                              {option, points.has_lines, is_resampled});
}

/// Runs a kernel for each pixel of the camera's picture, which is not the view's if that is a face.
void for_pixels_with_points(gpu::Commands& commands, gpu::Spirv code, const FrameData& frame, const SceneSummary& scene,
                            bool option = false) {
    if (frame.points.primitive_count == 0) return;
    for_each_pixel(commands, point_kernel(code, frame.points, scene, option, frame.resampling != 0), frame,
                   frame.picture_size);
}

}  // namespace

void PointRasterizer::update(std::span<const Batch* const> batches) {
    set_ = {};
    std::vector<PointDraw> draws;
    draws.reserve(batches.size());
    uint64_t total = 0;
    for (const Batch* batch : batches) {
        PointDraw& added = draws.emplace_back(point_draw_of(*batch));
        added.first_primitive = uint32_t(total);
        total += uint64_t{added.primitive_count} * batch->copies;
        if (total > kMostPrimitives) fail("the scene has over {} points and lines; use fewer", kMostPrimitives);
        const auto& mesh = batch->part.source.mesh;
        if (added.influence_count > 0)
            added.influences =
                influences_.get(mesh.get(), {mesh}, [&] { return device_.upload(mesh->influences); })->address();
        set_.flags |= batch->draw.flags | (batch->previous_poses ? kDrawPosed : 0);
        set_.has_lines |= added.is_lines;
    }
    influences_.sweep(false);
    draws_ = device_.upload(draws);
    set_.draws = draws_.address();
    set_.draw_count = draws.size();
    set_.primitive_count = uint32_t(total);
    set_.large_capacity = std::min(set_.primitive_count, kMostQueuedPrimitives);
}

void PointRasterizer::draw(gpu::Commands& commands, FrameData& frame, const SceneSummary& scene) {
    if (set_.primitive_count == 0) return;
    device_.reserve(queue_, sizeof(LargePrimitives) + sizeof(uint32_t) * set_.large_capacity);
    frame.points = set_;
    frame.points.words = reserve_pixels<uint64_t>(device_, words_, frame.view.size);
    frame.points.large = queue_.address();
    frame.points.large_numbers = queue_.address() + sizeof(LargePrimitives);

    const bool has_holes = (set_.flags & (kMaterialMasked | kMaterialBlended)) != 0;
    for_each_pixel(commands, {spirv::start_points_comp}, frame, frame.view.size);
    commands.dispatch(point_kernel(spirv::small_points_comp, set_, scene, has_holes), frame,
                      gpu::in_rows(gpu::groups_for(set_.primitive_count, kPrimitiveGroupSize)));
    commands.barrier();
    commands.dispatch_indirect(point_kernel(spirv::large_points_comp, set_, scene, has_holes), frame, queue_, 0);
    commands.barrier();
    commands.end_section("points");
}

void add_points_to_gbuffer(gpu::Commands& commands, const FrameData& frame, const SceneSummary& scene) {
    if (frame.points.primitive_count == 0) return;
    for_each_pixel(commands, point_kernel(spirv::point_materials_comp, frame.points, scene), frame, frame.view.size);
}

void add_points_to_passes(gpu::Commands& commands, const FrameData& frame, const SceneSummary& scene,
                          bool needs_light) {
    for_pixels_with_points(commands, spirv::point_passes_comp, frame, scene, needs_light);
}

void add_points_to_edge_motion(gpu::Commands& commands, const FrameData& frame, const SceneSummary& scene) {
    for_pixels_with_points(commands, spirv::point_motion_comp, frame, scene);
}

}  // namespace dewdrop::render
