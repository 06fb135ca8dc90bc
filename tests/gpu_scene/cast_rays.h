#ifndef DEWDROP_TESTS_CAST_RAYS_H
#define DEWDROP_TESTS_CAST_RAYS_H

#include "gpu_scene/rays/rays.h"

SHARED_BEGIN(dewdrop::gpu_scene)

const uint kCastGroupSize = 64U;

struct CastRay {
    vec3 origin;
    vec3 direction;
};

struct CastResult {
    float distance;  // Below 0 for a miss.
    uint triangle;
    uint object_id;
    uint is_blocked;
    vec3 position;
    vec3 normal;
    uint is_same_when_shared;
};

CONST_ARRAY(CastRays, CastRay, 4);
ARRAY(CastResults, CastResult, 4);

struct CastParameters {
    RayWorld world;
    CastRays rays;
    CastResults results;
};

SHARED_END

#endif
