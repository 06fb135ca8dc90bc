// A scene as the light transport code reads it. Positions are relative to the scene's origin.
#ifndef DEWDROP_TRACE_TRANSPORT_SCENE_VIEW_H
#define DEWDROP_TRACE_TRANSPORT_SCENE_VIEW_H

#include "accel/primitives.h"
#include "trace/transport/light_sampling.h"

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
const uint kSeeThrough = 256U;  ///< Blended or transmissive.
const uint kShadowCatcher = 512U;
const uint kParticle = 1024U;  ///< Only sharp paths meet it.
const uint kGlow = 2048U;      ///< A particle that adds its light, and hides nothing.
const uint kFinished = 4096U;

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

struct Sun {
    vec3 toward;
    uint casts_shadows;
    vec3 irradiance;
    float sine_squared;  ///< Of half the angle across it.
};

const uint kBall = 0U;
const uint kRectangle = 1U;
const uint kDisc = 2U;

/// What a PointLight with a size shines from. The `intensity` of a rectangle or a disc is its radiance.
struct LightShape {
    vec3 half_width;  ///< From the centre to the edge. A ball has only this one.
    uint kind;
    vec3 half_height;
    uint light;  ///< In LightsView::points,
    uint leaf;   ///< and in its tree.
};

VIEW(TriangleView, Triangle, 16);
VIEW(InstanceView, Instance, 4);
VIEW(ExtrasView, VertexExtras, 16);
VIEW(PlacementView, Placement, 8);
VIEW(OpticsView, Optics, 4);
VIEW(PointLightView, PointLight, 4);
VIEW(LightShapeView, LightShape, 4);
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
    LightShapeView shapes;
    SunView suns;
    FloatView sun_bounds;
    uint node_count;
    uint sun_count;
    uint point_count;
    // Paths can hit the first shapes, of which the first are rectangles and discs, and the first suns. The other lights
    // are lamps: only shadow rays find them.
    uint hittable_shapes;
    uint hittable_panels;
    uint hittable_suns;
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
