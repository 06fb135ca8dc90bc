// Asks for the rays of each probe, of each glossy site, and of each pixel of a mirror or of solid glass.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/gi/probes.glsl"
#include "trace/gpu/add_request.glsl"

const float kFlatWithinPixels = 0.5;
// A smaller probe serves a single site, whose light would show the step aside.
const float kLeastSteadiedPixels = 3;
const uint kProbeTileBits = 4u;
const uint kPixelTileBits = 6u;
const uint kSamplesPerRound = 1u << 2u * kPixelTileBits;

// With one specular ray.
GatherRequest request_at(uvec2 pixel, const Hit hit, float ahead, uint kind, uvec2 place, uint target) {
    const Finish finish = hit.surface.finish;
    float roughness = hit.surface.roughness;
    uint grain = 0u;
    if (finish.anisotropy > 0) {
        roughness = load_surface(pixel_index(parameters.view.size, pixel), hit.position).surface.roughness;
        grain = pack_direction(finish.grain, 12) | top_byte(finish.anisotropy);
    }
    return GatherRequest(pixel + 0.5, ahead, kind, pack_direction(hit.face_normal, 16),
                         pack_direction(hit.surface.normal, 16), roughness, hit.surface.subsurface, 0u, 1u,
                         parameters.sites.round * kSamplesPerRound + place_in_tile(place, kPixelTileBits),
                         uint(cell_key(ivec3(pixel, 0), kind)), target, 0u, grain,
                         finish.sheen != vec3(0) ? max(finish.sheen_roughness, 1e-3) : 0);
}

// Whether the four pixels around a place all show the plane of `hit`.
bool shows_plane(vec2 place, const Hit hit, float tolerance) {
    bool shows = true;
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const uvec2 pixel = uvec2(ivec2(floor(place - 0.5)) + ivec2(corner & 1, corner >> 1));
        if (any(greaterThanEqual(pixel, parameters.view.size))) return false;
        const float ahead = parameters.gbuffer.distances.at[pixel_index(parameters.view.size, pixel)];
        const vec3 seen = point_along(pixel_ray(parameters.view, pixel + 0.5), ahead);
        shows = shows && ahead > 0 && abs(dot(seen - hit.position, hit.face_normal)) < tolerance;
    }
    return shows;
}

void request_for_probe(GatherRequest request, const Hit hit, const Cell cell) {
    const Probe probe = probe_of(hit, request.distance);
    // Paths that start a pixel apart soon part ways. From the very same point, they repeat as the camera moves.
    const vec2 middle = project(parameters.view.to_screen, probe.middle);
    if (parameters.sites.probe_pixels >= kLeastSteadiedPixels &&
        shows_plane(middle, hit, kFlatWithinPixels * metres_per_pixel(parameters.view, request.distance))) {
        request.place = middle;
        request.distance = distance_ahead_of(parameters.view, probe.middle);
    }
    const uint rays = min(parameters.sites.probe_rays, parameters.sites.rays_per_site * cell.count);
    // A dielectric's reflection is faint, and even if it is rough.
    const uint specular_rays =
        hit.surface.metallic > 0.5 ? rays - rays / 4u : max(rays / (hit.surface.roughness > 0.5 ? 8u : 4u), 1u);
    request.specular_rays = shares_specular(hit.surface) ? specular_rays : 0u;
    request.diffuse_rays = !needs_diffuse(hit.surface) ? 0u : hit.surface.metallic > 0.5 ? max(rays / 4u, 1u) : rays;
    request.first_sample = parameters.sites.round * kSamplesPerRound +
                           place_in_tile(probe.place, kProbeTileBits) * parameters.sites.probe_rays;
    request.key = uint(cell.key);
    add_request(parameters.sites.queue, request);
}

void request_for_site(uvec2 site, uint index) {
    const uvec2 pixel = pixel_of_site(site);
    uvec2 sources = parameters.sites.sources.at[index];
    Hit hit;
    float ahead;
    if (sources == uvec2(kNoSite) || !load_surface(pixel, hit, ahead)) return;
    const GatherRequest request = request_at(pixel, hit, ahead, kForChannels, site, index);
    if (sources.y != kNoSite) add_request(parameters.sites.queue, request);
    if (sources.x == kNoSite) return;

    const Cell cell = parameters.sites.probes.cells.at[sources.x];
    const uint probe_site = first_site_of_band() + bitfieldExtract(cell.best, 0, int(kSiteBits));
    if (probe_site == index) request_for_probe(request, hit, cell);
    if (parameters.sites.round + 1u < parameters.sites.rounds) return;
    parameters.sites.sources.at[index] =
        uvec2(needs_diffuse(hit.surface) ? probe_site : kNoSite, shares_specular(hit.surface) ? probe_site : sources.y);
}

void request_for_pixel(uvec2 pixel) {
    Hit hit;
    float ahead;
    if (any(greaterThanEqual(pixel, parameters.view.size))) return;
    const uint index = pixel_index(parameters.view.size, pixel);
    parameters.gathered.radiances.at[kAirProbes + index] = vec4(0);
    if (!load_surface(pixel, hit, ahead)) return;
    if (!refracts(pixel) && !is_mirror(hit.surface)) return;
    add_request(parameters.sites.queue,
                request_at(pixel, hit, ahead, refracts(pixel) ? kThroughGlass : kForMirror, pixel, kAirProbes + index));
}

void main() {
    uvec2 site;
    uint index;
    if (!find_site_in_band(site, index)) return;
    if (parameters.sites.rounds > 0u) request_for_site(site, index);
    if (parameters.sites.round > 0u || parameters.sites.sharp_roughness == 0) return;
    [[dont_unroll]] for (uint corner = 0u; corner < 4u; ++corner)
        request_for_pixel(2u * site + uvec2(corner & 1u, corner >> 1));
}
