// What the kernels that make a world ready for rays are given.
#ifndef DEWDROP_GPU_SCENE_RAY_KERNELS_H
#define DEWDROP_GPU_SCENE_RAY_KERNELS_H

#include "accel/gpu/building.h"
#include "gpu_scene/geometry.h"

SHARED_BEGIN(dewdrop::gpu_scene)
#ifdef __cplusplus
using accel::RayInstance, accel::TlasItems;
#endif

const uint kRayGroupSize = 128U;

// See Influence.
struct GpuInfluence {
    uint joint;
    float weight;
};

CONST_ARRAY(Influences, GpuInfluence, 8);
ARRAY(WritableVec3s, vec3, 4);

// Which poses a posed batch's trees are in.
struct PoseSlots {
    PoseStates states;  // A pose for each character. If there is no address,
    Clips clips;        // then `steps` evenly spaced poses for each clip; or with no clips, the first frame alone,
    uint steps;
    uint count;  // which is there once for each copy if a vertex function moves each in its own way.
};

struct PosingParameters {
    GpuMesh mesh;  // Without meshlets, and with the positions of its own vertices.
    PoseFrames frames;
    PoseSlots slots;
    Influences influences;
    WritableVec3s positions;
    Uints normals;
    Uints tangents;
    uint influences_per_vertex;

    // For a vertex function.
    uint shader;
    BindingAddress binding;
    Moments moment;
    Instances instances;
    Vec4s extras;
};

// Where a batch's instances come from.
struct InstanceSource {
    Instances instances;
    ConstUints object_ids;  // See Draw.
    Characters characters;  // These two are only for a crowd.
    PoseStates states;
    PoseSlots slots;
    ConstUvec4s trees;  // Pose after pose. None if all copies are merged.
    uint tree_rows;
    uint first_instance;
    uint object_id;
    uint tag;
};

// Instances of one batch that are either all merged or all in the TLAS.
struct InstanceSpan {
    uint first_instance;
    uint first_item;  // kNoIndex if they are merged.
    uint batch;
};

CONST_ARRAY(InstanceSources, InstanceSource, 8);
CONST_ARRAY(InstanceSpans, InstanceSpan, 4);
ARRAY(WritableRayInstances, RayInstance, 16);

struct RayPlacingParameters {
    InstanceSources sources;
    InstanceSpans spans;
    WritableRayInstances instances;
    TlasItems items;
    vec3 origin_high;
    uint span_count;
    vec3 origin_low;
    uint instance_count;
};

struct RetagParameters {
    Uvec4s triangles;
    ConstUints instances;  // Tagged, by member; kNoIndex for one that has left.
    uint triangle_count;
};

SHARED_END

#endif
