// Meshes and their copies on the device.
#ifndef DEWDROP_GPU_SCENE_GEOMETRY_H
#define DEWDROP_GPU_SCENE_GEOMETRY_H

#include "gpu_scene/pose_frames.h"
#include "gpu_scene/shaders/binding.h"
#include "gpu_scene/terrain/terrain.h"

SHARED_BEGIN(dewdrop::gpu_scene)
const uint kMeshletVertices = 81;
const uint kTriangleBits = 7;  // Enough to number the triangles of a meshlet.

const uint kPaletteJoints = 64;
const uint kSlotBits = 8;
const float kWholeWeight = 8388608.0f;

// See Meshlet.
struct GpuMeshlet {
    uint first_vertex;
    uint first_triangle;
    uint counts;  // Vertices in the low half, triangles in the high.
    uint cone;
    vec3 center;
    float error;
    vec3 extent;
    float coarser_error;
    vec4 sphere;
    vec4 coarser_sphere;
};

// See MeshletLevel.
struct GpuLevel {
    uint first_meshlet;
    uint meshlet_count;
    float least_error;
    float greatest_coarser_error;
};

struct Instance {
    mat3 linear;
    vec3 position_high;  // The position in the world is the sum of these two.
    vec3 position_low;
    float scale;  // The greatest along any axis; negative if the copy is mirrored.
};

CONST_ARRAY(Meshlets, GpuMeshlet, 16);
CONST_ARRAY(Levels, GpuLevel, 16);
CONST_ARRAY(Instances, Instance, 16);

// See MeshletMesh. An attribute that the mesh lacks has no address.
struct GpuMesh {
    vec3 center;
    uint level_count;
    vec3 extent;
    float detail_radius;  // Around `center`, of a sphere that holds every meshlet's spheres.
    Levels levels;
    Meshlets meshlets;
    ConstVec3s positions;  // Per meshlet vertex; for points and lines, which have no meshlets, per vertex.
    ConstUints triangles;
    ConstUvec3s corners;

    ConstUints normals;   // Octahedral.
    ConstUints tangents;  // Octahedral, with the lowest bit set where the bitangent is flipped.
    ConstVec2s first_uvs;
    ConstVec2s second_uvs;
    ConstUvec2s colors;  // Half floats.
    ConstFloats access;
    uint meshlet_bits;  // Enough to number the meshlets.
    uint influence_quads;

    ConstUvec4s influences;      // Per meshlet vertex: weights above slots of the meshlet's palette.
    ConstUvec2s palette_ranges;  // Per meshlet, the start and the length of its palette.
    ConstUints palettes;
    ConstUints sources;          // Per meshlet vertex, the mesh vertex that gives its position.
    ConstVec3s morph_positions;  // Target by target.
    ConstVec3s morph_normals;
    ConstVec3s morph_tangents;
    uint source_count;
    uint padding;
};

// See Character.
struct GpuCharacter {
    vec3 position;
    float scale;
    vec4 rotation;
    vec3 tint;
    float travel;
    uint clip;
    float phase;
    float speed;
    uint padding;
};

// See CrossFade.
struct GpuCrossFade {
    uint clip;
    float phase;
    float speed;
    float share;
};

struct GpuClip {
    uint first_frame;
    uint frame_count;
    float duration;
};

CONST_ARRAY(Characters, GpuCharacter, 16);
CONST_ARRAY(CrossFades, GpuCrossFade, 16);
CONST_ARRAY(Clips, GpuClip, 4);

const int kTickBits = 24;  // A second has 2 to the power of this many ticks.

struct CrowdTime {
    uint64_t ticks;
    float seconds;
    uint padding;
};

struct GpuCrowd {
    Characters characters;
    Clips clips;
    GpuHeights ground;
    CrowdTime now;
    CrowdTime before;  // Of the snapshot that motion is measured from.
    vec3 origin_high;
    vec3 origin_low;
    vec2 area;
};

CONST_ARRAY(CrowdAddress, GpuCrowd, 16);
ARRAY(WritableInstances, Instance, 16);
ARRAY(WritablePoseStates, PoseState, 8);

const uint kPlacingGroupSize = 128;

struct PlacingParameters {
    GpuCrowd crowd;
    WritableInstances instances;
    WritablePoseStates states;
    CrossFades fades;  // With these, a fading character's pose is written after the clips' frames.
    Vec4s rows;
    uint clip_frames;
    uint frame_rows;
    uint count;
};

// Draw::flags, beside the material's.
const uint kDrawSeeThrough = 1u << 24;  // Blended or transmissive.
const uint kDrawTransmissive = 1u << 25;
const uint kDrawPosed = 1u << 26;
const uint kDrawEmissive = 1u << 27;
const uint kDrawTerrain = 1u << 28;  // Of the mesh, only `meshlet_bits` is set.
const uint kDrawDisplaced = 1u << 29;
const uint kDrawDiscards = 1u << 30;
const uint kDrawShadowCatcher = 1u << 31;
const uint kDrawCutOut = kMaterialMasked | kDrawDiscards;
const uint kDrawMayHaveHoles = kDrawCutOut | kDrawSeeThrough;

// What a scene has. Kernels are compiled without what it lacks.
const uint kFeatureTextures = 1;
const uint kFeaturePoses = 2;
const uint kFeatureTerrain = 4;
const uint kFeatureFinishes = 8;

// See Batch.
struct Draw {
    GpuMesh mesh;  // If it is posed, the box is around its poses.
    Instances instances;
    MaterialAddress material;
    // Every triangle of every copy has an id that does not depend on what is visible: this, plus the numbers of its
    // copy, meshlet and triangle side by side.
    uint64_t first_id;
    uint first_instance;  // Counting through all the draws.
    uint flags;

    PoseFrames poses;
    PoseStates pose_states;  // Per copy. Without them, all copies take the first frame.
    CrowdAddress crowd;
    TerrainAddress terrain;

    PoseFrames previous_poses;  // As they were in the snapshot that motion is measured from.
    ConstUints object_ids;      // Per copy. Without them, all copies have `object_id`.
    uint object_id;

    uint shader;  // Counts from 1 among the scene's; 0 is none.
    BindingAddress binding;
    float margin;       // How far along any axis of the mesh a vertex may be displaced.
    float layer_error;  // The error, in the mesh's units, past which a close layer would show through; or 0.
    uint is_covered;    // Another part hides most of it, but that one's coarse levels would not.
    uint padding;
};

CONST_ARRAY(Draws, Draw, 16);

// A word of the visibility buffer holds a depth above a triangle's id, so an atomic maximum keeps the nearest triangle
// and settles ties the same way every time. 0 is the background. Ids have at least this many bits, which leaves a depth
// its whole mantissa and 32 octaves; larger scenes take more from the mantissa.
const uint kLeastIdBits = 36;

struct Geometry {
    Draws draws;  // Opaque ones first.
    // Added to the address of a draw's instances, gives where they were before. It is not for crowds.
    uint64_t to_previous_instances;
    uint draw_count;
    uint depth_mask;  // The bits of a visibility word's high half that hold the depth.
};

SHARED_END

#endif
