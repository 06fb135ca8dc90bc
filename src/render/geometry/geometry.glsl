// Finding triangles and placing them in a view.
#ifndef DEWDROP_RENDER_GEOMETRY_GLSL
#define DEWDROP_RENDER_GEOMETRY_GLSL

#include "gpu_scene/posture.glsl"
#include "render/view.glsl"

#ifdef FEATURES
const uint kFeatures = FEATURES;
#else
layout(constant_id = 1) const uint kFeatures = 0u;
#endif
#ifndef SCENE_MAPS
#define SCENE_MAPS ((kFeatures & kFeatureTextures) != 0u ? kAllMaps : 0u)
#endif
#define USED_MAPS (SCENE_MAPS | (kSceneHasFinishes ? kMaterialFinished : 0u))
#ifdef RIGID_ONLY
const bool kSceneHasFinishes = false;
const bool kSceneHasPoses = false;
const bool kSceneHasTerrain = false;
#else
const bool kSceneHasFinishes = (kFeatures & kFeatureFinishes) != 0u;
const bool kSceneHasPoses = (kFeatures & kFeaturePoses) != 0u;
const bool kSceneHasTerrain = (kFeatures & kFeatureTerrain) != 0u;
#endif

bool is_posed(Draw draw) {
    return kSceneHasPoses && (draw.flags & kDrawPosed) != 0u;
}

bool is_terrain(Draw draw) {
    return kSceneHasTerrain && (draw.flags & kDrawTerrain) != 0u;
}

// A terrain's vertices come relative to the view's origin already.
Instance instance_of(Draw draw, uint copy, View view) {
    Instance instance = Instance(mat3(1), view.origin_high, view.origin_low, 1);
    if (!is_terrain(draw)) instance = draw.instances.at[copy];
    return instance;
}

uint object_id_of(Draw draw, uint copy) {
    return IS_SET(draw.object_ids) ? draw.object_ids.at[copy] : draw.object_id;
}

const float kDeepestDepth = 1.0 / (1 << 30);

// A depth as it stands in the high half of a visibility word. The four bits shifted out are the same in all depths.
uint encode_depth(float depth) {
    return floatBitsToUint(clamp(depth, kDeepestDepth, 1)) << 4;
}

float decode_depth(Geometry geometry, uint64_t word) {
    return uintBitsToFloat((unpackUint2x32(word).y & geometry.depth_mask) >> 4 | 0x30000000u);
}

uint64_t visibility_word(Geometry geometry, float depth, uint64_t id) {
    return packUint2x32(uvec2(0, encode_depth(depth) & geometry.depth_mask)) | id;
}

uint64_t id_of_word(Geometry geometry, uint64_t word) {
    return word & ~packUint2x32(uvec2(0, geometry.depth_mask));
}

uint64_t first_id_of_meshlet(Draw draw, uint copy, uint meshlet) {
    return draw.first_id + ((uint64_t(copy) << draw.mesh.meshlet_bits | meshlet) << kTriangleBits);
}

struct TriangleName {
    uint draw;
    uint copy;
    uint meshlet;
    uint triangle;
};

TriangleName name_of_id(Geometry geometry, uint64_t id) {
    uint draw = 0;
    for (uint step = 1u << findMSB(geometry.draw_count); step > 0u; step >>= 1) {
        const uint later = min(draw + step, geometry.draw_count - 1u);
        if (geometry.draws.at[later].first_id <= id) draw = later;
    }
    const uint64_t number = id - geometry.draws.at[draw].first_id;
    const uint meshlet_bits = geometry.draws.at[draw].mesh.meshlet_bits;
    return TriangleName(draw, uint(number >> (meshlet_bits + kTriangleBits)),
                        uint(number >> kTriangleBits) & ((1u << meshlet_bits) - 1u),
                        uint(number) & ((1u << kTriangleBits) - 1u));
}

uvec3 unpack_triangle(uint packed) {
    return uvec3(packed, packed >> 8, packed >> 16) & 0xffu;
}

vec3 relative_position(Instance instance, View view) {
    precise vec3 position = (instance.position_high - view.origin_high) + (instance.position_low - view.origin_low);
    return position;
}

// Spelt out and precise, so that a vertex lands on the same bits wherever it is computed.
vec4 transform_point(mat4 matrix, vec3 point) {
    precise vec4 result = fma(matrix[0], point.xxxx, fma(matrix[1], point.yyyy, fma(matrix[2], point.zzzz, matrix[3])));
    return result;
}

mat4 mesh_to_screen(mat4 to_screen, Instance instance, vec3 position) {
    const mat3x4 linear = mat3x4(to_screen) * instance.linear;
    return mat4(linear[0], linear[1], linear[2], transform_point(to_screen, position));
}

#endif
