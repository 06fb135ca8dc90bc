#pragma once

#include <optional>
#include <unordered_map>

#include <dewdrop/snapshot.hpp>

#include "gpu/device.hpp"

namespace dewdrop::gpu_scene {

/// One tree over the triangles of the rigid drawables that stay still. Rays go through it faster than through the
/// trees of meshes that overlap, but it is slow to build. So it starts with all that is new, lets go of what moves, and
/// is built again only once it is far from what it could be. It changes no hit; see RayTrees.
class MergedTree {
public:
    struct Candidate {
        std::shared_ptr<const Drawable> drawable;
        uint32_t first_instance = 0;  ///< Tagged.
    };

    explicit MergedTree(gpu::Device& device) : device_(device) {}

    /// Submits any work, and says which of the candidates are in the tree.
    std::vector<bool> update(std::span<const Candidate> candidates, const glm::dvec3& origin);

    gpu::Address tree() const { return rows_.address(); }  ///< 0 if it is empty.
    uint32_t depth() const { return depth_; }

private:
    struct Known {
        std::shared_ptr<const Drawable> drawable;
        size_t updates_seen = 0;
        std::optional<uint32_t> first_member;  ///< In the tree, which has one for each copy.
    };

    /// Returns each candidate's entry in `known_`, which is null for one that is listed a second time.
    std::vector<Known*> track(std::span<const Candidate> candidates);
    static std::vector<Known*> choose_members(std::span<Known* const> entries);
    void build(std::span<Known* const> members);
    void retag(std::vector<uint32_t> instances);

    gpu::Device& device_;
    std::unordered_map<const Drawable*, Known> known_;
    glm::dvec3 origin_{0};
    gpu::Buffer rows_;
    uint32_t node_count_ = 0;
    uint32_t depth_ = 0;
    size_t triangle_count_ = 0;  ///< When it was built.
    size_t member_count_ = 0;
    std::vector<uint32_t> instances_;  ///< Tagged, by member, as the tree has them.
};

}  // namespace dewdrop::gpu_scene
