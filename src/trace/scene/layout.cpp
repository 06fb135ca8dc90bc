#include "trace/scene/layout.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include "core/fail.hpp"
#include "scene/animation/deform.hpp"
#include "scene/unit_vector.hpp"

namespace dewdrop::trace {
namespace {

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

template <typename T>
bool is_same(const std::weak_ptr<const T>& known, const std::shared_ptr<const T>& other) {
    return !known.owner_before(other) && !other.owner_before(known) && known.lock() == other;
}

std::vector<CopyGroup> group_copies(const FlatScene& scene, size_t copy_budget) {
    std::vector<CopyGroup> groups;
    std::map<std::tuple<const Mesh*, const Pose*, bool>, size_t> known;
    for (uint32_t index = 0; index < scene.drawables.size(); ++index) {
        const Drawable* drawable = scene.drawables[index].get();
        if (drawable->transforms.empty() || drawable->mesh->indices.empty()) continue;
        const bool is_filtered = drawable->material->alpha_mode != AlphaMode::opaque;
        const auto [entry, is_new] =
            known.try_emplace({drawable->mesh.get(), drawable->pose.get(), is_filtered}, groups.size());
        if (is_new) groups.push_back({drawable->mesh, drawable->pose, is_filtered});
        CopyGroup& group = groups[entry->second];
        group.has_extras |= has_textures(*drawable->material) || !drawable->mesh->colors.empty();
        // Who shares such a pose changes in every frame, so merging any would change the merged shape.
        group.is_instanced |= scene.has_shared_pose[index];
        for (uint32_t copy = 0; copy < drawable->transforms.size(); ++copy) group.copies.push_back({index, copy});
    }
    std::ranges::stable_sort(groups, {}, &CopyGroup::copied_triangles);
    for (CopyGroup& group : groups) {
        group.is_instanced |= group.copied_triangles() > copy_budget;
        if (!group.is_instanced) copy_budget -= group.copied_triangles();
    }
    return groups;
}

bool can_invert(const glm::dmat3& axes) {
    const double volume = glm::length(axes[0]) * glm::length(axes[1]) * glm::length(axes[2]);
    return std::abs(glm::determinant(axes)) > 1e-6 * volume;
}

void write_mesh(const Mesh& mesh, const MeshSlot& slot, SceneLayout& layout) {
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
            if (!slot.has_extras) continue;
            const auto attribute = [i](const auto& values, auto fallback) {
                return values.empty() ? fallback : values[i];
            };
            const vec4 tangent = attribute(mesh.tangents, vec4(0));
            layout.extras[slot.first_extra + i] = {
                vec4(unit_or(axes * glm::dvec3(tangent), vec3(0)), tangent.w * handedness),
                attribute(mesh.colors, vec4(1)), attribute(mesh.uvs[0], vec2(0)), attribute(mesh.uvs[1], vec2(0))};
        }
    });
    for (size_t i = 0; i < mesh.triangle_count(); ++i) {
        const uvec3 vertices(mesh.indices[3 * i], mesh.indices[3 * i + 1], mesh.indices[3 * i + 2]);
        layout.geometry.triangles[slot.first_triangle + i] = {vertices + slot.first_vertex, slot.tag};
    }
}

class LayoutBuilder {
public:
    LayoutBuilder(const FlatScene& scene, const glm::dvec3& origin, size_t copy_budget)
        : drawables_(scene.drawables), groups_(group_copies(scene, copy_budget)) {
        layout_.origin = origin;
    }

    SceneLayout build(SceneLayout earlier) {
        plan_merged();
        layout_.follows_earlier = can_follow(earlier);
        if (layout_.follows_earlier) take_arrays(earlier);
        for (uint32_t part = 0; part < merged_.size(); ++part) update_part(part, earlier);
        earlier = {};

        // Instances come first among the placements.
        for (const CopyGroup& group : groups_) {
            if (group.is_instanced) add_instances(group);
        }
        for (size_t part = 0; part < merged_.size(); ++part)
            add_placement(*merged_[part].group, layout_.merged_slots[part], merged_[part].copy);
        write_slots();
        return std::move(layout_);
    }

private:
    struct MergedCopy {
        const CopyGroup* group;
        PlacementSource copy;
    };
    using ShapeKey = std::tuple<const Mesh*, const Pose*, uint32_t, bool>;

    static uint32_t tag_of(const CopyGroup& group, size_t placement) {
        return placement | (group.is_filtered ? kFilteredBit : 0);
    }
    static ShapeKey key_of(const CopyGroup& group) {
        return {group.mesh.get(), group.pose.get(), tag_of(group, 0), group.has_extras};
    }

    glm::dmat4x3 transform_of(const PlacementSource& copy) const {
        glm::dmat4x3 transform = drawables_[copy.drawable]->transforms[copy.copy];
        transform[3] -= layout_.origin;
        return transform;
    }

    MeshSlot add_slot(const CopyGroup& group, const glm::dmat4x3& transform, size_t placement) {
        MeshSlot slot{group.mesh,
                      group.pose,
                      transform,
                      tag_of(group, placement),
                      group.has_extras,
                      uint32_t(vertex_count_),
                      uint32_t(triangle_count_),
                      uint32_t(extra_count_)};
        vertex_count_ += group.mesh->positions.size();
        triangle_count_ += group.mesh->triangle_count();
        if (group.has_extras) extra_count_ += group.mesh->positions.size();
        if (triangle_count_ > kMaxTriangles || vertex_count_ > size_t{3} * kMaxTriangles) {
            fail(
                "the scene has over {} distinct triangles, which is more than the ray tracer takes; draw copies of "
                "fewer meshes and poses",
                kMaxTriangles);
        }
        return slot;
    }

    /// The merged shape comes first in the arrays. A copy that is squashed flat has no way in for rays, so is merged
    /// too.
    void plan_merged() {
        size_t placement = 0;
        for (const CopyGroup& group : groups_) {
            for (const PlacementSource& copy : group.copies) {
                const glm::dmat3 axes = transform_of(copy);
                if (group.is_instanced && can_invert(axes)) {
                    ++placement;
                } else if (axes != glm::dmat3(0)) {
                    merged_.push_back({&group, copy});
                }
            }
        }
        for (const auto& [group, copy] : merged_) {
            const MeshSlot& slot = layout_.merged_slots.emplace_back(add_slot(*group, transform_of(copy), placement++));
            layout_.geometry.parts.push_back({{slot.first_triangle, uint32_t(group->mesh->triangle_count())}});
        }
        layout_.geometry.shapes = {{0, uint32_t(triangle_count_)}};
    }

    /// Whether the earlier merged shape has the same triangles, and too little of the rest is waste to start afresh.
    bool can_follow(const SceneLayout& earlier) const {
        if (earlier.geometry.shapes.empty() || earlier.origin != layout_.origin ||
            earlier.merged_slots.size() != merged_.size()) {
            return false;
        }
        for (size_t part = 0; part < merged_.size(); ++part) {
            const MeshSlot &was = earlier.merged_slots[part], &now = layout_.merged_slots[part];
            if (!is_same(was.mesh, merged_[part].group->mesh) || was.tag != now.tag || was.has_extras != now.has_extras)
                return false;
        }
        std::set<ShapeKey> wanted;
        size_t used = triangle_count_;
        for (const CopyGroup& group : groups_) {
            if (group.is_instanced && wanted.insert(key_of(group)).second) used += group.mesh->triangle_count();
        }
        size_t gone = 0, idle = 0;
        for (size_t index = 0; index < earlier.instanced_slots.size(); ++index) {
            const std::optional<ShapeKey> key = key_of(earlier.instanced_slots[index]);
            if (!key || !wanted.contains(*key))
                (key ? idle : gone) += earlier.geometry.shapes[index + 1].triangle_count;
        }
        // A crowd's idle poses will be wanted again.
        return gone <= used && idle <= std::max(used, kMostPosedTriangles) && used + gone + idle <= kMaxTriangles / 2;
    }

    /// Nothing if its mesh or its pose is gone.
    static std::optional<ShapeKey> key_of(const MeshSlot& slot) {
        const std::shared_ptr<const Mesh> mesh = slot.mesh.lock();
        const std::shared_ptr<const Pose> pose = slot.pose.lock();
        if (!mesh || !is_same(slot.pose, pose)) return std::nullopt;
        return ShapeKey{mesh.get(), pose.get(), slot.tag, slot.has_extras};
    }

    void take_arrays(SceneLayout& earlier) {
        layout_.geometry.positions = std::move(earlier.geometry.positions);
        layout_.geometry.triangles = std::move(earlier.geometry.triangles);
        layout_.geometry.shapes = std::move(earlier.geometry.shapes);
        layout_.normals = std::move(earlier.normals);
        layout_.extras = std::move(earlier.extras);
        layout_.instanced_slots = std::move(earlier.instanced_slots);
        vertex_count_ = layout_.geometry.positions.size();
        triangle_count_ = layout_.geometry.triangles.size();
        extra_count_ = layout_.extras.size();
        for (size_t index = 0; index < layout_.instanced_slots.size(); ++index) {
            if (const auto key = key_of(layout_.instanced_slots[index])) instanced_slot_indices_.emplace(*key, index);
        }
    }

    void update_part(uint32_t part, const SceneLayout& earlier) {
        const MeshSlot& slot = layout_.merged_slots[part];
        const CopyGroup& group = *merged_[part].group;
        if (layout_.follows_earlier) {
            const MeshSlot& was = earlier.merged_slots[part];
            const bool is_still = was.transform == slot.transform && is_same(was.pose, group.pose);
            layout_.geometry.parts[part].version = earlier.geometry.parts[part].version + (is_still ? 0 : 1);
            if (is_still) return;
        }
        slots_to_write_[&group].push_back(slot);
    }

    void add_instances(const CopyGroup& group) {
        const auto [entry, is_new] = instanced_slot_indices_.try_emplace(key_of(group), layout_.instanced_slots.size());
        if (is_new) {
            const MeshSlot& added = layout_.instanced_slots.emplace_back(add_slot(group, glm::dmat4x3(1), 0));
            layout_.geometry.shapes.push_back({added.first_triangle, uint32_t(group.mesh->triangle_count())});
            slots_to_write_[&group].push_back(added);
        }
        for (const PlacementSource& copy : group.copies) {
            const glm::dmat4x3 transform = transform_of(copy);
            if (!can_invert(transform)) continue;
            layout_.geometry.instances.push_back(
                {transform, glm::dmat4x3(glm::inverse(glm::dmat4(transform))), entry->second + 1});
            add_placement(group, layout_.instanced_slots[entry->second], copy);
        }
    }

    void add_placement(const CopyGroup& group, const MeshSlot& slot, const PlacementSource& copy) {
        const Drawable& drawable = *drawables_[copy.drawable];
        const auto [material, is_new] =
            material_indices_.try_emplace(drawable.material.get(), layout_.materials.size());
        if (is_new) layout_.materials.push_back(drawable.material);

        const auto triangles = static_cast<uint32_t>(group.mesh->triangle_count());
        const bool emits = largest(drawable.material->emission) > 0 && !drawable.material->unlit &&
                           layout_.emitter_count + triangles <= kMaxEmitters;
        const bool mirrored = glm::determinant(glm::dmat3(drawable.transforms[copy.copy])) < 0;
        layout_.placements.push_back({.material = material->second,
                                      .flags = (mirrored ? kMirrored : 0) | (group.has_extras ? kHasExtras : 0) |
                                               (group.mesh->normals.empty() ? 0 : kHasNormals),
                                      .first_triangle = slot.first_triangle,
                                      .extras_shift = slot.first_extra - slot.first_vertex,
                                      .first_emitter = emits ? layout_.emitter_count : kNone,
                                      .object_id = drawable.object_id + (drawable.id_per_copy ? copy.copy : 0)});
        layout_.sources.push_back(copy);
        layout_.triangle_counts.push_back(triangles);
        if (emits) layout_.emitter_count += triangles;
        if (layout_.placements.size() > kMaxTriangles) fail("the scene has over {} copies of meshes", kMaxTriangles);
    }

    void write_slots() {
        layout_.geometry.positions.resize(vertex_count_);
        layout_.geometry.triangles.resize(triangle_count_);
        layout_.normals.resize(vertex_count_);
        layout_.extras.resize(extra_count_);
        tbb::parallel_for_each(slots_to_write_, [&](const auto& entry) {
            const CopyGroup& group = *entry.first;
            const Mesh posed = group.pose ? deform(*group.mesh, *group.pose) : Mesh();
            tbb::parallel_for_each(entry.second, [&](const MeshSlot& slot) {
                write_mesh(group.pose ? posed : *group.mesh, slot, layout_);
            });
        });
    }

    const DrawableList& drawables_;
    std::vector<CopyGroup> groups_;
    SceneLayout layout_;
    std::vector<MergedCopy> merged_;
    std::map<ShapeKey, uint32_t> instanced_slot_indices_;
    std::map<const CopyGroup*, std::vector<MeshSlot>> slots_to_write_;
    std::map<const Material*, uint32_t> material_indices_;
    size_t vertex_count_ = 0;
    size_t triangle_count_ = 0;
    size_t extra_count_ = 0;
};

}  // namespace

SceneLayout lay_out(const DrawableList& drawables, const glm::dvec3& origin, size_t copy_budget) {
    return lay_out_after({drawables, std::vector<bool>(drawables.size())}, origin, {}, copy_budget);
}

SceneLayout lay_out_after(const FlatScene& scene, const glm::dvec3& origin, SceneLayout earlier, size_t copy_budget) {
    return LayoutBuilder(scene, origin, copy_budget).build(std::move(earlier));
}

glm::dvec3 choose_origin(const Bounds& bounds, const glm::dvec3& viewpoint) {
    if (bounds.empty()) return glm::dvec3(0);
    constexpr double kWidestStep = 256;
    const double step = std::min(std::exp2(std::ceil(std::log2(4 * glm::length(bounds.size())))), kWidestStep);
    return step > 0 ? glm::round(glm::clamp(viewpoint, bounds.min, bounds.max) / step) * step : bounds.min;
}

}  // namespace dewdrop::trace
