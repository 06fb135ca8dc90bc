#include "gpu_scene/rays/posed_trees.hpp"

#include "accel/gpu/refitter.hpp"
#include "core/fail.hpp"
#include "pose_vertices.comp.hpp"
#include "scene/crowd/playback.hpp"

namespace dewdrop::gpu_scene {
namespace {

static_assert(sizeof(GpuInfluence) == sizeof(Influence));

/// Their parameters must fit in one submission's.
constexpr size_t kMeshesPerSubmission = 2048;

bool is_displaced(const Batch& batch) {
    return (batch.draw.flags & kDrawDisplaced) != 0;
}

PoseSlots slots_of(const Batch& batch) {
    const bool has_room = batch.copies * batch.part.source.mesh->triangle_count() <= kMostPosedTriangles;
    if (!batch.crowd) return {.count = is_displaced(batch) && has_room ? batch.copies : 1};
    const uint32_t steps = shared_poses_per_clip(*batch.crowd_source);
    if (steps == 0) return {.states = batch.draw.pose_states, .count = batch.copies};
    return {.clips = batch.crowd->clips().clips(),
            .steps = steps,
            .count = uint32_t(steps * batch.crowd_source->model->clips.size())};
}

/// For all of the shaders' vertex functions. Empty if there are none.
gpu::Spirv displacing_kernel(KernelBuilds& builds, std::span<const SceneShader> shaders) {
    std::vector<shader::Use> uses;
    for (const SceneShader& known : shaders)
        uses.push_back({.shader = known.shader.get(), .vertex = known.shader->code->has_vertex_function});
    return runs_any(uses) ? builds.get("gpu_scene/rays/pose_vertices.comp.glsl", "", uses) : gpu::Spirv();
}

void pose_vertices(gpu::Device& device, gpu::Commands& commands, const PosedTrees::Request& request,
                   gpu::Spirv displacing, gpu::Address moment, PosedMesh& posed) {
    const Batch& batch = *request.batch;
    GpuMesh mesh = batch.part.mesh->record;
    mesh.positions = request.mesh->positions.address();
    const uint64_t vertices = uint64_t{mesh.source_count} * posed.slots.count;
    if (vertices > UINT32_MAX / 2) fail("a crowd's poses have {} vertices, which is too many to trace", vertices);
    posed.positions = device.allocate(sizeof(vec3) * vertices, gpu::Memory::transient);
    posed.normals = device.allocate(mesh.normals != 0 ? sizeof(uint32_t) * vertices : 0, gpu::Memory::transient);
    posed.tangents = device.allocate(mesh.tangents != 0 ? sizeof(uint32_t) * vertices : 0, gpu::Memory::transient);
    posed.extras = device.allocate(is_displaced(batch) ? sizeof(vec4) * vertices : 0, gpu::Memory::transient);
    commands.dispatch({is_displaced(batch) ? displacing : spirv::pose_vertices_comp},
                      PosingParameters{mesh, batch.draw.poses, posed.slots, request.mesh->influences.address(),
                                       posed.positions.address(), posed.normals.address(), posed.tangents.address(),
                                       batch.part.source.mesh->influences_per_vertex, request.shader,
                                       batch.draw.binding, moment, batch.draw.instances, posed.extras.address()},
                      gpu::in_rows(gpu::groups_for(uint32_t(vertices), kRayGroupSize)));
}

accel::RefitParameters refit_of(const PosedTrees::Request& request, const PosedMesh& posed) {
    const Blas& shape = *request.shape;
    return {.shape = shape.rows.address(),
            .parents = shape.parents.address(),
            .corners = request.mesh->corners.address(),
            .positions = posed.positions.address(),
            .node_count = uint32_t(shape.parents.size() / sizeof(uint32_t)),
            .row_count = uint32_t(shape.rows.size() / sizeof(uvec4)),
            .vertex_count = request.batch->part.mesh->record.source_count,
            .pose_count = posed.slots.count};
}

}  // namespace

std::vector<std::shared_ptr<const PosedMesh>> PosedTrees::update(std::span<const Request> requests, double time,
                                                                 std::span<const SceneShader> shaders,
                                                                 gpu::Address moment) {
    std::map<Key, std::shared_ptr<PosedMesh>> needed;
    std::vector<std::shared_ptr<const PosedMesh>> results;
    std::vector<std::pair<Request, PosedMesh*>> fresh;
    for (const Request& request : requests) {
        const Batch& batch = *request.batch;
        const PoseSlots slots = slots_of(batch);
        const Key key(batch.part.source.mesh, batch.crowd ? std::shared_ptr<const void>(batch.crowd) : batch.pose,
                      slots.states != 0 ? time : 0);
        std::shared_ptr<PosedMesh> unshared;
        std::shared_ptr<PosedMesh>& posed = is_displaced(batch) ? unshared : needed[key];
        if (!posed && !is_displaced(batch) && known_.contains(key)) posed = known_.at(key);
        if (!posed) {
            posed = std::make_shared<PosedMesh>(PosedMesh{.slots = slots});
            fresh.emplace_back(request, posed.get());
        }
        results.push_back(posed);
    }
    known_.clear();
    const gpu::Spirv displacing = displacing_kernel(builds_, shaders);
    for (size_t first = 0; first < fresh.size(); first += kMeshesPerSubmission) {
        const auto some = std::span(fresh).subspan(first, std::min(kMeshesPerSubmission, fresh.size() - first));
        device_.submit([&](gpu::Commands& commands) {
            for (const auto& [request, posed] : some)
                pose_vertices(device_, commands, request, displacing, moment, *posed);
            commands.barrier();
            std::vector<accel::RefitParameters> refits;
            for (const auto& [request, posed] : some) refits.push_back(refit_of(request, *posed));
            const std::vector<gpu::Buffer> trees = accel::refit(device_, commands, std::move(refits));
            for (size_t index = 0; index < some.size(); ++index) some[index].second->trees = trees[index];
        });
    }
    known_ = std::move(needed);
    return results;
}

}  // namespace dewdrop::gpu_scene
