#include "gpu_scene/world/batch.hpp"

namespace dewdrop::gpu_scene {
namespace {

static_assert(sizeof(Draw) % 16 == 0);

double overhang_of(const Bounds& outer, const Bounds& inner) {
    if (outer.empty() || inner.empty()) return 0;
    return glm::length(glm::max(glm::max(outer.max - inner.max, inner.min - outer.min), 0.0));
}

}  // namespace

Batch::Batch(ResidentPart resident) : part(std::move(resident)), bounds(part.mesh->bounds.at_rest()) {
    const Material& material = *part.source.material;
    draw.material = part.material->record.address();
    draw.flags = part.material->flags;
    if (material.alpha_mode == AlphaMode::blend) draw.flags |= kDrawSeeThrough;
    if (material.transmission > 0) draw.flags |= kDrawSeeThrough | kDrawTransmissive;
    if (material.shadow_catcher) draw.flags |= kDrawShadowCatcher;
    if (material.emission != vec3(0)) draw.flags |= kDrawEmissive;
    if (material.shader && material.shader->code)
        draw.flags |=
            (displaces(material) ? kDrawDisplaced : 0) | (material.shader->code->discards ? kDrawDiscards : 0);
    if (part.binding) draw.binding = part.binding->record.address();
    if (!part.meshlets) return;
    draw.mesh = part.meshlets->record;
    lod_overhang = overhang_of(part.meshlets->bounds.at_rest(), bounds);
}

void Batch::set_pose(Resources& resources, const std::shared_ptr<const Pose>& new_pose) {
    if (!new_pose || part.mesh->bounds.at_rest().empty()) return;
    bounds = part.mesh->bounds.in(*new_pose);
    pose = new_pose;
    poses = resources.get(pose);
    // Vertices that move freely are always drawn in full detail.
    set_posed_box(part.meshlets && pose->positions.empty() ? part.meshlets->bounds.in(*pose) : bounds, *poses);
}

void Batch::set_crowd(const std::shared_ptr<const Crowd>& source, std::shared_ptr<const ResidentCrowd> resident) {
    crowd_source = source;
    crowd = std::move(resident);
    if (bounds.empty()) return;
    bounds = crowd->clips().bounds_of(part.mesh, *source->model);
    set_posed_box(part.meshlets ? crowd->clips().bounds_of(part.meshlets, *source->model) : bounds, crowd->poses());
    crowd->attach(draw);
    draw.object_id = source->object_id;
    copies = source->characters.size();
}

void Batch::set_posed_box(const Bounds& drawn, const ResidentPoses& frames) {
    constexpr double rounding = 1e-6;
    draw.mesh.center = drawn.center();
    draw.mesh.extent = drawn.size() / 2.0 + rounding * glm::max(glm::abs(drawn.min), glm::abs(drawn.max));
    draw.mesh.detail_radius = glm::length(draw.mesh.extent);
    draw.previous_poses = draw.poses = frames.frames_for(*part.source.mesh);
    draw.flags |= kDrawPosed;
    lod_overhang = overhang_of(drawn, bounds);
}

void Batch::make_room_for_displacement(double mesh_units_per_metre) {
    draw.margin = float(max_displacement() * kRounding * mesh_units_per_metre);
}

}  // namespace dewdrop::gpu_scene
