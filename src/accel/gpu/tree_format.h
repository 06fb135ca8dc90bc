// Compressed eight-wide BVHs, after Ylitie, Karras and Laine (2017), and the two levels that rays go through.
#ifndef DEWDROP_ACCEL_TREE_FORMAT_H
#define DEWDROP_ACCEL_TREE_FORMAT_H

#include "gpu/shared.h"

SHARED_BEGIN(dewdrop::accel)
#ifdef __cplusplus
using namespace dewdrop::gpu;
#endif

// A tree is an array of rows, each a uvec4: first its nodes, from the root on, and then its triangles.
//
// A node is five rows:
//   0: the corner of its grid, then the grid's steps in x and y as the top halves of floats
//   1: the step in z, the row of its first child node, that of its first triangle, and its contents
//   2 to 4: for x, y and z, the low sides of the eight children in steps, a byte each, then their high sides
// In the contents, bit 24 + n says that child n is a node, and bits 3n to 3n + 2 that it has those triangles. Child n
// lies toward the corner whose x, y and z are the bits of n.
//
// In a TLAS, a node with kInstanceMark for its step in z is an instance:
//   0: its tagged index, the two halves of its BLAS's address, and how far rounding may move it in the world
//   1: the mark, and how far rounding may move a ray in the mesh's space
//   2 to 4: the rows of the linear map into the mesh's space, each followed by the instance's position on that axis
const uint kNodeRows = 5U;
const uint kNodeChildren = 8U;
const uint kChildNodeShift = 24U;
const uint kLeafTriangles = 3U;
const uint kInstanceMark = 1U;
const float kGridSteps = 254.9f;  // Across a node. What is left of 255 allows for rounding.

// A triangle is its three vertices. After the first comes its index in its mesh. In a merged tree, its instance's
// tagged index comes after the second, and the member of the tree that it belongs to after the third.
const uint kTriangleRows = 3U;

const uint kNoIndex = 0xffffffffU;
// Tags the index of an instance that some rays pass through.
const uint kCutOutTag = 0x80000000U;

struct RayInstance {
    vec4 to_world[3];  // The rows of an affine map.
    // Rays do not read these.
    uint batch;
    uint pose;
    uint object_id;
    uint is_mirrored;
};

CONST_ARRAY(RayInstances, RayInstance, 16);

// What trace_ray() goes through. Positions are relative to an origin that whoever built it chose.
//
// Still meshes may be merged into one tree in the world's space, which is quicker to walk. That never changes a hit: a
// triangle is tested in the world's space, with the same bits, wherever it is found.
struct RayTrees {
    ConstUvec4s merged;  // Either may have no address.
    ConstUvec4s tlas;
    RayInstances instances;
};

struct RayHit {
    float distance;  // In lengths of the ray's direction.
    float u;         // The weights of the triangle's second and third vertices.
    float v;
    uint triangle;  // In its mesh; kNoIndex for a miss.
    uint instance;
};

SHARED_END

#endif
