// A scene as the light transport code reads it. Positions are relative to the scene's origin.
#ifndef DEWDROP_TRACE_TRANSPORT_SCENE_VIEW_H
#define DEWDROP_TRACE_TRANSPORT_SCENE_VIEW_H

#include "trace/accel/primitives.h"

// Each processor reads materials in its own way, since only the GPU has texture units.
#ifdef __cplusplus
#include "trace/cpu/materials.hpp"
#else
#include "trace/gpu/materials.glsl"
#endif

SHARED_BEGIN(dewdrop::trace)

const uint kMirrored = 1U;  ///< Its triangles' vertices run clockwise in the world.
const uint kHasNormals = 2U;
const uint kHasExtras = 4U;

/// One copy of a drawable. The first ones are the instances, in the same order; the rest are in the merged shape.
struct Placement {
    uint material;
    uint flags;
    uint first_triangle;
    uint extras_shift;   ///< Added to a vertex's index, gives that of its extras.
    uint first_emitter;  ///< In LightsView::emitter_leaves, or kNone if its triangles are not sampled as lights.
    uint object_id;
};

const uint kDoubleSided = 1U;
const uint kUnlit = 2U;
const uint kCutOut = 4U;  ///< Masked or blended.
const uint kThinWall = 8U;
const uint kVolume = 16U;
const uint kVaryingEmission = 32U;
const uint kEmissive = 64U;  ///< Or unlit.
const uint kTranslucent = 128U;

/// For each index of refraction, the share of light that rough glass scatters in one bounce: seen from outside and then
/// from inside, in rows by roughness and columns by cosine, with both ends included.
const uint kGlassTableSize = 24U;

/// What is the same all over a material.
struct Optics {
    vec3 emission;  ///< Before its texture.
    uint flags;
    vec3 absorption;  ///< Per metre inside.
    float ior;
    uint glass_table;  ///< Where its entries in SceneView::glass_albedo start.
};

struct PointLight {
    vec3 position;
    float range;  ///< 0 is endless.
    vec3 direction;
    float cone_scale;  ///< A spot's fading is the square of cosine * scale + offset, clamped.
    vec3 intensity;
    float cone_offset;
    uint casts_shadows;
};

struct Sun {
    vec3 toward;
    uint casts_shadows;
    vec3 irradiance;
};

/// Bounds on some lights, for guessing how much they give to a point. Siblings are at 2k + 1 and 2k + 2.
struct LightNode {
    vec3 center;
    float radius;
    vec3 axis;
    float cosine_limit;  ///< No light leaves at a wider angle to the axis.
    float intensity;
    float range;
    uint parent;
    uint first_child;  ///< 0 in a leaf, which holds one triangle or point light.
    uint triangle;     ///< kNone for a point light,
    uint index;        ///< whose index this is; otherwise the triangle's instance.
};

VIEW(TriangleView, Triangle, 16);
VIEW(InstanceView, Instance, 4);
VIEW(ExtrasView, VertexExtras, 16);
VIEW(PlacementView, Placement, 8);
VIEW(OpticsView, Optics, 4);
VIEW(PointLightView, PointLight, 4);
VIEW(SunView, Sun, 4);
VIEW(LightNodeView, LightNode, 8);

struct EnvironmentView {
    Vec3View texels;
    FloatView row_bounds;     ///< height + 1 rising shares of the power,
    FloatView column_bounds;  ///< and width + 1 for each row.
    vec3 color;
    uint width;  ///< 0 if there is no image.
    uint height;
    float turns;  ///< Its rotation.
};

struct LightsView {
    EnvironmentView environment;
    LightNodeView nodes;
    UintView emitter_leaves;
    PointLightView points;
    SunView suns;
    FloatView sun_bounds;
    uint node_count;
    uint sun_count;
    float distant_irradiance;  ///< Roughly what the suns and the environment image give in the open,
    float sun_share;           ///< and the share of their samples that go to the suns.
};

struct SceneView {
    Vec3View positions;
    Vec3View normals;
    ExtrasView extras;
    TriangleView triangles;
    InstanceView instances;
    PlacementView placements;
    OpticsView optics;
    MaterialsView materials;
    AlbedoTable ggx_albedo;
    FloatView glass_albedo;
    Uvec4View sobol;
    LightsView lights;
};

SHARED_END

#endif
