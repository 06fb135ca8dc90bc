// A batch as its kernels see it. Positions are relative to an origin near the scene's first camera.
#ifndef DEWDROP_BATCH_BATCH_H
#define DEWDROP_BATCH_BATCH_H

#include "accel/gpu/building.h"
#include "batch/state/fields.h"
#include "gpu_scene/rays/rays.h"
#include "render/environment/environment.h"
#include "render/lighting/lights.h"
#include "render/post/picture.h"
#include "shading/camera_model.h"

SHARED_BEGIN(dewdrop::batch)
#ifdef __cplusplus
using accel::kNoIndex, accel::RayInstance, accel::TlasItems;
using gpu_scene::Moment, gpu_scene::RayBatch;
using image::Grade;
using render::GpuEnvironment, render::GpuLight;
using shading::CameraModel;
#endif

// Kernels with a thread for each pixel have square groups, which never span two views.
const uint kTileSide = 8u;

// A group of the rasteriser draws a square of this side.
const uint kRasterSide = 64u;
// Where a square shows more triangles than this for each pixel, rays are quicker.
const uint kMostTrianglesPerPixel = 12u;
// Each has a bit in ViewImages::lit.
const uint kMostMaskedLights = 32u;

// Beside kFeatureFinishes.
const uint kFeatureCutOuts = 16u;  // Anything that is masked, blended or transmissive.
const uint kFeatureEmitters = 32u;
const uint kFeatureChosenTextures = 64u;
const uint kFeatureMapsShift = 8u;  // From here up, a bit for each texture slot that any material uses.

// One copy of a mesh within a shape.
struct ShapePart {
    RayBatch mesh;
    vec4 to_shape[3];
    uvec3 padding;
    uint is_mirrored;
};

// Places in BodyPart::ids: those of the passes id, instance, part and class_id.
const uint kIdPasses = 4u;

// What one body has of its own for a ShapePart.
struct BodyPart {
    uvec4 ids;
    uint64_t binding;  // A BindingAddress.
    uint shader;       // Counts from 1; 0 is none.
    uint material;     // The slot.
    uvec2 padding;
    float winding;  // In the shape, its fronts are anticlockwise at 1 and clockwise at -1. With 0, both sides show.
    uint may_be_backlit;
};

// A shape at one level of detail. A triangle is three vertices and the number of their part in the shape.
struct ShapeLevel {
    ConstUvec4s tree;
    ConstUvec4s triangles;
    ConstUvec4s corners;  // Three for each, as the bits of a position and its part. None if there are too many to draw.
    float error;          // In the shape's units; it rises from level to level.
    uint triangle_count;
};

struct GpuBody {
    vec4 sphere;        // Around the shape, in its own space.
    mat4x3 from_shape;  // To the body's frame.
    uint first_level;
    uint level_count;
    uint first_shape_part;
    uint first_body_part;
    uint pose;  // Its place in the fields; kNoIndex for the scenery.
    uint tag;   // See kCutOutTag.
};

// Both are white, and are multiplied by the world's colour.
struct MaterialSlot {
    uint64_t textured;  // MaterialAddresses.
    uint64_t bare;      // With no colour texture.
};

struct BatchLight {
    GpuLight light;
    float gain;  // From the world's colour to the light's intensity.
    uint is_directional;
    uint casts_shadows;
    uint padding;
};

struct BatchEnvironment {
    GpuEnvironment sky;
    BatchLight sun;  // What was taken out of its image; it has no gain if there was none.
};

// A glowing triangle. Its chance of being chosen is in proportion to its area in the scene and its brightness.
struct GlowingTriangle {
    uvec4 triangle;
    uint body;
    float chance;
    float chance_so_far;  // With its own.
    uint padding;
};

CONST_ARRAY(ShapeParts, ShapePart, 16);
CONST_ARRAY(BodyParts, BodyPart, 16);
CONST_ARRAY(ShapeLevels, ShapeLevel, 8);
CONST_ARRAY(Bodies, GpuBody, 8);
CONST_ARRAY(MaterialSlots, MaterialSlot, 16);
CONST_ARRAY(BatchLights, BatchLight, 16);
CONST_ARRAY(BatchEnvironments, BatchEnvironment, 4);
CONST_ARRAY(GlowingTriangles, GlowingTriangle, 16);
CONST_ARRAY(Cameras, CameraModel, 4);
ARRAY(WritableCameras, CameraModel, 4);
ARRAY(WritableRayInstances, RayInstance, 16);
ARRAY(WritableMoments, Moment, 16);
ARRAY(Uvec2s, uvec2, 8);

// What all worlds share.
struct BatchScene {
    ShapeParts shape_parts;
    BodyParts body_parts;
    ShapeLevels levels;
    Bodies bodies;  // Those that have meshes, the scenery among them.
    MaterialSlots materials;
    ConstUints textures;  // Slots.
    BatchLights lights;
    BatchEnvironments environments;  // The scene's comes first.
    GlowingTriangles emitters;
    vec3 origin;
    uint body_count;
    // The tagged number of the scenery's first body, or kNoIndex. Most rays start on it, so it is in no TLAS.
    uint scenery;
    uint padding;
    uint triangle_bits;  // That number the triangles of any shape.
    uint light_count;
    uint emitter_count;
    float emitter_density;  // The chance of each square metre, over its brightness.
};

// The worlds of one call, each in a slot. Arrays run slot after slot.
struct PlacedWorlds {
    ConstUints worlds;   // With no address, a slot's world is its number.
    uint64_t instances;  // RayInstances, whose `batch` is their ShapeLevel.
    ConstUvec4s forest;
    uint64_t cameras;
    uint64_t moments;  // For each camera, if there are shader materials.
    // As each world was last drawn, if motion is wanted.
    uint64_t earlier_instances;
    uint64_t earlier_cameras;
    uint slot_count;
    uint camera_count;
};

struct WorldPlacingParameters {
    BatchScene scene;
    Field fields[kFieldCount];
    PlacedWorlds placed;
    Cameras lenses;
    TlasItems items;
    // World after world. They start as zeros, which no drawn one is.
    WritableRayInstances drawn_instances;
    WritableCameras drawn_cameras;
    ConstUint64s fault;
    uvec2 size;
    float detail_error;
};

// The images of a few views, and what is kept of their pixels from kernel to kernel.
struct ViewImages {
    Uints colors;
    Floats depths;  // Passes that are not wanted have no address.
    Floats normals;
    Floats albedos;
    Floats positions;
    Vec2s motions;
    Uints ids[kIdPasses];

    // See first_hits.glsl.
    Uint64s first_hits;
    Uints lit;
    Uints ray_groups;  // The size of trace_first_hits.comp.glsl's dispatch: zeros, unless a square is left to rays.

    Vec4s radiances;  // Of this sample, without gathered light. With no address, it goes straight to `colors`.
    Vec4s sums;
    Uint64s meters;  // Two words for each view; no address if exposure is manual.
    // See gather_sites.glsl.
    Uvec4s site_places;
    Uvec4s site_responses;
    Uvec4s gathered;
    Uvec4s filtered;
};

struct LidarImages {
    Floats distances;
    Uints ids;
    Floats normals;
    uint sensor_count;
    uint ray_count;
    float near;
    float far;
};

struct BatchParameters {
    BatchScene scene;
    Field fields[kFieldCount];
    PlacedWorlds placed;
    ViewImages images;
    LidarImages lidar;
    Grade grade;
    uvec2 size;
    uvec2 pixel_groups;  // Of a kernel with a thread for each pixel.
    uint first_view;     // Views are cameras or sensors, slot after slot.
    uint view_count;
    uint sample_number;
    uint sample_count;
    uint bounces;
    uint filter_step;  // Pixels.
    uint albedo_table;
    float gain;
    float footprint;  // The width of the texture filter, in pixels.
};

SHARED_END

#endif
