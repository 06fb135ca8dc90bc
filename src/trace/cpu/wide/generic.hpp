// The generic code of shading and transport, for eight lanes.
#pragma once

#include "trace/cpu/wide/albedo.hpp"
#include "trace/transport/bsdf.h"
#include "trace/transport/light_sampling.h"

namespace dewdrop::trace::wide {

using Real1 = Floats;
using Real2 = Vec2s;
using Real3 = Vec3s;
using Real3x3 = Mat3s;
using Uint1 = Words;
using Bool1 = Mask;

#include "shading/generic/brdf.h"
#include "shading/generic/directions.h"
#include "shading/generic/punctual_light.h"
#include "trace/transport/generic/random.h"
// These build on those above.
#include "shading/generic/brdf_sampling.h"
#include "shading/generic/sheen.h"
#include "shading/generic/thin_film.h"
#include "trace/transport/generic/light_sampling.h"
// And these on those.
#include "shading/generic/finish.h"
#include "shading/generic/finish_sampling.h"

}  // namespace dewdrop::trace::wide
