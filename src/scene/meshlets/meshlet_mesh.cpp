#include "scene/meshlets/meshlet_mesh.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include <glm/geometric.hpp>
#include <meshoptimizer.h>
#include <tbb/parallel_for.h>
#include <tbb/task_group.h>

#include <dewdrop/bounds.hpp>

#include "scene/meshlets/group.hpp"
#include "scene/meshlets/simplify.hpp"
#include "scene/meshlets/split.hpp"
#include "scene/meshlets/swell.hpp"
#include "scene/ready_made.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {
namespace meshlets {
namespace {

/// With this few triangles left, another level would save nothing.
constexpr size_t kFewestTriangles = 12;
/// Rounds stop once they keep more than this share of the triangles.
constexpr double kStalled = 0.95;

/// From this few triangles on, all of the mesh is simplified as one group.
constexpr size_t kMostTrianglesAsOne = 1200;
/// A posed mesh takes one level of detail throughout, so groups would only hold its simplification back.
constexpr size_t kMostBendingTrianglesAsOne = 50'000;
/// A level with less of the surface, even once swollen, would make far things fade out.
constexpr double kLeastAreaKept = 0.85;

/// A meshlet while the hierarchy is being built.
struct Patch {
    Triangles triangles;
    LocalMesh local;
    Meshlet meshlet;
};

Patch make_patch(const WeldedMesh& welded, Triangles triangles, const Swollen& swollen) {
    LocalMesh local(welded, triangles);
    for (size_t vertex = 0; vertex < local.points.size() && !swollen.positions.empty(); ++vertex)
        local.positions[vertex] = swollen.positions.at(local.points[vertex]);
    Bounds bounds;
    for (const glm::vec3& position : local.positions) bounds.include(position);
    const meshopt_Bounds cone = meshopt_computeClusterBounds(
        local.indices.data(), local.indices.size(), &local.positions[0].x, local.positions.size(), sizeof(glm::vec3));
    // The library gives a cutoff of 0 to a meshlet with no area, whose triangles a pose may still open.
    const signed char cutoff = cone.radius > 0 ? cone.cone_cutoff_s8 : INT8_MAX;
    Meshlet meshlet{.center = bounds.center(),
                    .cone = std::bit_cast<uint32_t>(
                        std::array{cone.cone_axis_s8[0], cone.cone_axis_s8[1], cone.cone_axis_s8[2], cutoff})};
    meshlet.extent = glm::max(glm::vec3(bounds.max) - meshlet.center, meshlet.center - glm::vec3(bounds.min));
    meshlet.detail.sphere = glm::vec4(meshlet.center, glm::length(meshlet.extent));
    return {std::move(triangles), std::move(local), meshlet};
}

std::vector<Patch> make_patches(const WeldedMesh& welded, Triangles triangles, const Swollen& swollen = {}) {
    std::vector<Triangles> pieces = split_into_patches(welded, std::move(triangles));
    std::vector<Patch> patches(pieces.size(), Patch{.local = LocalMesh(welded, {})});
    tbb::parallel_for(size_t{0}, pieces.size(),
                      [&](size_t index) { patches[index] = make_patch(welded, std::move(pieces[index]), swollen); });
    return patches;
}

/// Widens the levels' ranges of error until both ends rise with the level, so that they can be searched by halves.
void make_errors_rise(std::vector<MeshletLevel>& levels) {
    for (size_t index = 1; index < levels.size(); ++index) {
        float& greatest = levels[index].greatest_coarser_error;
        greatest = std::max(greatest, levels[index - 1].greatest_coarser_error);
        float& least = levels[levels.size() - 1 - index].least_error;
        least = std::min(least, levels[levels.size() - index].least_error);
    }
}

/// Builds the levels: group neighbouring meshlets, simplify each group inside its border, split it again, repeat.
class HierarchyBuilder {
public:
    HierarchyBuilder(const Mesh& mesh, Seams seams)
        : welded_(mesh, seams), full_area_(area_of(welded_, welded_.triangles)) {
        add_level(make_patches(welded_, std::move(welded_.triangles)));
    }

    /// Returns false when there is nothing more to gain.
    bool simplify_once() {
        const size_t triangles_before = coarsest_triangle_count();
        if (triangles_before <= kFewestTriangles) return false;
        const bool is_whole =
            triangles_before <= (can_bend(welded_.mesh) ? kMostBendingTrianglesAsOne : kMostTrianglesAsOne);
        const auto groups = is_whole ? std::vector<Group>{coarsest_} : make_groups();
        const std::vector<bool> locked = points_between(groups);
        std::vector<std::vector<Patch>> replacements(groups.size());
        tbb::parallel_for(size_t{0}, groups.size(),
                          [&](size_t index) { replacements[index] = replace(groups[index], locked, is_whole); });

        coarsest_.clear();
        std::vector<Patch> level;
        for (size_t index = 0; index < groups.size(); ++index) {
            if (replacements[index].empty())
                coarsest_.insert(coarsest_.end(), groups[index].begin(), groups[index].end());
            std::ranges::move(replacements[index], std::back_inserter(level));
        }
        add_level(std::move(level));
        return coarsest_triangle_count() < kStalled * triangles_before;
    }

    MeshletMesh finish() const {
        MeshletMesh result{.levels = levels_};
        for (const Patch& patch : patches_) {
            Meshlet& meshlet = result.meshlets.emplace_back(patch.meshlet);
            meshlet.first_vertex = result.vertices.size();
            meshlet.vertex_count = patch.local.points.size();
            meshlet.first_triangle = result.triangles.size();
            meshlet.triangle_count = patch.triangles.size();
            meshlet.first_joint = result.palettes.size();
            if (!welded_.mesh.influences.empty())
                std::ranges::copy(joints_of(welded_, patch.triangles), std::back_inserter(result.palettes));
            meshlet.joint_count = result.palettes.size() - meshlet.first_joint;
            result.vertices.insert(result.vertices.end(), patch.local.points.begin(), patch.local.points.end());
            result.positions.insert(result.positions.end(), patch.local.positions.begin(), patch.local.positions.end());
            for (size_t index = 0; index < patch.triangles.size(); ++index) {
                const uint32_t* vertices = &patch.local.indices[3 * index];
                result.triangles.push_back(vertices[0] | vertices[1] << 8 | vertices[2] << 16);
                result.corners.push_back(patch.triangles[index].corners);
            }
        }
        for (MeshletLevel& level : result.levels) {
            for (const Meshlet& meshlet :
                 std::span(result.meshlets).subspan(level.first_meshlet, level.meshlet_count)) {
                level.least_error = std::min(level.least_error, meshlet.detail.error);
                level.greatest_coarser_error = std::max(level.greatest_coarser_error, meshlet.coarser.error);
            }
        }
        make_errors_rise(result.levels);
        return result;
    }

private:
    using Group = std::vector<uint32_t>;

    void add_level(std::vector<Patch> patches) {
        if (patches.empty()) return;
        levels_.push_back({uint32_t(patches_.size()), uint32_t(patches.size()), std::numeric_limits<float>::max(), 0});
        for (Patch& patch : patches) {
            coarsest_.push_back(patches_.size());
            patches_.push_back(std::move(patch));
        }
    }

    size_t coarsest_triangle_count() const {
        size_t count = 0;
        for (const uint32_t patch : coarsest_) count += patches_[patch].triangles.size();
        return count;
    }

    std::vector<Group> make_groups() const {
        std::vector<GroupMember> members;
        members.reserve(coarsest_.size());
        for (const uint32_t patch : coarsest_)
            members.push_back({patches_[patch].local.points, patches_[patch].meshlet.center});
        std::vector<Group> groups = group_neighbors(members, welded_.mesh.positions.size());
        for (Group& group : groups) {
            for (uint32_t& member : group) member = coarsest_[member];
        }
        return groups;
    }

    std::vector<bool> points_between(const std::vector<Group>& groups) const {
        std::vector<const Group*> user(welded_.mesh.positions.size(), nullptr);
        std::vector<bool> shared(user.size());
        for (const Group& group : groups) {
            for (const uint32_t patch : group) {
                for (const uint32_t point : patches_[patch].local.points) {
                    if (user[point] && user[point] != &group) shared[point] = true;
                    user[point] = &group;
                }
            }
        }
        return shared;
    }

    /// A bound that encloses those of the group's members, so that it never looks finer than they do.
    DetailBound enclose(const Group& group, float added_error) const {
        Bounds box;
        DetailBound bound;
        for (const uint32_t patch : group) {
            const DetailBound& member = patches_[patch].meshlet.detail;
            box.include({glm::vec3(member.sphere) - member.sphere.w, glm::vec3(member.sphere) + member.sphere.w});
            bound.error = std::max(bound.error, member.error);
        }
        bound.sphere = glm::vec4(box.center(), 0);
        for (const uint32_t patch : group) {
            const glm::vec4& sphere = patches_[patch].meshlet.detail.sphere;
            bound.sphere.w =
                std::max(bound.sphere.w, glm::distance(glm::vec3(bound.sphere), glm::vec3(sphere)) + sphere.w);
        }
        constexpr float rounding_margin = 1.001f;
        bound.sphere.w *= rounding_margin;
        bound.error = std::hypot(bound.error, added_error) * rounding_margin;
        return bound;
    }

    std::vector<Patch> replace(const Group& group, const std::vector<bool>& locked, bool is_whole) {
        Triangles triangles;
        for (const uint32_t patch : group) {
            triangles.insert(triangles.end(), patches_[patch].triangles.begin(), patches_[patch].triangles.end());
        }
        std::optional<Simplified> simplified = simplify(welded_, triangles, locked);
        if (!simplified) return {};

        const DetailBound bound = enclose(group, simplified->error);
        // A level that is only ever drawn whole has no neighbours to meet, so its points are free to move.
        const Swollen swollen =
            is_whole ? swell(welded_, simplified->triangles, full_area_, bound.error / 2) : Swollen();
        if (is_whole && swollen.area < kLeastAreaKept * full_area_) return {};
        std::vector<Patch> replacement = make_patches(welded_, std::move(simplified->triangles), swollen);
        for (Patch& patch : replacement) patch.meshlet.detail = bound;
        for (const uint32_t patch : group) patches_[patch].meshlet.coarser = bound;
        return replacement;
    }

    WeldedMesh welded_;
    double full_area_;
    std::vector<Patch> patches_;
    std::vector<MeshletLevel> levels_;
    std::vector<uint32_t> coarsest_;  ///< The patches that nothing replaces yet. Together they cover the mesh once.
};

}  // namespace
}  // namespace meshlets

MeshletMesh build_meshlets(const Mesh& mesh, bool with_detail_levels, Seams seams) {
    if (mesh.topology != Topology::triangles) return {};
    // Otherwise a failure elsewhere in the caller's parallel loop would cancel the loops here, and leave holes in their
    // results.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    MeshletMesh result;
    tbb::task_group(context).run_and_wait([&] {
        meshlets::HierarchyBuilder builder(mesh, seams);
        for (bool more = with_detail_levels; more;) more = builder.simplify_once();
        result = builder.finish();
    });
    return result;
}

std::shared_ptr<const MeshletMesh> meshlets_of(const std::shared_ptr<const Mesh>& mesh, Seams seams) {
    if (auto ready = ready_made<MeshletMesh>(mesh); ready && seams == Seams::welded) return ready;
    validate(*mesh);
    return std::make_shared<const MeshletMesh>(build_meshlets(*mesh, true, seams));
}

}  // namespace dewdrop
