// Weighing the sites at which light was gathered against a point of a surface.
#ifndef DEWDROP_RENDER_GI_SITES_GLSL
#define DEWDROP_RENDER_GI_SITES_GLSL

#include "render/frame.glsl"

struct SitePoint {
    vec3 position;
    vec3 face_normal;
    vec3 normal;
    float distance_ahead;  // 0 if the site has no surface.
    float roughness;
    float metallic;
};

uint site_index(ivec2 site) {
    return pixel_index(parameters.sites.size, site);
}

bool is_site(ivec2 site) {
    return all(lessThan(uvec2(site), parameters.sites.size));
}

uvec2 pixel_of_site(uvec2 site) {
    return min(2u * site + parameters.sites.corner, parameters.view.size - 1u);
}

bool is_mirror(const Surface surface) {
    // A coat reflects most at its rim, where curvature makes it this rough and there is no room for sites.
    const float roughest_coat = 0.6;
    return surface.metallic > 0.9 &&
           surface.roughness <
               (parameters.sites.is_for_finishes != 0u ? roughest_coat : parameters.sites.sharp_roughness);
}

SitePoint load_site(ivec2 site) {
    const GatherSite found = parameters.sites.sites.at[site_index(site)];
    const uvec2 pixel = pixel_of_site(site);
    const vec2 finish = unpackUnorm2x16(found.finish);
    return SitePoint(point_along(pixel_ray(parameters.view, pixel + 0.5 - parameters.sites.shift), found.distance),
                     unpack_direction(found.face_normal, 16), unpack_direction(found.normal, 16), found.distance,
                     finish.x, finish.y);
}

vec4 load_channel(ivec2 site, uint channel) {
    return parameters.sites.channels.at[kGatherChannels * site_index(site) + channel];
}

// How well a site's light can stand for a point's, in the diffuse lobe and in the specular one: from 1 down to 0.
vec2 site_likeness(const SitePoint point, const SitePoint site) {
    if (site.distance_ahead == 0) return vec2(0);
    const vec3 offset = site.position - point.position;
    // Along the mean of the two normals, so that a surface may curve.
    const float height = abs(dot(offset, point.face_normal + site.face_normal)) / 2;
    const float tolerance = 2 * metres_per_pixel(parameters.view, point.distance_ahead) + 0.05 * length(offset);
    const float in_plane = max(1 - height / tolerance, 0);
    const float turn = 1 - dot(point.normal, site.normal);
    const float lobe = 0.05 + 0.7 * point.roughness * point.roughness;
    const float same_roughness = max(1 - 3 * abs(point.roughness - site.roughness), 0);
    // A sheen looks toward the horizon, so its light changes sooner with the normal.
    const float falloff = parameters.sites.is_for_finishes != 0u ? 60 : 8;
    return in_plane * vec2(exp(-falloff * turn), exp(-turn / (lobe * lobe)) * same_roughness);
}

#endif
