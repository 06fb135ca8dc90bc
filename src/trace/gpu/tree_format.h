// A compressed eight-wide BVH, after Ylitie, Karras and Laine (2017).
#ifndef DEWDROP_TRACE_GPU_TREE_FORMAT_H
#define DEWDROP_TRACE_GPU_TREE_FORMAT_H

#include "trace/portable.h"

SHARED_BEGIN(dewdrop::trace)

// A node is five uvec4s:
//   0: the corner of its grid, then the grid's steps in x and y as the top halves of floats
//   1: the step in z, its first child node, its first triangle, and its contents
//   2 to 4: for x, y and z, the low sides of the eight children in steps, a byte each, then their high sides
// In the contents, bit 24 + n says that child n is a node, and bits 3n to 3n + 2 that it has those triangles. Child n
// lies toward the corner whose x, y and z are the bits of n.
//
// A node with kInstanceMark for its step in z is an instance. Row 0 is its index and its shape's root, and rows 2 to 4
// are those of the matrix into the shape's space.
const uint kNodeRows = 5U;
const uint kChildNodeShift = 24U;
const uint kLeafTriangles = 3U;
const uint kInstanceMark = 1U;

// A triangle is its three vertices, with its tagged index after the first.
const uint kTriangleRows = 3U;

// Node 0 is the merged shape's root. If there are instances, node 1 is the root of the tree over them.
struct CompressedTreeView {
    Uvec4View nodes;
    Uvec4View triangles;
};

SHARED_END

#endif
