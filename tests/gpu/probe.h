#include "gpu/shared.h"

SHARED_BEGIN(dewdrop::gpu)

struct ProbeParameters {
    ConstUints values;
    Uint64s sum;
    Vec4s texels;
    uint texture;
};

SHARED_END
