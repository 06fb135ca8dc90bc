// What the passes that work pixel by pixel know of the view being drawn.
#ifndef DEWDROP_RENDER_FRAME_H
#define DEWDROP_RENDER_FRAME_H

#include "accel/gpu/tree_format.h"
#include "render/environment/environment.h"
#include "render/gi/gathered_light.h"
#include "render/lighting/lights.h"
#include "render/particles/particles.h"
#include "render/points/points.h"
#include "render/post/picture.h"
#include "render/raster/raster.h"
#include "render/resampling/resampling.h"

SHARED_BEGIN(dewdrop::render)
#ifdef __cplusplus
using accel::RayTrees;
#endif

ARRAY(Uvec3s, uvec3, 4);

// 24 bytes a pixel, and 24 more in a scene with finishes; gbuffer.glsl has the layout.
struct GBuffer {
    Uvec4s surfaces;
    Floats distances;     // Metres along the view axis; 0 for the background.
    Uints global_lights;  // Emitted and ambient light, in LogLUV.
    Uvec3s finishes;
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
    Vec2s fronts;           // Per pixel, the distance to the nearest layer and the share of light that passes them all.
    PicturePyramid behind;  // The opaque surfaces, lit.
};

// See contact_rays.glsl.
struct ContactScene {
    RayTrees trees;
    ConstUints is_opaque;  // By RayInstance::batch.
    vec3 offset;           // From the frame's positions to the trees'.
    uint stack_size;       // 0 without global illumination, when there are no trees.
};

// The values of Pass, but for the labels.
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
const uint kBuiltinPixels = 1;
const uint kShaderPixels = 2;

// The values of DebugView.
const uint kViewWireframe = 1;
const uint kViewMeshlets = 2;
const uint kViewDetailLevels = 3;
const uint kViewCascades = 4;

struct FrameData {
    View view;
    mat4 to_previous_screen;       // View::to_screen of the frame before, with this sample's jitter.
    ResamplingAddress resampling;  // Set if the view is a face of a resampled camera,
    uvec2 picture_size;            // whose size is then not the view's.
    Geometry geometry;
    ConstUint64s visibility;
    Vec4s color;               // Radiance multiplied by alpha.
    ConstVec4s bare_catchers;  // The same sample of bare_catchers_of() the scene.

    GBuffer gbuffer;
    OcclusionMap occlusion;
    SiteMap sites;
    GatheredLight gathered;
    GpuEnvironment environment;
    LightSet lights;
    ContactScene contacts;
    SeeThroughLayers layers;
    ParticleSet particles;
    PointSet points;
    Floats passes[kPassCount];  // By Pass; those not wanted have no address.
    Exposure exposure;          // Only for debug views.

    uint64_t builtin_ids;  // See DrawSummary.
    uint albedo_table;
    uint sample_number;
    float footprint;  // The width of the texture filter, in pixels.
};

SHARED_END

#endif
