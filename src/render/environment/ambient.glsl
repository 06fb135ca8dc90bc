// Light from an environment. Whoever includes this first defines ENVIRONMENT as a GpuEnvironment.
#ifndef DEWDROP_RENDER_AMBIENT_GLSL
#define DEWDROP_RENDER_AMBIENT_GLSL

#include "render/environment/environment.h"
#include "render/lighting/shaded_point.glsl"

vec3 to_image_frame(vec3 direction) {
    const vec2 turn = ENVIRONMENT.turn;
    return vec3(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

vec3 sample_equirect(uint slot, vec3 direction, float level) {
    const vec3 turned = to_image_frame(direction);
    const float across = max(length(turned.xz), 1e-10);
    const vec2 uv = vec2(0.5 + atan(turned.z, across > 1e-10 ? turned.x : 1) / (2 * kPi), atan(across, turned.y) / kPi);
    return textureLod(textures[slot], uv, level).rgb;
}

vec4 background_along(vec3 direction, float radians_per_pixel) {
    vec3 radiance = ENVIRONMENT.background_color;
    if (ENVIRONMENT.background != kNoTexture) {
        radiance *= sample_equirect(ENVIRONMENT.background, direction,
                                    log2(radians_per_pixel * ENVIRONMENT.background_texels_per_radian));
    }
    radiance += sun_along(ENVIRONMENT.sun, normalize(direction));
    return vec4(radiance, ENVIRONMENT.background_alpha);
}

// The radiance of a white matte surface.
vec3 diffuse_environment(vec3 normal) {
    const vec3 n = to_image_frame(normal);
    const float basis[9] = {
        1, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, n.x * n.x - n.z * n.z, 3 * n.y * n.y - 1};
    vec3 sum = vec3(0);
    [[unroll]] for (int term = 0; term < 9; ++term) sum += ENVIRONMENT.harmonics[term] * basis[term];
    return max(sum, 0) * ENVIRONMENT.color;
}

vec3 reflected_environment(vec3 normal, vec3 to_viewer, float roughness) {
    if (ENVIRONMENT.reflections == kNoTexture) return ENVIRONMENT.color;
    // The middle of a rough lobe leans from the mirror direction toward the normal.
    const float alpha = roughness * roughness;
    const vec3 direction = mix(normal, reflect(-to_viewer, normal), (1 - alpha) * (sqrt(1 - alpha) + alpha));
    const float rough_level = kRoughLevels * pow(max(roughness, 1e-4), 1 / kRoughnessExponent);
    const float past_first = rough_level >= 1 ? rough_level - 1 : 2 * kRoughnessExponent * log2(rough_level);
    return ENVIRONMENT.color *
           sample_equirect(ENVIRONMENT.reflections, direction, ENVIRONMENT.first_rough_level + past_first);
}

vec3 haze_color(vec3 to_viewer) {
    const float lowest_sky = 0.03;
    if (ENVIRONMENT.reflections == kNoTexture) return ENVIRONMENT.color;
    return ENVIRONMENT.color * sample_equirect(ENVIRONMENT.reflections,
                                               vec3(-to_viewer.x, max(-to_viewer.y, lowest_sky), -to_viewer.z),
                                               ENVIRONMENT.first_rough_level);
}

// A narrow lobe seen head on leaves along the normal, which is the likeliest direction to be open.
float specular_access(float cos_view, float roughness, float access) {
    return clamp(pow(cos_view + access, exp2(-16 * roughness - 1)) - 1 + access, 0, 1);
}

// The environment is filtered for round lobes, so the others take the mean of several of those.
const int kLobeTaps = 8;

// Round lobes in a row, tilted by the slopes that the grain adds.
vec3 brushed_environment(ShadedPoint point) {
    const GlossyLobe lobe = point.finish.brushed;
    const float added = sqrt(max(lobe.alpha.x * lobe.alpha.x - lobe.alpha.y * lobe.alpha.y, 0));
    const float roughness = sqrt(length(vec2(lobe.alpha.y, added / kLobeTaps)));
    vec4 sum = vec4(0);
    for (int tap = 0; tap < kLobeTaps; ++tap) {
        const float share = (2 * tap + 1.0) / kLobeTaps - 1;
        const vec3 slope = vec3(added * share * inversesqrt(1 - share * share), 0, 1), facet = normalize(slope);
        const float weight = max(dot(slope, lobe.view), 0) * clamp(4 * reflect(-lobe.view, facet).z, 0, 1) + 1e-6;
        sum += weight * vec4(reflected_environment(lobe.frame * facet, point.to_viewer, roughness), 1);
    }
    return sum.rgb / sum.w;
}

// A spiral of directions that crowd toward the horizon, as the lobe does.
vec3 sheen_environment(ShadedPoint point) {
    const float golden_angle = 2.39996323, roughness = 0.6;
    vec4 sum = vec4(0);
    for (int tap = 0; tap < kLobeTaps; ++tap) {
        const float root = (tap + 0.5) / kLobeTaps, height = root * root, turn = golden_angle * tap;
        const vec3 direction =
            point.finish.brushed.frame * vec3(vec2(cos(turn), sin(turn)) * sqrt(1 - height * height), height);
        const float weight = root * top_channel(evaluate_sheen(point.finish, direction)) + 1e-12;
        sum += weight * vec4(reflected_environment(direction, direction, roughness), 1);
    }
    return sum.rgb / sum.w;
}

vec3 ambient_finish(ShadedPoint point, float access) {
    vec3 sum = point.finish.backlight * diffuse_environment(-point.normal) * access;
    const GlossyLobe coat = point.finish.coat;
    if (coat.albedo != vec3(0)) {
        sum += coat.albedo * reflected_environment(coat.frame[2], point.to_viewer, point.coat_roughness) *
               specular_access(coat.view.z, point.coat_roughness, access);
    }
    if (point.finish.brushed.albedo != vec3(0))
        sum += point.finish.brushed.albedo * brushed_environment(point) *
               specular_access(point.cos_view, point.roughness, access);
    if (point.finish.sheen.albedo != vec3(0)) sum += point.finish.sheen.albedo * sheen_environment(point) * access;
    return sum;
}

// `access` is the share of the hemisphere that is open.
Reflected ambient_light(ShadedPoint point, float access) {
    vec3 diffuse = diffuse_environment(point.normal);
    if (point.subsurface > 0)
        diffuse = mix(diffuse, diffuse_environment(-point.normal), point.subsurface * kShareThrough);
    vec3 specular = reflected_environment(point.normal, point.to_viewer, point.roughness) *
                    point.lobes.specular_albedo * specular_access(point.cos_view, point.roughness, access);
    if (shows_finish(point) && ENVIRONMENT.color != vec3(0)) specular += ambient_finish(point, access);
    return Reflected(diffuse * point.lobes.base * access, specular);
}

#endif
