// Gives the light transport code its materials on the CPU, as gpu/materials.glsl does on the GPU.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include <dewdrop/material.hpp>

#include "accel/primitives.h"
#include "shading/evaluate_material.h"
#include "shading/ggx_albedo.hpp"

namespace dewdrop::trace {

using namespace shading;

/// Whether it has any that the tracers read, or needs tangents as they do.
bool has_textures(const Material& material);

/// Reads materials at a point, and knows those that are the same all over.
class CpuMaterials {
public:
    explicit CpuMaterials(std::span<const std::shared_ptr<const Material>> materials = {});

    Surface surface(uint32_t index, const VertexExtras& where, const vec3& normal) const {
        const Entry& entry = entries_[index];
        if (entry.varies || where.color != vec4(1)) return evaluate(index, where, normal);
        Surface result = entry.untextured;
        result.normal = normal;
        return result;
    }

    /// Without a normal, for a mesh with no extras.
    const Surface& untextured(uint32_t index) const { return entries_[index].untextured; }

    float coverage(uint32_t index, const VertexExtras& where) const;

private:
    struct Entry {
        Surface untextured{};
        bool varies = false;  ///< From point to point, in more than its normal.
        std::shared_ptr<const Material> source;
        GpuMaterial record{};

        MaterialHandle handle() const { return {&record, source.get()}; }
    };

    Surface evaluate(uint32_t index, const VertexExtras& where, const vec3& normal) const;

    std::vector<Entry> entries_;
};

using MaterialsView = const CpuMaterials*;
using AlbedoTable = AlbedoTables;
#define ALBEDO_TABLE(table) (table)

/// `where.tangent` and `normal` are in the world.
inline Surface surface_at(MaterialsView materials, uint32_t index, const VertexExtras& where, const vec3& normal) {
    return materials->surface(index, where, normal);
}

inline float coverage_at(MaterialsView materials, uint32_t index, const VertexExtras& where) {
    return materials->coverage(index, where);
}

}  // namespace dewdrop::trace
