// Gives each site the light of its probe.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/gi/sites.glsl"

void main() {
    uvec2 site;
    uint index;
    if (!find_pixel(parameters.sites.size, site, index)) return;
    const uvec2 sources = parameters.sites.sources.at[index];
    [[unroll]] for (uint channel = 0u; channel < kGatherChannels; ++channel) {
        const uint source = sources[channel % 2u];
        vec4 value = source == kNoSite ? vec4(0) : parameters.sites.channels.at[kGatherChannels * source + channel];
        // The filter is to blur screen-space access just as it does the light.
        if (channel == kDiffuseSlope && value.w > 0)
            value.w =
                kLeastVariance + (IS_SET(parameters.occlusion.access) ? parameters.occlusion.access.at[index] : 1);
        parameters.sites.filtered.at[kGatherChannels * index + channel] = value;
    }
}
