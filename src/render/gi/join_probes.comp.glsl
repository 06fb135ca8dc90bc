// Notes the surface at each site, and makes the site a member of its probe.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/gi/probes.glsl"

// Of a mirror or of solid glass. Their rays take up the share of a wave that the site would give to a probe.
bool has_sharp_pixel(uvec2 site) {
    if (parameters.sites.sharp_roughness == 0) return false;
    bool found = false;
    [[unroll]] for (uint corner = 0u; corner < 4u; ++corner) {
        Hit hit;
        float ahead;
        const uvec2 pixel = min(2u * site + uvec2(corner & 1u, corner >> 1), parameters.view.size - 1u);
        found = found || (load_surface(pixel, hit, ahead) && (is_mirror(hit.surface) || refracts(pixel)));
    }
    return found;
}

void main() {
    uvec2 site;
    uint index;
    if (!find_site_in_band(site, index)) return;
    Hit hit;
    float ahead;
    // For now, the probe's slot and the site that gathers its specular light if that is its own.
    uvec2 sources = uvec2(kNoSite);
    if (load_surface(pixel_of_site(site), hit, ahead) && !is_mirror(hit.surface)) {
        const bool joins = !has_sharp_pixel(site);
        const Surface surface = hit.surface;
        parameters.sites.sites.at[index] =
            GatherSite(ahead, pack_direction(hit.face_normal, 16), pack_direction(surface.normal, 16),
                       packUnorm2x16(vec2(surface.roughness, surface.metallic)));
        if (has_specular(surface) && !(joins && shares_specular(surface))) sources.y = index;
        if (joins && (needs_diffuse(surface) || shares_specular(surface))) {
            const Probe probe = probe_of(hit, ahead);
            sources.x = join_cell(parameters.sites.probes, probe.key,
                                  probe.nearness << kSiteBits | index - first_site_of_band());
            atomicAdd(parameters.sites.probes.cells.at[sources.x].count, 1u);
        }
    } else {
        parameters.sites.sites.at[index] = GatherSite(0, 0u, 0u, 0u);
    }
    parameters.sites.sources.at[index] = sources;
}
