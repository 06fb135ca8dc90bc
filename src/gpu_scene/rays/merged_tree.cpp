#include "gpu_scene/rays/merged_tree.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include <tbb/parallel_for.h>

#include "accel/gpu/compressed_tree.hpp"
#include "gpu_scene/rays/kernels.h"
#include "gpu_scene/split_double.hpp"
#include "retag_triangles.comp.hpp"

namespace dewdrop::gpu_scene {
namespace {

/// A drawable that took another's place counts as still once it has been seen in enough updates to repay a new tree:
/// one for each so many triangles, which take about 2 ms to build, within these limits.
constexpr size_t kTrianglesPerUpdate = 2048;
constexpr size_t kFewestUpdates = 4, kMostUpdates = 256;
/// How many triangles may be added as further copies of meshes.
constexpr size_t kCopyBudget = size_t{1} << 19;
/// Their tree must fit in one buffer on any device.
constexpr size_t kMostMergedTriangles = size_t{1} << 24;

size_t triangles_of(const Drawable& drawable) {
    return drawable.transforms.size() * drawable.mesh->triangle_count();
}

/// With the same bits as place_instances.comp.glsl and point_in_world() give.
void place_vertices(const Mesh& mesh, const glm::dmat4x3& transform, const glm::dvec3& origin, vec3* placed) {
    const auto [high, low] = split_double(transform[3]);
    const auto [origin_high, origin_low] = split_double(origin);
    const vec3 x = transform[0], y = transform[1], z = transform[2];
    const vec3 position = (high - origin_high) + (low - origin_low);
    for (const vec3& point : mesh.positions) *placed++ = (x * point.x + y * point.y) + (z * point.z + position);
}

}  // namespace

std::vector<bool> MergedTree::update(std::span<const Candidate> candidates, const glm::dvec3& origin) {
    const std::vector<Known*> entries = track(candidates);
    const std::vector<Known*> wanted = choose_members(entries);
    size_t kept = 0, missing = 0;
    for (const auto& [address, known] : known_) kept += known.first_member ? triangles_of(*address) : 0;
    for (const Known* known : wanted) missing += known->first_member ? 0 : triangles_of(*known->drawable);
    if (std::exchange(origin_, origin) != origin || 4 * (missing + triangle_count_ - kept) > kept) build(wanted);

    std::vector<bool> is_merged(candidates.size());
    std::vector<uint32_t> instances(member_count_, accel::kNoIndex);
    for (size_t index = 0; index < candidates.size(); ++index) {
        if (!entries[index] || !entries[index]->first_member) continue;
        is_merged[index] = true;
        for (uint32_t copy = 0; copy < candidates[index].drawable->transforms.size(); ++copy)
            instances[*entries[index]->first_member + copy] = candidates[index].first_instance + copy;
    }
    if (instances != instances_) retag(std::move(instances));
    return is_merged;
}

std::vector<MergedTree::Known*> MergedTree::track(std::span<const Candidate> candidates) {
    std::unordered_set<const Mesh*> old_meshes;
    for (const auto& [address, known] : known_) old_meshes.insert(address->mesh.get());
    std::unordered_map<const Drawable*, Known> before = std::exchange(known_, {});
    known_.reserve(candidates.size());
    std::vector<Known*> entries;
    entries.reserve(candidates.size());
    for (const auto& [drawable, first_instance] : candidates) {
        const auto [entry, is_first] = known_.try_emplace(drawable.get());
        entries.push_back(is_first ? &entry->second : nullptr);
        if (!is_first) continue;
        // A new mesh needs a tree built for it either way.
        const auto old = before.find(drawable.get());
        entry->second = old != before.end()
                            ? std::move(old->second)
                            : Known{drawable, old_meshes.contains(drawable->mesh.get()) ? 0 : kMostUpdates};
        entry->second.updates_seen = std::min(entry->second.updates_seen + 1, kMostUpdates);
    }
    return entries;
}

std::vector<MergedTree::Known*> MergedTree::choose_members(std::span<Known* const> entries) {
    struct Group {
        std::vector<Known*> members;
        size_t triangles = 0;
        size_t copied_triangles = 0;
    };
    std::vector<Group> groups;
    std::unordered_map<const Mesh*, size_t> by_mesh;
    size_t triangles = 0;
    for (const Known* known : entries) triangles += known ? triangles_of(*known->drawable) : 0;
    const size_t updates_to_settle = std::clamp(triangles / kTrianglesPerUpdate, kFewestUpdates, kMostUpdates);
    for (Known* known : entries) {
        if (!known || known->updates_seen < updates_to_settle) continue;
        const Drawable& drawable = *known->drawable;
        const auto [place, is_new] = by_mesh.try_emplace(drawable.mesh.get(), groups.size());
        Group& group = is_new ? groups.emplace_back() : groups[place->second];
        group.members.push_back(known);
        group.triangles += triangles_of(drawable);
        group.copied_triangles = group.triangles - drawable.mesh->triangle_count();
    }
    std::ranges::stable_sort(groups, {}, &Group::copied_triangles);
    std::vector<Known*> members;
    size_t copied = 0, total = 0;
    for (const Group& group : groups) {
        if (copied + group.copied_triangles > kCopyBudget || total + group.triangles > kMostMergedTriangles) continue;
        copied += group.copied_triangles;
        total += group.triangles;
        members.insert(members.end(), group.members.begin(), group.members.end());
    }
    return members;
}

void MergedTree::build(std::span<Known* const> members) {
    for (auto& [address, known] : known_) known.first_member.reset();
    rows_ = {};
    instances_.clear();
    depth_ = triangle_count_ = member_count_ = 0;
    if (members.empty()) return;

    struct Copy {
        const Mesh* mesh;
        const glm::dmat4x3* transform;
        uint32_t first_vertex;
    };
    std::vector<Copy> copies;
    std::vector<uint32_t> first_triangles;
    size_t vertices = 0, triangles = 0;
    for (const Known* known : members) {
        const Mesh& mesh = *known->drawable->mesh;
        for (const glm::dmat4x3& transform : known->drawable->transforms) {
            copies.push_back({&mesh, &transform, uint32_t(std::exchange(vertices, vertices + mesh.positions.size()))});
            first_triangles.push_back(std::exchange(triangles, triangles + mesh.triangle_count()));
        }
    }
    trace::Geometry geometry{std::vector<vec3>(vertices), std::vector<trace::Triangle>(triangles)};
    tbb::parallel_for(uint32_t{0}, uint32_t(copies.size()), [&](uint32_t member) {
        const auto& [mesh, transform, first_vertex] = copies[member];
        place_vertices(*mesh, *transform, origin_, &geometry.positions[first_vertex]);
        for (size_t index = 0; index < mesh->triangle_count(); ++index) {
            const uvec3 corners(mesh->indices[3 * index], mesh->indices[3 * index + 1], mesh->indices[3 * index + 2]);
            geometry.triangles[first_triangles[member] + index] = {corners + first_vertex, member};
        }
    });
    const accel::CompressedTree tree = accel::build_compressed_tree(geometry, first_triangles, false);
    rows_ = device_.upload(tree.rows);
    node_count_ = tree.parents.size();
    depth_ = tree.depth;
    triangle_count_ = triangles;
    for (Known* known : members)
        known->first_member = std::exchange(member_count_, member_count_ + known->drawable->transforms.size());
}

void MergedTree::retag(std::vector<uint32_t> instances) {
    const uint64_t node_bytes = sizeof(uvec4) * accel::kNodeRows * node_count_;
    const auto triangles = uint32_t((rows_.size() - node_bytes) / (sizeof(uvec4) * accel::kTriangleRows));
    const gpu::Buffer on_device = device_.upload(instances);
    device_.submit([&](gpu::Commands& commands) {
        commands.dispatch({spirv::retag_triangles_comp},
                          RetagParameters{rows_.address() + node_bytes, on_device.address(), triangles},
                          gpu::in_rows(gpu::groups_for(triangles, kRayGroupSize)));
    });
    instances_ = std::move(instances);
}

}  // namespace dewdrop::gpu_scene
