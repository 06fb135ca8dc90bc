#include "render/geometry/batch.hpp"

#include "core/fail.hpp"
#include "render/lens.hpp"
#include "scene/bounds.hpp"

namespace dewdrop::render {
namespace {

static_assert(sizeof(Draw) % 16 == 0 && sizeof(Instance) == 64);

Instance pack_instance(const glm::dmat4x3& transform) {
    const auto [high, low] = split_double(transform[3]);
    const double scale = std::max({glm::length(transform[0]), glm::length(transform[1]), glm::length(transform[2])});
    return {glm::dmat3(transform), high, low, float(glm::determinant(glm::dmat3(transform)) < 0 ? -scale : scale)};
}

Batch start_batch(std::shared_ptr<const ResidentMesh> mesh, std::shared_ptr<const shading::ResidentMaterial> material,
                  uint32_t object_id) {
    Draw draw{
        .mesh = mesh->record, .material = material->record.address(), .flags = material->flags, .object_id = object_id};
    if (material->source->alpha_mode == AlphaMode::blend) draw.flags |= kDrawSeeThrough;
    if (material->source->transmission > 0) draw.flags |= kDrawSeeThrough | kDrawTransmissive;
    if (material->source->emission != vec3(0)) draw.flags |= kDrawEmissive;
    return {std::move(mesh), std::move(material), draw};
}

void set_poses(Batch& batch, const ResidentPoses& poses, const Bounds& posed) {
    constexpr double rounding = 1e-6;
    GpuMesh& mesh = batch.draw.mesh;
    mesh.center = posed.center();
    mesh.extent = posed.size() / 2.0 + rounding * glm::max(glm::abs(posed.min), glm::abs(posed.max));
    mesh.detail_radius = glm::length(mesh.extent);
    batch.draw.poses = poses.frames_for(*batch.mesh->source);
    batch.draw.flags |= kDrawPosed;
}

}  // namespace

Batch make_batch(gpu::Device& device, const std::shared_ptr<const Drawable>& drawable,
                 std::shared_ptr<const ResidentMesh> mesh, std::shared_ptr<const shading::ResidentMaterial> material) {
    Batch batch = start_batch(std::move(mesh), std::move(material), drawable->object_id);
    batch.drawable = drawable;
    Bounds own = batch.mesh->bounds;
    if (own.empty()) return batch;
    if (const Pose* pose = drawable->pose.get()) {
        own = batch.mesh->pose_bounds.in(*pose);
        batch.poses = ResidentPoses(device, {&pose, 1});
        set_poses(batch, batch.poses, own);
    }

    std::vector<Instance> instances;
    instances.reserve(drawable->transforms.size());
    for (const glm::dmat4x3& transform : drawable->transforms) {
        const Bounds box = transformed(own, transform);
        if (!std::isfinite(glm::length(vec3(box.min)) + glm::length(vec3(box.max)))) {
            fail("object \"{}\" has a transform or a pose that is not finite, or is too large", drawable->name);
        }
        instances.push_back(pack_instance(transform));
        batch.bounds.include(box);
    }
    batch.instances = device.upload(instances);
    batch.draw.instances = batch.instances.address();
    batch.copies = instances.size();
    batch.triangles = double(batch.copies) * drawable->mesh->triangle_count();
    return batch;
}

Batch make_batch(const ResidentCrowd& crowd, size_t part, std::shared_ptr<const ResidentMesh> mesh,
                 std::shared_ptr<const shading::ResidentMaterial> material) {
    Batch batch = start_batch(std::move(mesh), std::move(material), crowd.source()->object_id);
    if (batch.mesh->bounds.empty()) return batch;
    set_poses(batch, crowd.poses(), crowd.part_bounds(part));
    crowd.attach(batch.draw);
    batch.copies = crowd.source()->characters.size();
    batch.triangles = double(batch.copies) * batch.mesh->source->triangle_count();
    return batch;
}

Batch make_batch(std::shared_ptr<const ResidentTerrain> terrain) {
    const glm::dvec2 cells = terrain->heights().last;
    Batch batch{.draw = terrain->draw(),
                .copies = terrain->block_count(),
                .triangles = 2 * cells.x * cells.y,
                .bounds = terrain->bounds()};
    batch.terrain = std::move(terrain);
    return batch;
}

}  // namespace dewdrop::render
