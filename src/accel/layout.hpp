// The trees as the CPU's traversal kernels read them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "accel/query.hpp"

namespace dewdrop::trace {

/// A block holds n <= kBlockSize triangles as kBlockRows rows of n words: x, y and z of each vertex, then the tagged
/// index. Blocks are packed without gaps, so a vector load takes in words that are then masked off.
constexpr uint32_t kBlockSize = 8;
constexpr uint32_t kBlockRows = 10;

/// A link is a node's index, or this bit, then a leaf's first item, then three bits for its size less one.
constexpr uint32_t kLeafLink = 1U << 31;
constexpr uint32_t kLeafSizeBits = 3;

struct alignas(32) BvhNode {
    float planes[3 * 2 * 8];  ///< By axis, then low or high, then child. An unused child's box is inside out.
    uint32_t links[8];
};

/// Three levels of a kd-tree in one cache line, at eight bytes a node. Node n has the children 2n and 2n + 1, and the
/// top one is 1. Children 8 to 15 are the exits. Where a branch ends early, planes at infinity lead to its leaf.
struct alignas(64) KdTreelet {
    static constexpr uint32_t kExits = 8;
    static constexpr uint32_t kAxisMask = 3;
    static constexpr uint32_t kLeafBit = 4;
    static constexpr uint32_t kTargetShift = 3;

    float planes[kExits];
    /// Word n holds node n's axis, and above that what exit n leads to: nothing if it is 0, or a treelet's index, or
    /// with kLeafBit the place of a word that counts the triangles of the blocks after it.
    uint32_t links[kExits];
};

constexpr uint32_t kMaxKdDepth = 60;

struct ShapeView {
    const BvhNode* bvh = nullptr;  ///< Either this or `kd` is set.
    const KdTreelet* kd = nullptr;
    const float* blocks = nullptr;
    glm::vec3 low{0};
    glm::vec3 high{0};
    uint32_t bvh_depth = 0;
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
    void (*closest_of_each)(const TreeView&, std::span<const Query>, Bundle, Intersection*);
    void (*any_of_each)(const TreeView&, std::span<const Query>, Bundle, Intersection*);
};

enum class Traversal : uint8_t { bvh, kd_tree, kd_tree_with_mailboxes };

inline bool has_avx2() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}

Kernels sse2_kernels(Traversal traversal);
Kernels avx2_kernels(Traversal traversal);

}  // namespace dewdrop::trace
