// What the passes that work pixel by pixel know of the view being drawn.
#ifndef DEWDROP_RENDER_FRAME_H
#define DEWDROP_RENDER_FRAME_H

#include "render/environment/environment.h"
#include "render/lighting/lights.h"
#include "render/particles/particles.h"
#include "render/post/picture.h"
#include "render/raster/raster.h"

SHARED_BEGIN(dewdrop::render)

// 24 bytes a pixel; gbuffer.glsl has the layout.
struct GBuffer {
    Uvec4s surfaces;
    Floats distances;     // Metres along the view axis; 0 for the background.
    Uints global_lights;  // Emitted and ambient light, in LogLUV.
};

// Ambient occlusion is found for one pixel of every 2x2.
struct OcclusionMap {
    Floats distances;  // As in the G-buffer.
    Uints normals;     // Of the triangles.
    Floats noisy;
    Floats access;  // No address if ambient occlusion is off.
    uvec2 size;
    uvec2 corner;  // Which one. Samples take turns.
    float radius;  // Metres, or 0.
    uint padding;
};

struct SeeThroughLayers {
    ConstUints heads;
    Layers nodes;
    Vec2s veils;            // Per pixel, the distance to the nearest layer and the share of light that passes them all.
    PicturePyramid behind;  // The opaque surfaces, lit.
};

// The values of Pass.
const uint kPassDepth = 0;
const uint kPassNormal = 1;
const uint kPassAlbedo = 2;
const uint kPassDiffuse = 3;
const uint kPassSpecular = 4;
const uint kPassAo = 5;
const uint kPassShadow = 6;
const uint kPassId = 7;
const uint kPassMotion = 8;
const uint kPassCount = 9;

// Kernels without shader materials need far fewer registers, so the pixels that have none can be done apart.
const uint kAllPixels = 0;
const uint kPlainPixels = 1;
const uint kOtherPixels = 2;

// The values of DebugView.
const uint kViewWireframe = 1;
const uint kViewClusters = 2;
const uint kViewDetailLevels = 3;
const uint kViewCascades = 4;

struct FrameData {
    View view;
    mat4 to_previous_screen;  // View::to_screen of the frame before, with this sample's jitter.
    Geometry geometry;
    ConstUint64s visibility;
    Vec4s color;  // Radiance multiplied by alpha.

    GBuffer gbuffer;
    OcclusionMap occlusion;
    GpuEnvironment environment;
    LightSet lights;
    SeeThroughLayers layers;
    ParticleSet particles;
    Floats passes[kPassCount];  // By Pass; those not wanted have no address.
    Exposure exposure;          // Only for debug views.

    uint64_t plain_ids;  // See SceneSummary.
    uint albedo_table;
    uint sample_number;
    float footprint;  // The width of the texture filter, in pixels.
};

SHARED_END

#endif
