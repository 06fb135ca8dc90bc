#pragma once

#include <span>
#include <vector>

#include <dewdrop/rays.hpp>

#include "trace/accel/box.hpp"
#include "trace/accel/layout.hpp"
#include "trace/accel/page_array.hpp"

namespace dewdrop::trace {

/// Mailboxes cost more than they save, since a block of triangles is tested as quickly as one.
constexpr Traversal traversal_for(AcceleratorType type) {
    return type == AcceleratorType::bvh ? Traversal::bvh : Traversal::kd_tree;
}

struct AcceleratorOptions {
    Traversal traversal = Traversal::bvh;
    bool allow_avx2 = true;
};

/// One shape's tree, of either kind.
struct ShapeTree {
    PageArray<BvhNode> bvh;
    PageArray<KdTreelet> kd;
    PageArray<float> blocks;
    Box box;
    uint32_t bvh_depth = 0;
};

/// Finds what rays hit, on the CPU, from any number of threads. No ray passes between triangles that share an edge.
class Accelerator {
public:
    /// `geometry` must outlive it.
    explicit Accelerator(const Geometry& geometry, const AcceleratorOptions& options = {});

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
    std::vector<ShapeTree> shapes_;
    std::vector<ShapeView> shape_views_;
    PageArray<BvhNode> top_;
    TreeView view_;
    Kernels kernels_;
};

/// Room for this many words of blocks, and for a vector load at their end.
PageArray<float> allocate_blocks(size_t words);

/// Writes triangles as blocks, of which all but the last are full.
void write_blocks(const Geometry& geometry, std::span<const uint32_t> triangles, float* blocks);

}  // namespace dewdrop::trace
