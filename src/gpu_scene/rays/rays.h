// A world as rays see it.
#ifndef DEWDROP_GPU_SCENE_RAYS_H
#define DEWDROP_GPU_SCENE_RAYS_H

#include "accel/gpu/tree_format.h"
#include "gpu_scene/pose_frames.h"
#include "gpu_scene/shaders/binding.h"

SHARED_BEGIN(dewdrop::gpu_scene)
#ifdef __cplusplus
using namespace dewdrop::gpu;
using accel::RayTrees;
#endif

// What the shader material of a batch reads at a hit.
struct RayShading {
    BindingAddress binding;
    Moments moment;     // In place of the binding's, which are the rasteriser's.
    ConstVec4s extras;  // What the vertex function passed on, pose after pose.
    PoseStates pose_states;
    PoseFrames poses;
    vec3 origin_high;  // The sum of these two is where the rays' origin is in the world.
    vec3 origin_low;
};

CONST_ARRAY(RayShadingAddress, RayShading, 8);

// What a hit on any copy in a Batch is shaded from. An attribute that the mesh lacks has no address; see GpuMesh.
struct RayBatch {
    ConstUvec3s corners;
    ConstVec3s positions;  // These three are pose after pose.
    ConstUints normals;
    ConstUints tangents;
    ConstVec2s first_uvs;
    ConstVec2s second_uvs;
    ConstUvec2s colors;
    ConstVec4s characters;  // GpuCharacters, for their tints.
    uint64_t material;      // A MaterialAddress.
    uint first_instance;
    uint vertex_count;
    uint triangle_count;
    uint shader;  // Counts from 1 among the scene's; 0 is none.
    RayShadingAddress shading;
};

const uint kCharacterRows = 4U;
const uint kTintRow = 2U;

CONST_ARRAY(RayBatches, RayBatch, 16);

struct RayWorld {
    RayTrees trees;
    RayBatches batches;  // By RayInstance::batch.
};

SHARED_END

#endif
