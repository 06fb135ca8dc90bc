// Camera projection in floats, for kernels and for the tracers' rays. camera_model.hpp has it in doubles.
#ifndef DEWDROP_SHADING_CAMERA_MODEL_H
#define DEWDROP_SHADING_CAMERA_MODEL_H

#include "shading/real.h"

SHARED_BEGIN(dewdrop::shading)

// CameraModel::type.
const uint kPinholeCamera = 0U;
const uint kParallelCamera = 1U;
const uint kFisheyeCamera = 2U;
const uint kPanoramaCamera = 3U;

const Real1 kRealEpsilon = 1.2e-7f;

#include "shading/generic/camera_model.h"

SHARED_END

#endif
