// The buffers of global illumination.
#ifndef DEWDROP_RENDER_GI_GATHERED_LIGHT_H
#define DEWDROP_RENDER_GI_GATHERED_LIGHT_H

#include "trace/gpu/gather.h"

SHARED_BEGIN(dewdrop::render)
#ifdef __cplusplus
using gpu::Uints, gpu::Vec4s, trace::CellTable, trace::RequestQueue;
#endif

const float kMostFilterLevels = 6;
const uint kNoSite = 0xffffffffU;

// One pixel of every 2x2, the same as OcclusionMap has.
struct GatherSite {
    float distance;  // Metres along the view axis; 0 where there is no surface.
    uint face_normal;
    uint normal;
    uint finish;  // Roughness and metalness, in 16 bits each.
};

ARRAY(GatherSites, GatherSite, 16);
ARRAY(Uvec2s, uvec2, 8);

// The sites in one cell of the world share a probe, whose rays depend on the cell alone. So its noise stays on the
// surface as the camera moves.
struct SiteMap {
    GatherSites sites;
    Uvec2s sources;  // For each site, the one that gathers its diffuse light and its specular light, or kNoSite.
    Vec4s channels;  // Site by site; see gather.h. The last number is above 0 if the site has that one.
    Vec4s filtered;  // What a pass over them writes.
    Uints refracts;  // By pixel, whether it shows clear solid glass. Only the nearest see-through layer has this.
    CellTable probes;
    RequestQueue queue;
    uvec2 size;
    uvec2 corner;
    vec2 shift;      // Pixels from where this sample sees a point to where the one that gathered did.
    uint first_row;  // These two are of the band whose requests are being made.
    uint row_count;
    uint round;
    uint rounds;            // Of rays from sites. With none, only pixels have rays.
    uint probe_rays;        // A power of 2,
    uint rays_per_site;     // or fewer if the probe has few sites.
    float probe_pixels;     // The least width of a probe's cell.
    float sharp_roughness;  // A smoother metal has a ray for each pixel; 0 if the scene has none, nor solid glass.
    uint level;
    float levels_saved;    // By a small picture, and by the frame's other gathers, which average noise away too.
    uint is_for_finishes;  // See gathered_surface.glsl.
    uint padding;
};

// Light in the air is gathered on a grid across the view, at distances that double.
const uint kAirColumns = 12;
const uint kAirRows = 8;
const uint kAirSlices = 16;
const uint kAirProbes = kAirColumns * kAirRows * kAirSlices;

// What the rest of the frame reads. Those that were not gathered have no address.
struct GatheredLight {
    Uvec2s on_opaque;    // By pixel, the radiance that a white surface has through each lobe, in LogLUV.
    Uvec2s on_layer;     // The same for the nearest see-through layer.
    Uvec2s on_finish;    // And for the finishes of the opaque surfaces.
    Vec4s radiances;     // In the air, and then what each pixel's own ray found.
    float farthest_air;  // Metres, or 0.
    uint air_rays;
    float smoothing;  // From 0 to 1, of what pixels' own rays found.
    uint padding;
};

SHARED_END

#endif
