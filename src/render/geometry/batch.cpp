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

Batch start_batch(ResidentPart part, uint32_t object_id) {
    const Material& material = *part.material->source;
    Draw draw{.mesh = part.mesh->record,
              .material = part.material->record.address(),
              .flags = part.material->flags,
              .object_id = object_id};
    if (material.alpha_mode == AlphaMode::blend) draw.flags |= kDrawSeeThrough;
    if (material.transmission > 0) draw.flags |= kDrawSeeThrough | kDrawTransmissive;
    if (material.emission != vec3(0)) draw.flags |= kDrawEmissive;
    if (part.binding) {
        draw.binding = part.binding->record.address();
        draw.flags |=
            (displaces(material) ? kDrawDisplaced : 0) | (material.shader->code->discards ? kDrawDiscards : 0);
    }
    return {std::move(part), draw};
}

/// The farthest along any axis of the mesh that a step of one metre in the world can lead.
double mesh_units_per_metre(const glm::dmat3& linear) {
    const glm::dmat3 rows = glm::transpose(glm::inverse(linear));
    const double most = std::max({glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2])});
    return std::isfinite(most) ? most : 0;  // A flattened copy is not displaced.
}

void make_room_for_displacement(Batch& batch, double units_per_metre) {
    constexpr double rounding = 1.001;
    const double metres = batch.max_displacement() * rounding;
    Draw& draw = batch.draw;
    draw.margin = float(metres * units_per_metre);
    draw.mesh.extent += draw.margin;
    batch.bounds = {batch.bounds.min - metres, batch.bounds.max + metres};
}

void set_poses(Batch& batch, const ResidentPoses& poses, const Bounds& posed) {
    constexpr double rounding = 1e-6;
    GpuMesh& mesh = batch.draw.mesh;
    mesh.center = posed.center();
    mesh.extent = posed.size() / 2.0 + rounding * glm::max(glm::abs(posed.min), glm::abs(posed.max));
    mesh.detail_radius = glm::length(mesh.extent);
    batch.draw.poses = poses.frames_for(*batch.part.mesh->source);
    batch.draw.flags |= kDrawPosed;
}

}  // namespace

Batch make_batch(gpu::Device& device, const std::shared_ptr<const Drawable>& drawable, ResidentPart part) {
    Batch batch = start_batch(std::move(part), drawable->object_id);
    batch.drawable = drawable;
    Bounds own = batch.part.mesh->bounds;
    if (own.empty()) return batch;
    if (const Pose* pose = drawable->pose.get()) {
        own = batch.part.mesh->pose_bounds.in(*pose);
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
    if (batch.max_displacement() > 0) {
        double most = 0;
        for (const glm::dmat4x3& transform : drawable->transforms)
            most = std::max(most, mesh_units_per_metre(transform));
        make_room_for_displacement(batch, most);
    }
    batch.instances = device.upload(instances);
    batch.draw.instances = batch.instances.address();
    batch.copies = instances.size();
    batch.triangles = double(batch.copies) * drawable->mesh->triangle_count();
    return batch;
}

Batch make_batch(const ResidentCrowd& crowd, size_t index, ResidentPart part) {
    Batch batch = start_batch(std::move(part), crowd.source()->object_id);
    if (batch.part.mesh->bounds.empty()) return batch;
    set_poses(batch, crowd.poses(), crowd.part_bounds(index));
    crowd.attach(batch.draw);
    if (batch.max_displacement() > 0 && !crowd.source()->characters.empty())
        make_room_for_displacement(batch,
                                   1 / std::ranges::min(crowd.source()->characters, {}, &Character::scale).scale);
    batch.copies = crowd.source()->characters.size();
    batch.triangles = double(batch.copies) * batch.part.mesh->source->triangle_count();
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
