// Point lights and the light tree's nodes, in floats.
#ifndef DEWDROP_TRACE_TRANSPORT_LIGHT_SAMPLING_H
#define DEWDROP_TRACE_TRANSPORT_LIGHT_SAMPLING_H

#include "shading/punctual_light.h"
#include "trace/transport/sampling.h"

SHARED_BEGIN(dewdrop::trace)

/// Shadow rays stop short, since a light is often put exactly on a wall or a ceiling.
const float kShortOfLight = 0.9999f;

#include "trace/transport/generic/light_sampling.h"

SHARED_END

#endif
