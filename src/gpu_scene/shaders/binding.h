// What a shader material reads on the device.
#ifndef DEWDROP_GPU_SCENE_BINDING_H
#define DEWDROP_GPU_SCENE_BINDING_H

#include "shading/material.h"

SHARED_BEGIN(dewdrop::gpu_scene)
#ifdef __cplusplus
using namespace dewdrop::gpu;
using shading::GpuMap;
#endif

// The reserved variables that are the same for every object. They are the camera's also in a shadow map.
struct Moment {
    mat4 view;
    mat4 projection;
    vec3 camera_position;
    float time;
};

const uint kMomentNow = 0;
const uint kMomentBefore = 1;

CONST_ARRAY(Moments, Moment, 16);
CONST_ARRAY(Maps, GpuMap, 8);

struct ShaderBinding {
    Moments moments;
    ConstVec4s values;
    Maps maps;
    ConstFloats inputs;  // See interleave_inputs().
    uint stride;
    float max_displacement;
};

CONST_ARRAY(BindingAddress, ShaderBinding, 16);

SHARED_END

#endif
