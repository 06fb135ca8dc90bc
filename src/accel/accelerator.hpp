#pragma once

#include <span>
#include <vector>

#include <dewdrop/rays.hpp>

#include "accel/moving_parts.hpp"
#include "accel/shape_tree.hpp"

namespace dewdrop::trace {

/// Mailboxes cost more than they save, since a block of triangles is tested as quickly as one.
constexpr Traversal traversal_for(AcceleratorType type) {
    return type == AcceleratorType::bvh ? Traversal::bvh : Traversal::kd_tree;
}

struct AcceleratorOptions {
    Traversal traversal = Traversal::bvh;
    bool allow_avx2 = true;
};

/// Finds what rays hit, on the CPU, from any number of threads. No ray passes between triangles that share an edge.
class Accelerator {
public:
    /// `geometry` must outlive it.
    explicit Accelerator(const Geometry& geometry, const AcceleratorOptions& options = {});

    /// Follows a later state of the geometry, in which the merged shape has the same parts, moved or not, and shapes
    /// have only been added. It keeps each shape's tree (BLAS), and builds that over the instances (TLAS) again. The
    /// hits are those of a new accelerator, to the bit.
    void update(const Geometry& geometry);

    /// Those of the shapes whose trees the last update built from nothing.
    size_t triangles_built() const { return triangles_built_; }

    Intersection closest(const Query& query) const { return kernels_.closest(view_, query); }
    bool any(const Query& query) const { return kernels_.any(view_, query); }

    /// The same as asking one by one, but faster: the BVH streams scattered rays, and the kd-tree takes coherent ones
    /// in packets.
    void closest(std::span<const Query> queries, Bundle bundle, Intersection* hits) const {
        kernels_.closest_of_each(view_, queries, bundle, hits);
    }
    /// Of each hit, only whether its triangle is kNone has a meaning.
    void any(std::span<const Query> queries, Intersection* hits) const {
        kernels_.any_of_each(view_, queries, Bundle::scattered, hits);
    }

    size_t bytes() const;

private:
    /// Returns whether the merged shape's tree is still right.
    bool follow_parts(const Geometry& geometry);
    void build_tlas(const Geometry& geometry);

    Traversal traversal_;
    std::vector<uint64_t> part_versions_;
    MovingParts moving_parts_;
    size_t triangles_built_ = 0;
    std::vector<ShapeTree> shapes_;
    std::vector<ShapeView> shape_views_;
    PageArray<BvhNode> tlas_;
    TreeView view_;
    Kernels kernels_;
};

}  // namespace dewdrop::trace
