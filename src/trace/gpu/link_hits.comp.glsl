#version 460
#extension GL_GOOGLE_include_directive : require
// Links each of a gather's rays that hit a rough, opaque surface to the cache's cell there, and lights it with a lamp.
layout(constant_id = 1) const uint kUsedMaps = 0xffffu;
#define USED_MAPS kUsedMaps

#include "trace/gpu/gather.glsl"

layout(local_size_x = kWaveGroupSize) in;

// A cell is at least this share of its ray's length across, so small gaps get small cells, and this many pixels.
const float kCellPerMetre = 0.11;
const float kLeastCellPixels = 12;
const float kLeastSharpCellPixels = 20;  // A mirror shows the noise of single cells.
const float kLeastAlbedo = 0.01;
const uint kMostListedLamps = 8u;

// One of a stream of lamps, in proportion to the light that each gives.
struct LampChoice {
    LightSample chosen;
    float total;
    float u;
};

void offer(inout LampChoice choice, const LightSample lamp, vec3 normal) {
    const float share = average(lamp.weight) * max(dot(lamp.direction, normal), 0);
    if (lamp.density > 0 || !(share > 0)) return;
    choice.total += share;
    if (!choose_first(choice.u, share / choice.total)) return;
    choice.chosen = lamp;
    choice.chosen.weight /= share;
}

// A path's own choice among all lights would often pass over the sun, whose patches light many a room.
LightSample choose_lamp(const Receiver receiver, const Path path) {
    const vec4 u = sample_set(parameters.scene.sobol, path.source, light_set(path));
    LampChoice choice = LampChoice(LightSample(receiver.normal, 0, vec3(0), 0), 0, u.w);
    GatherSettings settings = parameters.gather.settings;
    offer(choice, LightSample(settings.sun, kFarthest, settings.sun_irradiance, 0), receiver.normal);
    for (uint sun = 0u; sun < parameters.scene.lights.sun_count; ++sun)
        offer(choice, sample_sun(parameters.scene.lights, sun, u.xy), receiver.normal);

    uint first = 0u, end = parameters.scene.lights.point_count;
    float chance = 1;
    if (end > kMostListedLamps) {
        const uint key = sample_key(path.source, light_set(path));
        const LightNode leaf =
            parameters.scene.lights.nodes.at[choose_light_leaf(parameters.scene.lights, receiver, u.z, key, chance)];
        first = leaf.index;
        end = leaf.triangle == kNone ? first + 1u : first;
    }
    for (uint point = first; point < end; ++point) {
        LightSample lamp = sample_placed_light(parameters.scene.lights, point, receiver.position, u.xy);
        lamp.weight /= chance;
        offer(choice, lamp, receiver.normal);
    }
    choice.chosen.weight *= choice.total;
    return choice.chosen;
}

bool can_be_cached(const Contact contact, const Path path) {
    const Surface surface = contact.surface;
    if (surface.emission != vec3(0) || surface.transmission > 0 || surface.subsurface > 0) return false;
    // What metal shows depends on where it is seen from.
    return surface.metallic < 0.5 || (!path.is_sharp && square(surface.roughness) > kLeastAlpha);
}

void join_cache(uint ray, const Contact contact, const Path path, const Intersection hit) {
    const float pixel =
        metres_per_pixel(parameters.settings, distance(contact.point.position, parameters.settings.camera.position));
    const float width =
        parameters.gather.settings.blur *
        max(kCellPerMetre * hit.distance, (path.is_sharp ? kLeastSharpCellPixels : kLeastCellPixels) * pixel);
    const int level = cell_level(width) & ~1;
    ivec3 cell;
    find_cell(parameters.gather.cache, contact.point.position, level, cell);
    const uint kind = cell_kind(level, contact.face_normal, 1.2) | path.bounces << 17;
    parameters.gather.rays.at[ray].cell =
        join_cell(parameters.gather.cache, cell_key(cell, kind), parameters.gather.rays.at[ray].priority);
    parameters.gather.rays.at[ray].position = contact.point.position;
    parameters.gather.rays.at[ray].cell_kind = kind;
}

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index >= parameters.counts.at[parameters.step].paths) return;
    uint place;
    Path path = load_path(index, place);
    const Intersection hit = load_hit(index);
    if (place % kPlacesPerRay == kTrainerPlace || hit.triangle == kNone || path.medium != kNone ||
        path.bounces >= parameters.settings.bounces) {
        return;
    }
    Contact contact = contact_at(parameters.scene, hit, path.direction);
    if (!can_be_cached(contact, path)) return;

    gather_sized_lights(parameters.scene, hit, path);
    if (is_first_leg(path, place)) {
        add_found_light(place, path.gathered.rgb, false);
        path.gathered = vec4(0);
    }
    if (!path.is_sharp) contact.surface.roughness = max(contact.surface.roughness, parameters.settings.least_roughness);
    const Bsdf bsdf = make_bsdf(parameters.scene, contact, -path.direction);
    const Receiver receiver = Receiver(leaving_point(contact.point, contact.face_normal), contact.face_normal);
    const LightSample lamp = choose_lamp(receiver, path);
    const ShadowRay shadow = ShadowRay(receiver.position, lamp.distance, lamp.direction,
                                       path.throughput * evaluate_bsdf(bsdf, lamp.direction).value * lamp.weight, true);
    if (shadow.distance == 0) gather(path, shadow.radiance);
    if (path.gathered != vec4(0)) parameters.gathered.at[place] += path.gathered;

    // The cache holds radiance over albedo, so it does not blur textures.
    const vec3 albedo = max(bsdf.opaque.diffuse + bsdf.opaque.lobes.specular_albedo, kLeastAlbedo);
    const uint ray = place / kPlacesPerRay;
    join_cache(ray, contact, path, hit);
    parameters.gather.rays.at[ray].weight = path.throughput * albedo;
    parameters.paths.rays.payloads.at[index].xyz = floatBitsToUint(1 / albedo);
    path.throughput = vec3(0);
    queue_rays(path, place, shadow, place, hit, shadow_coverage_key(coverage_key(path)));
}
