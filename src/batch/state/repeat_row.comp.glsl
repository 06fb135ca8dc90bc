// Gives each world a copy of the row that they have shared until now.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "batch/state/fields.h"

layout(local_size_x = kItemGroupSize) in;
PARAMETERS(CopyParameters);

void main() {
    const uint index = LINEAR_GROUP * kItemGroupSize + gl_LocalInvocationIndex;
    const uint row_floats = parameters.items * parameters.kept_floats;
    if (index < parameters.rows * row_floats)
        parameters.target.at[index] = uintBitsToFloat(parameters.source.at[index % row_floats]);
}
