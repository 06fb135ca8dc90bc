// The trees as the CPU's traversal kernels read them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "trace/accel/query.hpp"

namespace dewdrop::trace {

/// A block holds n <= kBlockSize triangles as kBlockRows rows of n words: x, y and z of each vertex, then the tagged
/// index. Blocks are packed without gaps, so a vector load takes in words that are then masked off.
constexpr uint32_t kBlockSize = 8;
constexpr uint32_t kBlockRows = 10;

/// A link is a node's index, or this bit, then a leaf's first item, then three bits for its size less one.
constexpr uint32_t kLeafLink = 1U << 31;
constexpr uint32_t kLeafSizeBits = 3;

struct alignas(32) BvhNode {
    float planes[3][2][8];  ///< Axis, then low or high, then child. An unused child's box is inside out.
    uint32_t links[8];
};

struct KdNode {
    static constexpr uint32_t kLeaf = 3;

    union {
        float plane;
        uint32_t triangle_count;
    };
    /// Two bits for the axis or kLeaf. Above them, the first of two children or a leaf's first item.
    uint32_t link;
};
static_assert(sizeof(KdNode) == 8);

constexpr uint32_t kMaxKdDepth = 60;

struct ShapeView {
    const BvhNode* bvh = nullptr;  ///< Either this or `kd` is set.
    const KdNode* kd = nullptr;
    const float* blocks = nullptr;
    glm::vec3 low{0};
    glm::vec3 high{0};
    float kd_margin = 0;  ///< The rounding margin of the shape's largest coordinate.
};

struct TreeView {
    const ShapeView* shapes = nullptr;
    const Instance* instances = nullptr;
    const BvhNode* top = nullptr;  ///< Over the instances, if there are any. Its leaves' items are their indices.
};

/// One way of traversing, compiled for one instruction set.
struct Kernels {
    Intersection (*closest)(const TreeView&, const Query&);
    bool (*any)(const TreeView&, const Query&);
    void (*closest_packet)(const TreeView&, const Query*, Intersection*);
};

enum class Traversal : uint8_t { bvh, kd_tree, kd_tree_with_mailboxes };

Kernels sse2_kernels(Traversal traversal);
Kernels avx2_kernels(Traversal traversal);

}  // namespace dewdrop::trace
