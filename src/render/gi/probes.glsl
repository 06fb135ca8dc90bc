// Which rays a site needs, and the probe that it shares with its neighbours.
#include "render/gi/gathered_surface.glsl"
#include "render/gi/sites.glsl"
#include "trace/gpu/cells.glsl"

// A rougher surface than this blurs its reflection more than sharing a probe does.
const float kSmoothestSharedMetal = 0.3;
const float kSmoothestSharedDielectric = 0.2;

// A probe is at the site that is nearest to the middle of its cell. Below that, a priority holds the site's index.
const uint kSiteBits = 20u;

// Returns false if this invocation has none.
bool find_site_in_band(out uvec2 site, out uint index) {
    site = gl_GlobalInvocationID.xy + uvec2(0, parameters.sites.first_row);
    index = site_index(ivec2(site));
    return site.x < parameters.sites.size.x && gl_GlobalInvocationID.y < parameters.sites.row_count;
}

uint first_site_of_band() {
    return parameters.sites.first_row * parameters.sites.size.x;
}

// Returns false where there is nothing to gather for.
bool load_surface(uvec2 pixel, out Hit hit, out float ahead) {
    const uint index = pixel_index(parameters.view.size, pixel);
    ahead = parameters.gbuffer.distances.at[index];
    if (ahead == 0) return false;
    hit = load_surface(index, point_along(pixel_ray(parameters.view, pixel + 0.5), ahead));
    return turn_to_gathered(hit.surface);
}

bool refracts(uvec2 pixel) {
    return IS_SET(parameters.sites.refracts) &&
           parameters.sites.refracts.at[pixel_index(parameters.view.size, pixel)] != 0u;
}

bool needs_diffuse(const Surface surface) {
    return surface.metallic < 1 && surface.color != vec3(0);
}

bool shares_specular(const Surface surface) {
    const float smoothest = surface.metallic > 0.5 ? kSmoothestSharedMetal : kSmoothestSharedDielectric;
    return has_specular(surface) && surface.roughness >= smoothest;
}

// Along a Morton curve over a tile that repeats. Any patch as large as the tile then holds a whole run of the Sobol
// sequence, whose errors mostly cancel.
uint place_in_tile(uvec2 place, uint bits) {
    uvec2 spread = place & (1u << bits) - 1u;
    spread = (spread | spread << 4) & 0x0f0fu;
    spread = (spread | spread << 2) & 0x3333u;
    spread = (spread | spread << 1) & 0x5555u;
    return spread.x | spread.y << 1;
}

struct Probe {
    uint64_t key;
    uvec2 place;  // Of its cell, along the surface.
    uint nearness;
    vec3 middle;  // Of its cell, in the surface's plane.
};

Probe probe_of(const Hit hit, float ahead) {
    const vec3 to_viewer =
        is_parallel(parameters.view) ? -parameters.view.forward : normalize(parameters.view.eye - hit.position);
    const float stretch = inversesqrt(max(abs(dot(hit.face_normal, to_viewer)), 0.1));
    const int level = cell_level(parameters.sites.probe_pixels * metres_per_pixel(parameters.view, ahead) * stretch);
    ivec3 cell;
    const vec3 offset = find_cell(parameters.sites.probes, hit.position, level, cell) - 0.5;
    const uint lobes = uint(needs_diffuse(hit.surface)) | uint(shares_specular(hit.surface)) << 1 |
                       uint(hit.surface.metallic > 0.5) << 2 | uint(hit.surface.subsurface > 0) << 3;

    // The weights settle ties between the axes.
    const vec3 facing = abs(hit.face_normal) * vec3(1, 1.1, 1.05);
    const bool along_x = facing.x < max(facing.y, facing.z), along_z = facing.z < max(facing.x, facing.y);
    const vec2 across = vec2(along_x ? offset.x : offset.y, along_z ? offset.z : offset.y);
    const vec3 along = vec3(along_x, !along_x || !along_z, along_z), aside = offset * along * cell_width(level);
    const vec3 rise = (1 - along) * dot(aside, hit.face_normal) / dot(1 - along, hit.face_normal);
    return Probe(cell_key(cell, cell_kind(level, hit.face_normal, 2) | lobes << 17),
                 uvec2(along_x ? cell.x : cell.y, along_z ? cell.z : cell.y),
                 uint(((1u << 32u - kSiteBits) - 1u) * max(1 - 2 * dot(across, across), 0)),
                 hit.position - aside + rise);
}
