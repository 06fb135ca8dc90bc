#include "io/import/mesh_builder.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "io/import/row_numbers.hpp"
#include "io/local_origin.hpp"
#include "scene/unit_vector.hpp"

namespace dewdrop {
namespace {

/// Makes normals that the faces around a position share, and adds them to the pool.
class NormalSharer {
public:
    explicit NormalSharer(VertexPools& pools)
        : pools_(pools), first_normal_(pools.normals.size()), latest_(pools.positions.size(), FaceCorner::kNone) {}

    /// Gives a normal to each corner of a triangle that has none.
    void add(std::span<FaceCorner, 3> triangle, uint32_t group) {
        const auto at = [&](size_t i) { return pools_.positions[triangle[i].position]; };
        const glm::vec3 area = glm::cross(at(1) - at(0), at(2) - at(0)), face = unit_or(area, {0, 1, 0});
        for (FaceCorner& corner : triangle) {
            if (corner.normal != FaceCorner::kNone) continue;
            const uint32_t share = share_for(latest_[corner.position], face, group);
            shares_[share].area += glm::length(area);
            pools_.normals[corner.normal = first_normal_ + share] += area;
        }
    }

    /// Whether it is shared by faces that are back to back, and so points nowhere.
    bool has_cancelled(uint32_t normal) const {
        constexpr float kRounding = 1e-4f;
        return normal >= first_normal_ &&
               glm::length(pools_.normals[normal]) < kRounding * shares_[normal - first_normal_].area;
    }

private:
    /// An entry in the list of one position's normals.
    struct Share {
        glm::vec3 first_face;
        uint32_t group;
        uint32_t previous;
        float area = 0;
    };

    uint32_t share_for(uint32_t& newest, const glm::vec3& face, uint32_t group) {
        constexpr int kMaxSharesSearched = 32;
        constexpr float kCreaseCosine = 0.766f;  // 40 degrees.
        uint32_t index = group == kFlatGroup ? FaceCorner::kNone : newest;
        for (int tried = 0; index != FaceCorner::kNone && tried < kMaxSharesSearched; ++tried) {
            const Share& share = shares_[index];
            if (share.group == group &&
                (group != kSmoothUnlessCreased || glm::dot(face, share.first_face) > kCreaseCosine))
                return index;
            index = share.previous;
        }
        shares_.push_back({face, group, newest});
        pools_.normals.emplace_back(0);
        return newest = shares_.size() - 1;
    }

    VertexPools& pools_;
    size_t first_normal_;
    std::vector<uint32_t> latest_;  ///< For each position.
    std::vector<Share> shares_;
};

template <typename T>
std::vector<T> pooled_attribute(const std::vector<FaceCorner>& vertices, uint32_t FaceCorner::*index,
                                const std::vector<T>& pool, const T& fallback) {
    std::vector<T> values;
    if (std::ranges::all_of(vertices, [&](const FaceCorner& vertex) { return vertex.*index >= pool.size(); }))
        return values;
    values.reserve(vertices.size());
    for (const FaceCorner& vertex : vertices)
        values.push_back(vertex.*index < pool.size() ? pool[vertex.*index] : fallback);
    return values;
}

/// Leaves each distinct corner once, and returns the indices of them all.
std::vector<uint32_t> weld_corners(std::vector<FaceCorner>& corners) {
    RowNumbers rows(corners.size(), [&](size_t i) { return bytes_at(corners[i]); });
    for (size_t i = 0; i < rows.firsts.size(); ++i) corners[i] = corners[rows.firsts[i]];
    corners.resize(rows.firsts.size());
    corners.shrink_to_fit();
    return std::move(rows.numbers);
}

Mesh mesh_of_corners(Topology topology, std::vector<FaceCorner> corners, const VertexPools& pools,
                     const glm::dvec3& origin) {
    Mesh mesh{.topology = topology};
    if (topology == Topology::triangles) mesh.indices = weld_corners(corners);
    mesh.positions.reserve(corners.size());
    for (const FaceCorner& corner : corners) mesh.positions.emplace_back(pools.positions[corner.position] - origin);
    mesh.normals = pooled_attribute(corners, &FaceCorner::normal, pools.normals, glm::vec3(0));
    mesh.uvs[0] = pooled_attribute(corners, &FaceCorner::uv, pools.uvs, glm::vec2(0));
    mesh.colors = pooled_attribute(corners, &FaceCorner::color, pools.colors, glm::vec4(1));
    return mesh;
}

}  // namespace

size_t MeshBuilder::start_mesh(Topology topology) {
    drafts_.push_back({topology});
    return drafts_.size() - 1;
}

void MeshBuilder::add(size_t mesh, std::span<const FaceCorner> corners, uint32_t smoothing_group) {
    Draft& draft = drafts_[mesh];
    if (draft.topology == Topology::triangles) {
        triangulate(corners, pools.positions, draft.corners);
        draft.smoothing_groups.resize(draft.corners.size() / 3, smoothing_group);
    } else if (draft.topology == Topology::lines) {
        for (size_t i = 1; i < corners.size(); ++i)
            draft.corners.insert(draft.corners.end(), {corners[i - 1], corners[i]});
    } else {
        draft.corners.insert(draft.corners.end(), corners.begin(), corners.end());
    }
}

size_t MeshBuilder::forget_past(size_t count, uint32_t FaceCorner::*attribute) {
    size_t forgotten = 0;
    for (Draft& draft : drafts_) {
        for (FaceCorner& corner : draft.corners) {
            if (corner.*attribute < count || corner.*attribute == FaceCorner::kNone) continue;
            corner.*attribute = FaceCorner::kNone;
            ++forgotten;
        }
    }
    return forgotten;
}

void MeshBuilder::add_missing_normals() {
    std::vector<Draft*> lacking;
    for (Draft& draft : drafts_) {
        const auto missing = std::ranges::count(draft.corners, FaceCorner::kNone, &FaceCorner::normal);
        const bool is_all_flat =
            missing == std::ssize(draft.corners) &&
            std::ranges::count(draft.smoothing_groups, kFlatGroup) == std::ssize(draft.smoothing_groups);
        if (draft.topology == Topology::triangles && missing > 0 && !is_all_flat) lacking.push_back(&draft);
    }
    if (lacking.empty()) return;
    const auto for_each_triangle = [&](const auto& visit) {
        for (Draft* draft : lacking) {
            for (size_t i = 0; i < draft->smoothing_groups.size(); ++i)
                visit(std::span<FaceCorner, 3>(&draft->corners[3 * i], 3), draft->smoothing_groups[i]);
        }
    };
    NormalSharer sharer(pools);
    for_each_triangle([&](std::span<FaceCorner, 3> triangle, uint32_t group) { sharer.add(triangle, group); });
    for_each_triangle([&](std::span<FaceCorner, 3> triangle, uint32_t group) {
        if (group == kFlatGroup || group == kSmoothUnlessCreased) return;
        bool has_cancelled = false;
        for (FaceCorner& corner : triangle) {
            if (!sharer.has_cancelled(corner.normal)) continue;
            corner.normal = FaceCorner::kNone;
            has_cancelled = true;
        }
        if (has_cancelled) sharer.add(triangle, kSmoothUnlessCreased);
    });
}

std::vector<LocalMesh> MeshBuilder::build() && {
    add_missing_normals();
    std::vector<Bounds> boxes(drafts_.size());
    Bounds whole;
    for (size_t i = 0; i < drafts_.size(); ++i) {
        for (const FaceCorner& corner : drafts_[i].corners) boxes[i].include(pools.positions[corner.position]);
        whole.include(boxes[i]);
    }
    // Meshes that touch share an origin if they can, so that they round alike and leave no crack.
    std::vector<LocalMesh> meshes(drafts_.size());
    tbb::parallel_for(size_t{0}, meshes.size(), [&](size_t i) {
        const glm::dvec3 origin = local_origin(boxes[i], local_origin(whole));
        meshes[i] = {mesh_of_corners(drafts_[i].topology, std::move(drafts_[i].corners), pools, origin), origin};
    });
    return meshes;
}

LocalMesh point_cloud_of(VertexPools pools) {
    Bounds bounds;
    for (const glm::dvec3& position : pools.positions) bounds.include(position);
    LocalMesh cloud{{.normals = std::move(pools.normals),
                     .uvs = {std::move(pools.uvs)},
                     .colors = std::move(pools.colors),
                     .topology = Topology::points},
                    local_origin(bounds)};
    cloud.mesh.positions.reserve(pools.positions.size());
    for (const glm::dvec3& position : pools.positions) cloud.mesh.positions.emplace_back(position - cloud.origin);
    return cloud;
}

void add_local_part(Model& model, uint32_t node, Part part, const glm::dvec3& origin) {
    Node& owner = model.nodes[node];
    const glm::dvec3 offset = origin - (owner.parent ? model.nodes[*owner.parent].transform.position : glm::dvec3(0));
    const bool has_children = node + 1 < model.nodes.size() && model.nodes[node + 1].parent == node;
    if (owner.parts.empty() && !has_children) owner.transform.position = offset;
    if (owner.transform.position == offset) return owner.parts.push_back(std::move(part));
    model.nodes.push_back({owner.name, node, {offset - owner.transform.position}, {std::move(part)}});
}

}  // namespace dewdrop
