#include "gpu_scene/rays/ray_scene.hpp"

#include "core/fail.hpp"
#include "gpu_scene/split_double.hpp"
#include "place_instances.comp.hpp"
#include "shading/terrain_mesh.hpp"

namespace dewdrop::gpu_scene {
namespace {

static_assert(sizeof(RayBatch) % 16 == 0 && sizeof(RayInstance) == 64);

bool has_triangles(const Batch& batch) {
    return batch.part.source.mesh->topology == Topology::triangles;
}

uint32_t tag_of(const RayScene::Member& member) {
    return is_cut_out(*member.part.source.material) ? accel::kCutOutTag : 0;
}

RayBatch ray_batch_of(const RayScene::Member& member, gpu::Address shading) {
    const GpuMesh& attributes = member.part.mesh->record;
    const PosedMesh* posed = member.posed.get();
    return {.corners = member.mesh->corners.address(),
            .positions = (posed ? posed->positions : member.mesh->positions).address(),
            .normals = posed ? posed->normals.address() : attributes.normals,
            .tangents = posed ? posed->tangents.address() : attributes.tangents,
            .first_uvs = attributes.first_uvs,
            .second_uvs = attributes.second_uvs,
            .colors = attributes.colors,
            .characters = member.crowd ? member.crowd->characters() : 0,
            .material = member.part.material->record.address(),
            .first_instance = member.first_instance,
            .vertex_count = attributes.source_count,
            .triangle_count = uint32_t(member.part.source.mesh->triangle_count()),
            .shader = member.shader,
            .shading = shading};
}

InstanceSource instance_source_of(const RayScene::Member& member, const Draw& draw) {
    const gpu::Buffer shape = member.blas ? member.blas->rows : gpu::Buffer();
    return {.instances = draw.instances,
            .object_ids = draw.object_ids,
            .characters = member.crowd ? member.crowd->characters() : 0,
            .states = draw.pose_states,
            .slots = member.posed ? member.posed->slots : PoseSlots{},
            .trees = (member.posed ? member.posed->trees : shape).address(),
            .tree_rows = uint32_t(shape.size() / sizeof(uvec4)),
            .first_instance = member.first_instance,
            .object_id = draw.object_id,
            .tag = tag_of(member)};
}

}  // namespace

RayScene::RayScene(Resources& resources, WarningHandler on_warning)
    : resources_(resources), device_(resources.device()), on_warning_(std::move(on_warning)) {}

void RayScene::set_terrain(const std::shared_ptr<const Terrain>& terrain) {
    if (terrain == terrain_) return;
    terrain_.reset();
    ground_.reset();
    if (!terrain) return;
    std::vector<Bounds> changes;
    ground_.emplace(resources_, std::make_shared<const DrawableList>(shading::drawables_of(*terrain, on_warning_)),
                    Use::rays, nullptr, changes);
    terrain_ = terrain;
}

Bounds RayScene::bounds_of(const World& world, double time) {
    set_terrain(world.contents().terrain);
    Bounds bounds = world.mesh_bounds(time);
    if (!ground_) return bounds;
    for (const InstanceRun& run : ground_->runs()) bounds.include(run.bounds);
    return bounds;
}

void RayScene::update(const World& world, double time, const glm::dvec3& origin, const Moment& moment) {
    set_terrain(world.contents().terrain);
    const std::vector<const Batch*> batches = gather_members(world);
    moment_ = shaders_.empty() ? gpu::Buffer() : device_.upload(std::span(&moment, 1));
    if (!world.crowd_parts().empty())
        device_.submit([&](gpu::Commands& commands) { world.place_crowds(commands, time, time); });
    uint32_t items = 0;
    const std::vector<InstanceSpan> spans = merge_still_drawables(origin, items);
    prepare_trees(batches, spans, time);
    upload_shading(batches, origin);

    std::vector<RayBatch> records;
    std::vector<InstanceSource> sources;
    uint32_t deepest_blas = 0;
    for (size_t index = 0; index < members_.size(); ++index) {
        records.push_back(ray_batch_of(members_[index], shading_.address() + index * sizeof(RayShading)));
        sources.push_back(instance_source_of(members_[index], batches[index]->draw));
        if (members_[index].blas) deepest_blas = std::max(deepest_blas, members_[index].blas->depth);
    }
    const uint32_t count = members_.empty() ? 0 : members_.back().first_instance + members_.back().copies;
    batches_ = device_.upload(records);
    device_.reserve(instances_, sizeof(RayInstance) * count);
    const gpu::Buffer source_buffer = device_.upload(sources), span_buffer = device_.upload(spans);
    const auto [high, low] = split_double(origin);
    const RayPlacingParameters parameters{source_buffer.address(),
                                          span_buffer.address(),
                                          instances_.address(),
                                          tlas_.reserve(items),
                                          high,
                                          uint32_t(spans.size()),
                                          low,
                                          count};
    built_ = device_.submit([&](gpu::Commands& commands) {
        commands.dispatch({spirv::place_instances_comp}, parameters,
                          gpu::in_rows(gpu::groups_for(count, kRayGroupSize)));
        commands.barrier();
        tlas_.build(commands);
    });
    view_ = {{merged_.tree(), tlas_.tree(), instances_.address()}, batches_.address()};
    depth_ = std::max(merged_.depth() + 1, tlas_.depth() + deepest_blas);
}

std::vector<const Batch*> RayScene::gather_members(const World& world) {
    members_.clear();
    shaders_.clear();
    std::vector<const Batch*> batches;
    uint64_t instances = 0;
    const auto add = [&](const Batch& batch) {
        batches.push_back(&batch);
        members_.push_back({.part = batch.part,
                            .first_instance = uint32_t(std::exchange(instances, instances + batch.copies)),
                            .copies = batch.copies,
                            .crowd_source = batch.crowd_source,
                            .crowd = batch.crowd,
                            .mesh = resources_.ray_meshes().get(batch.part.source.mesh),
                            .poses = batch.poses,
                            .shader = number_shader(batch, shaders_)});
        if (instances > kMostInstances) fail("the scene has over {} copies of meshes; use fewer", kMostInstances);
    };
    const auto add_table = [&](const InstanceTable& table) {
        for (const InstanceRun& run : table.runs()) {
            const Batch& batch = table.batches()[run.batch];
            if (!has_triangles(batch)) continue;
            if (batches.empty() || batches.back() != &batch) add(batch);
            if (run.first_copy == 0) members_.back().drawables.push_back((*table.list())[run.drawable]);
        }
    };
    add_table(world.drawables());
    if (ground_) add_table(*ground_);
    for (const Batch& batch : world.crowd_parts()) {
        if (batch.copies > 0 && has_triangles(batch)) add(batch);
    }
    return batches;
}

std::vector<InstanceSpan> RayScene::merge_still_drawables(const glm::dvec3& origin, uint32_t& items) {
    const auto is_rigid = [](const Drawable& drawable) { return !drawable.pose && !displaces(*drawable.material); };
    std::vector<MergedTree::Candidate> candidates;
    for (const Member& member : members_) {
        uint32_t instance = member.first_instance | tag_of(member);
        for (const auto& drawable : member.drawables) {
            if (is_rigid(*drawable)) candidates.push_back({drawable, instance});
            instance += drawable->transforms.size();
        }
    }
    const std::vector<bool> is_merged = merged_.update(candidates, origin);

    std::vector<InstanceSpan> spans;
    auto next_candidate = is_merged.begin();
    uint32_t instance = 0;
    for (uint32_t batch = 0; batch < members_.size(); ++batch) {
        const auto add = [&](uint32_t copies, bool are_merged) {
            if (spans.empty() || spans.back().batch != batch ||
                (spans.back().first_item == accel::kNoIndex) != are_merged)
                spans.push_back({instance, are_merged ? accel::kNoIndex : items, batch});
            instance += copies;
            items += are_merged ? 0 : copies;
        };
        if (members_[batch].crowd) add(members_[batch].copies, false);
        for (const auto& drawable : members_[batch].drawables)
            add(drawable->transforms.size(), is_rigid(*drawable) && *next_candidate++);
    }
    return spans;
}

void RayScene::prepare_trees(std::span<const Batch* const> batches, std::span<const InstanceSpan> spans, double time) {
    const auto is_posed = [&](size_t batch) { return is_deformed(*batches[batch]); };
    std::vector<BlasRequest> requests(members_.size());
    for (const InstanceSpan& span : spans) {
        if (span.first_item != accel::kNoIndex)
            requests[span.batch] = {members_[span.batch].part.source.mesh, is_posed(span.batch)};
    }
    const std::vector<std::shared_ptr<const Blas>> trees = resources_.ray_meshes().get(requests);
    std::vector<PosedTrees::Request> posed;
    for (size_t batch = 0; batch < members_.size(); ++batch) {
        members_[batch].blas = trees[batch];
        if (is_posed(batch))
            posed.push_back({batches[batch], members_[batch].mesh.get(), trees[batch].get(), members_[batch].shader});
    }
    const std::vector<std::shared_ptr<const PosedMesh>> meshes =
        posed_.update(posed, time, shaders_, moment_.address());
    for (size_t batch = 0, next = 0; batch < members_.size(); ++batch) {
        if (is_posed(batch)) members_[batch].posed = meshes[next++];
    }
}

void RayScene::upload_shading(std::span<const Batch* const> batches, const glm::dvec3& origin) {
    shading_ = {};
    if (shaders_.empty()) return;
    const auto [high, low] = split_double(origin);
    std::vector<RayShading> records;
    for (size_t index = 0; index < members_.size(); ++index) {
        const Draw& draw = batches[index]->draw;
        const PosedMesh* posed = members_[index].posed.get();
        records.push_back({draw.binding, moment_.address(), posed ? posed->extras.address() : 0, draw.pose_states,
                           draw.poses, high, low});
    }
    shading_ = device_.upload(records);
}

}  // namespace dewdrop::gpu_scene
