// What differs from world to world, and how the caller's arrays get there.
#ifndef DEWDROP_BATCH_FIELDS_H
#define DEWDROP_BATCH_FIELDS_H

#include "gpu/shared.h"

SHARED_BEGIN(dewdrop::batch)
#ifdef __cplusplus
using namespace dewdrop::gpu;
#endif

const uint kItemGroupSize = 64u;

// Items of a few floats each, world after world.
struct Field {
    ConstFloats values;
    uint world_stride;  // 0 while all worlds share one row.
    uint padding;
};

// The places of the fields.
const uint kPositions = 0u;
const uint kRotations = 1u;
const uint kScales = 2u;
const uint kVisible = 3u;
const uint kCameraPoses = 4u;
const uint kIntrinsics = 5u;
const uint kLightPositions = 6u;
const uint kLightDirections = 7u;
const uint kLightColors = 8u;
const uint kEnvironments = 9u;
const uint kEnvironmentColors = 10u;
const uint kColors = 11u;
const uint kTextures = 12u;
const uint kLidarDirections = 13u;
const uint kLidarPoses = 14u;
const uint kFieldCount = 15u;

// A pose is three axes, a position, and the body that it is relative to, or -1.
const uint kPoseFloats = 13u;

// What an item of an array is, which decides how it is checked and what is kept of it.
const uint kAnyNumbers = 0u;
const uint kPoint = 1u;
const uint kDirection = 2u;
const uint kColor = 3u;
const uint kIndex = 4u;
const uint kQuaternion = 5u;
const uint kRotationMatrix = 6u;
const uint kPoseMatrix = 7u;
const uint kCalibration = 8u;

// The values of ScalarType.
const uint kUint8 = 0u;
const uint kInt32 = 1u;
const uint kInt64 = 2u;
const uint kFloat32 = 3u;

// Past this, squares of lengths would overflow.
const float kLargestNumber = 1e15f;

// A fault is the place of a field above twice the number of an item, plus 1 if its numbers are in range.
const uint64_t kNoFault = ~uint64_t(0);

struct CopyParameters {
    ConstUints source;
    Floats target;
    ConstUints worlds;  // With no address, each row is for the world of its number.
    Uint64s fault;      // The least.
    vec3 origin;
    uint field;
    uint type;
    uint meaning;
    uint given_numbers;  // For each item,
    uint kept_floats;
    uint items;  // of which a row has this many.
    uint rows;
    uint is_broadcast;
    uint choices;  // For an index.
};

SHARED_END

#endif
