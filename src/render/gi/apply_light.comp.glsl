// Brings the gathered light up to full size. For opaque surfaces, it adds what they reflect of it to the G-buffer.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/gi/gathered_light.glsl"
#include "render/gi/gathered_surface.glsl"
#include "render/gi/sites.glsl"
#include "render/occlusion/occlusion.glsl"

struct SiteSums {
    vec3 indirect;
    vec3 direct;
    vec4 slope;  // Then the sites' access, as the filter has it.
    vec3 specular;
    vec2 weights;
};

// Of the sites in a square whose side is twice `reach`. Unlike sites weigh a little too, for a surface too thin to have
// one of its own.
SiteSums sum_sites(const SitePoint point, uvec2 pixel, int reach, float least_weight) {
    SiteSums sums = SiteSums(vec3(0), vec3(0), vec4(0), vec3(0), vec2(0));
    const vec2 place = 0.5 * (vec2(pixel) + parameters.sites.shift - parameters.sites.corner);
    for (int tap = 0; tap < 4 * reach * reach; ++tap) {
        const ivec2 site = ivec2(floor(place)) + ivec2(tap % (2 * reach), tap / (2 * reach)) + 1 - reach;
        if (!is_site(site)) continue;
        const SitePoint other = load_site(site);
        if (other.distance_ahead == 0) continue;
        const vec2 nearness = reach - abs(site - place) + 0.01;
        vec2 weights = nearness.x * nearness.y / (reach * reach) * (site_likeness(point, other) + least_weight);
        const vec4 diffuse = load_channel(site, kIndirectDiffuse), specular = load_channel(site, kIndirectSpecular);
        weights *= vec2(diffuse.w > 0, specular.w > 0);
        sums.indirect += weights.x * diffuse.rgb;
        sums.direct += weights.x * load_channel(site, kDirectDiffuse).rgb;
        sums.slope += weights.x * load_channel(site, kDiffuseSlope);
        sums.specular += weights.y * (specular.rgb + load_channel(site, kDirectSpecular).rgb);
        sums.weights += weights;
    }
    return sums;
}

void main() {
    uvec2 pixel;
    uint index;
    if (!find_pixel(parameters.view.size, pixel, index)) return;
    const float ahead = parameters.gbuffer.distances.at[index];
    if (ahead == 0) return;
    const Ray ray = pixel_ray(parameters.view, pixel + 0.5);
    const Hit drawn = load_surface(index, point_along(ray, ahead));
    Hit hit = drawn;
    if (!turn_to_gathered(hit.surface)) {
        parameters.gathered.on_finish.at[index] = uvec2(0);
        return;
    }
    const SitePoint point = SitePoint(hit.position, hit.face_normal, hit.surface.normal, ahead, hit.surface.roughness,
                                      hit.surface.metallic);

    const bool has_own_ray = is_mirror(hit.surface);
    SiteSums sums = sum_sites(point, pixel, 1, 0);
    const bool needs_diffuse = hit.surface.metallic <= 0.5 && hit.surface.color != vec3(0);
    if (!has_own_ray && (needs_diffuse ? sums.weights.x : sums.weights.x + sums.weights.y) < 0.02)
        sums = sum_sites(point, pixel, 3, 1e-5);
    const vec2 shares = 1 / max(sums.weights, 1e-30);

    // The filter blurred away the darkness of corners. Screen-space occlusion, over its own blurred self, puts it back:
    // by its root, since bounced light fills some of a corner in.
    const float blurred_access = sums.slope.w * shares.x;
    const float detail = clamp((screen_access(pixel, hit) + 0.1) / (blurred_access + 0.1), 0, 1.5);
    const float tilt = parameters.sites.is_for_finishes != 0u
                           ? 1
                           : clamp(1 + dot(sums.slope.xyz, hit.surface.normal) /
                                           max(dot(sums.indirect + sums.direct, vec3(1.0 / 3)), 1e-30),
                                   0, 2);
    vec3 diffuse = (sums.indirect * sqrt(detail) + sums.direct) * (shares.x * tilt);
    vec3 specular = sums.weights.y < 1e-3 * sums.weights.x ? diffuse : sums.specular * shares.y;
    if (has_own_ray) specular = own_ray_light(pixel, hit.surface.roughness).rgb;
    if (sums.weights.x == 0) diffuse = specular;

    const uvec2 packed = uvec2(encode_logluv(diffuse), encode_logluv(specular));
    if (kSceneHasFinishes && parameters.sites.is_for_finishes != 0u) {
        parameters.gathered.on_finish.at[index] = packed;
        return;
    }
    if (IS_SET(parameters.sites.refracts)) {
        parameters.gathered.on_layer.at[index] = uvec2(sums.weights.x == 0 ? 0u : max(packed.x, 1u), packed.y);
        return;
    }
    parameters.gathered.on_opaque.at[index] = packed;
    const uvec2 finish = IS_SET(parameters.gathered.on_finish) ? parameters.gathered.on_finish.at[index] : uvec2(0);
    const Reflected reflected = reflect_gathered(shaded_point(drawn, -normalize(ray.direction)), diffuse, specular,
                                                 decode_logluv(finish.x), decode_logluv(finish.y));
    parameters.gbuffer.global_lights.at[index] =
        encode_logluv(decode_logluv(parameters.gbuffer.global_lights.at[index]) +
                      reflected.diffuse * hit.surface.color + reflected.specular);
}
