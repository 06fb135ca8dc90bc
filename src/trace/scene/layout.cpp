#include "trace/scene/layout.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <tbb/parallel_for.h>

#include "core/fail.hpp"
#include "scene/deform.hpp"
#include "scene/unit_vector.hpp"

namespace dewdrop::trace {
namespace {

/// Emissive triangles past this many still light the scene, but only through the rays that happen to hit them.
constexpr uint32_t kMaxEmitters = 1U << 21;

/// The copies of one mesh in one pose.
struct CopyGroup {
    std::shared_ptr<const Mesh> mesh;
    std::shared_ptr<const Pose> pose;
    bool is_filtered = false;
    bool has_extras = false;
    bool is_instanced = false;
    std::vector<PlacementSource> copies;

    size_t copied_triangles() const { return (copies.size() - 1) * mesh->triangle_count(); }
};

/// A mesh's place in the flat arrays.
struct MeshSlot {
    const CopyGroup* group;
    glm::dmat4x3 transform;
    uint32_t placement;
    uint32_t first_vertex;
    uint32_t first_triangle;
    uint32_t first_extra;
};

std::vector<CopyGroup> group_copies(const DrawableList& drawables, size_t copy_budget) {
    std::vector<CopyGroup> groups;
    std::map<std::tuple<const Mesh*, const Pose*, bool>, size_t> known;
    for (uint32_t index = 0; index < drawables.size(); ++index) {
        const Drawable* drawable = drawables[index].get();
        if (drawable->transforms.empty() || drawable->mesh->indices.empty()) continue;
        const bool is_filtered = drawable->material->alpha_mode != AlphaMode::opaque;
        const auto [entry, is_new] =
            known.try_emplace({drawable->mesh.get(), drawable->pose.get(), is_filtered}, groups.size());
        if (is_new) groups.push_back({drawable->mesh, drawable->pose, is_filtered});
        CopyGroup& group = groups[entry->second];
        group.has_extras |= has_textures(*drawable->material) || !drawable->mesh->colors.empty();
        for (uint32_t copy = 0; copy < drawable->transforms.size(); ++copy) group.copies.push_back({index, copy});
    }
    std::ranges::stable_sort(groups, {}, &CopyGroup::copied_triangles);
    for (CopyGroup& group : groups) {
        group.is_instanced = group.copied_triangles() > copy_budget;
        if (!group.is_instanced) copy_budget -= group.copied_triangles();
    }
    tbb::parallel_for(size_t{0}, groups.size(), [&](size_t index) {
        CopyGroup& group = groups[index];
        if (group.pose) group.mesh = std::make_shared<Mesh>(deform(*group.mesh, *group.pose));
    });
    return groups;
}

bool can_invert(const glm::dmat3& axes) {
    const double volume = glm::length(axes[0]) * glm::length(axes[1]) * glm::length(axes[2]);
    return std::abs(glm::determinant(axes)) > 1e-6 * volume;
}

void write_mesh(const MeshSlot& slot, SceneLayout& layout) {
    const Mesh& mesh = *slot.group->mesh;
    const glm::dmat3 axes(slot.transform);
    const double handedness = glm::determinant(axes) < 0 ? -1 : 1;
    const glm::dmat3 for_normals =
        glm::dmat3(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]), glm::cross(axes[0], axes[1])) *
        handedness;
    constexpr size_t kGrain = 4096;
    tbb::parallel_for(tbb::blocked_range<size_t>(0, mesh.positions.size(), kGrain), [&](const auto& range) {
        for (size_t i = range.begin(); i < range.end(); ++i) {
            layout.geometry.positions[slot.first_vertex + i] = slot.transform * glm::dvec4(mesh.positions[i], 1);
            if (!mesh.normals.empty()) {
                layout.normals[slot.first_vertex + i] = unit_or(for_normals * glm::dvec3(mesh.normals[i]), vec3(0));
            }
            if (!slot.group->has_extras) continue;
            const auto attribute = [i](const auto& values, auto fallback) {
                return values.empty() ? fallback : values[i];
            };
            const vec4 tangent = attribute(mesh.tangents, vec4(0));
            layout.extras[slot.first_extra + i] = {
                vec4(unit_or(axes * glm::dvec3(tangent), vec3(0)), tangent.w * handedness),
                attribute(mesh.colors, vec4(1)), attribute(mesh.uvs[0], vec2(0)), attribute(mesh.uvs[1], vec2(0))};
        }
    });
    const uint32_t tag = slot.placement | (slot.group->is_filtered ? kFilteredBit : 0);
    for (size_t i = 0; i < mesh.triangle_count(); ++i) {
        const uvec3 vertices(mesh.indices[3 * i], mesh.indices[3 * i + 1], mesh.indices[3 * i + 2]);
        layout.geometry.triangles[slot.first_triangle + i] = {vertices + slot.first_vertex, tag};
    }
}

class LayoutBuilder {
public:
    LayoutBuilder(const DrawableList& drawables, const glm::dvec3& origin) : drawables_(drawables) {
        layout_.origin = origin;
        layout_.geometry.shapes.emplace_back();
    }

    SceneLayout build(const std::vector<CopyGroup>& groups) {
        // Instances come first among the placements. A copy that is squashed flat has no way in for rays, so is merged.
        for (const CopyGroup& group : groups) {
            if (group.is_instanced) add_instances(group);
        }
        const auto first_merged = static_cast<uint32_t>(triangle_count_);
        for (const CopyGroup& group : groups) {
            for (const PlacementSource& copy : group.copies) {
                if (!group.is_instanced || !can_invert(transform_of(copy))) add_merged(group, copy);
            }
        }
        layout_.geometry.shapes[0] = {first_merged, static_cast<uint32_t>(triangle_count_) - first_merged};

        layout_.geometry.positions.resize(vertex_count_);
        layout_.geometry.triangles.resize(triangle_count_);
        layout_.normals.resize(vertex_count_);
        layout_.extras.resize(extra_count_);
        tbb::parallel_for(size_t{0}, slots_.size(), [&](size_t slot) { write_mesh(slots_[slot], layout_); });
        return std::move(layout_);
    }

private:
    glm::dmat4x3 transform_of(const PlacementSource& copy) const {
        glm::dmat4x3 transform = drawables_[copy.drawable]->transforms[copy.copy];
        transform[3] -= layout_.origin;
        return transform;
    }

    MeshSlot add_slot(const CopyGroup& group, const glm::dmat4x3& transform) {
        slots_.push_back({&group, transform, static_cast<uint32_t>(layout_.placements.size()),
                          static_cast<uint32_t>(vertex_count_), static_cast<uint32_t>(triangle_count_),
                          static_cast<uint32_t>(extra_count_)});
        vertex_count_ += group.mesh->positions.size();
        triangle_count_ += group.mesh->triangle_count();
        if (group.has_extras) extra_count_ += group.mesh->positions.size();
        if (triangle_count_ > kMaxTriangles || vertex_count_ > size_t{3} * kMaxTriangles) {
            fail(
                "the scene has over {} distinct triangles, which is more than the ray tracer takes; draw copies of "
                "fewer meshes and poses",
                kMaxTriangles);
        }
        return slots_.back();
    }

    void add_placement(const MeshSlot& slot, const PlacementSource& copy) {
        const Drawable& drawable = *drawables_[copy.drawable];
        const auto [material, is_new] =
            material_indices_.try_emplace(drawable.material.get(), layout_.materials.size());
        if (is_new) layout_.materials.push_back(drawable.material);

        const auto triangles = static_cast<uint32_t>(slot.group->mesh->triangle_count());
        const bool emits = largest(drawable.material->emission) > 0 && !drawable.material->unlit &&
                           layout_.emitter_count + triangles <= kMaxEmitters;
        const bool mirrored = glm::determinant(glm::dmat3(drawable.transforms[copy.copy])) < 0;
        layout_.placements.push_back({.material = material->second,
                                      .flags = (mirrored ? kMirrored : 0) | (slot.group->has_extras ? kHasExtras : 0) |
                                               (slot.group->mesh->normals.empty() ? 0 : kHasNormals),
                                      .first_triangle = slot.first_triangle,
                                      .extras_shift = slot.first_extra - slot.first_vertex,
                                      .first_emitter = emits ? layout_.emitter_count : kNone,
                                      .object_id = drawable.object_id});
        layout_.sources.push_back(copy);
        layout_.triangle_counts.push_back(triangles);
        if (emits) layout_.emitter_count += triangles;
        if (layout_.placements.size() > kMaxTriangles) fail("the scene has over {} copies of meshes", kMaxTriangles);
    }

    void add_instances(const CopyGroup& group) {
        const MeshSlot slot = add_slot(group, glm::dmat4x3(1));
        const auto shape = static_cast<uint32_t>(layout_.geometry.shapes.size());
        layout_.geometry.shapes.push_back({slot.first_triangle, static_cast<uint32_t>(group.mesh->triangle_count())});
        for (const PlacementSource& copy : group.copies) {
            const glm::dmat4x3 transform = transform_of(copy);
            if (!can_invert(transform)) continue;
            layout_.geometry.instances.push_back({transform, glm::dmat4x3(glm::inverse(glm::dmat4(transform))), shape});
            add_placement(slot, copy);
        }
    }

    void add_merged(const CopyGroup& group, const PlacementSource& copy) {
        const glm::dmat3 axes = transform_of(copy);
        if (axes != glm::dmat3(0)) add_placement(add_slot(group, transform_of(copy)), copy);
    }

    const DrawableList& drawables_;
    SceneLayout layout_;
    std::vector<MeshSlot> slots_;
    std::map<const Material*, uint32_t> material_indices_;
    size_t vertex_count_ = 0;
    size_t triangle_count_ = 0;
    size_t extra_count_ = 0;
};

}  // namespace

SceneLayout lay_out(const DrawableList& drawables, const glm::dvec3& origin, size_t copy_budget) {
    return LayoutBuilder(drawables, origin).build(group_copies(drawables, copy_budget));
}

glm::dvec3 choose_origin(const Bounds& bounds, const glm::dvec3& viewpoint) {
    if (bounds.empty()) return glm::dvec3(0);
    constexpr double kWidestStep = 256;
    const double step = std::min(std::exp2(std::ceil(std::log2(4 * glm::length(bounds.size())))), kWidestStep);
    return step > 0 ? glm::round(glm::clamp(viewpoint, bounds.min, bounds.max) / step) * step : bounds.min;
}

}  // namespace dewdrop::trace
