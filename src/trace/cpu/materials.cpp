#include "trace/cpu/materials.hpp"

#include "scene/textures/texture_slots.hpp"
#include "shading/material_record.hpp"

namespace dewdrop::trace {
namespace {

/// Rays find occlusion and thickness for themselves.
constexpr uint32_t kUntracedMaps = 1U << kOcclusionMap | 1U << kThicknessMap;

SurfacePoint sharpest_point(const VertexExtras& where, const vec3& normal) {
    return {.uvs = {where.uv0, where.uv1}, .color = where.color, .normal = normal, .tangent = where.tangent};
}

}  // namespace

bool has_textures(const Material& material) {
    for (uint32_t map = 0; map < kMapCount; ++map) {
        if (has_map(~kUntracedMaps, map) && (material.*kMaterialSlots[map].texture).image) return true;
    }
    return material.anisotropy > 0;
}

CpuMaterials::CpuMaterials(std::span<const std::shared_ptr<const Material>> materials) {
    for (const auto& material : materials) {
        Entry entry{.source = material, .record = pack_material(*material)};
        entry.varies = has_textures(*material) || (entry.record.flags & kMaterialFinished) != 0;
        entry.record.flags &= ~kUntracedMaps;
        entry.untextured = evaluate_material(entry.handle(), {.color = vec4(1), .normal = {0, 0, 1}});
        entries_.push_back(std::move(entry));
    }
}

float CpuMaterials::coverage(uint32_t index, const VertexExtras& where) const {
    const MaterialHandle material = entries_[index].handle();
    return coverage_of(material, material_color(material, sharpest_point(where, vec3(0))).a);
}

Surface CpuMaterials::evaluate(uint32_t index, const VertexExtras& where, const vec3& normal) const {
    return evaluate_material(entries_[index].handle(), sharpest_point(where, normal));
}

}  // namespace dewdrop::trace
