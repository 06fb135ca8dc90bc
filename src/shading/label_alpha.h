#ifndef DEWDROP_SHADING_LABEL_ALPHA_H
#define DEWDROP_SHADING_LABEL_ALPHA_H

#include "gpu/shared.h"

SHARED_BEGIN(dewdrop::shading)

// In the passes, a blended surface is solid from this alpha up, and is not there below it.
const float kLeastLabelledAlpha = 0.05f;

SHARED_END

#endif
