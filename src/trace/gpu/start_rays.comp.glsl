#version 460
#extension GL_GOOGLE_include_directive : require
// Starts each request's rays, from where its camera ray ended.
layout(constant_id = 1) const uint kUsedMaps = 0xffffu;
layout(constant_id = 2) const bool kHasSolidGlass = false;
#define USED_MAPS kUsedMaps

#include "trace/gpu/gather.glsl"

layout(local_size_x = kWaveGroupSize) in;

// Pixels by which a level of detail may be off the surface that rays hit.
const float kSurfaceTolerance = 2;
// A point in the air stops this share of the way to a surface.
const float kShortOfSurface = 0.95;

// A white surface where the request is, with no lobes yet. `hit` becomes the triangle that rays leave, if any.
Contact contact_for(const GatherRequest request, const Path camera, inout Intersection hit) {
    float metres = request.distance / dot(camera.direction, parameters.settings.camera.axes[2]);
    const float pixel = metres_per_pixel(parameters.settings, metres);
    vec3 face_normal = unpack_direction(request.face_normal, 16), normal = unpack_direction(request.normal, 16);
    const float tolerance = kSurfaceTolerance * pixel / max(abs(dot(face_normal, camera.direction)), 0.1);
    if (request.kind == kInAir && hit.triangle != kNone) metres = min(metres, kShortOfSurface * hit.distance);

    Contact contact;
    if (request.kind != kInAir && hit.triangle != kNone && hit.distance < metres + tolerance) {
        contact.point = triangle_point(parameters.scene, hit, placement_of(parameters.scene, hit).flags);
        face_normal = contact.point.front * (dot(contact.point.front, camera.direction) < 0 ? 1 : -1);
        // Several pixels share diffuse rays, and each tilts their light by its own normal.
        if (request.diffuse_rays > 0u) normal = vertex_normal_at(parameters.scene, hit, face_normal);
    } else {
        const vec3 position = camera.origin + camera.direction * metres;
        contact.point = TrianglePoint(position, 0.1 * pixel, face_normal, 0);
        hit.triangle = kNone;
    }
    contact.face_normal = contact.smooth_normal = face_normal;
    contact.hit = hit;
    contact.placement.flags = 0u;
    contact.is_front = true;
    contact.optics.flags = 0u;
    contact.surface = black_surface(dot(normal, face_normal) < 0 ? -normal : normal);
    contact.surface.color = vec3(1);
    contact.surface.roughness = request.roughness;
    return contact;
}

// `number` counts the request's rays of one lobe.
Path start_ray(const GatherRequest request, Path camera, uint ray, uint number, bool is_specular) {
    camera.source = make_sampler(parameters.settings.seed, uint(is_specular), request.first_sample + number);
    parameters.gather.rays.at[ray].cell = kNone;
    parameters.gather.rays.at[ray].source = uvec2(camera.source.seed, camera.source.reversed_index);
    parameters.gather.rays.at[ray].priority = hash_pair(hash_pair(request.key, parameters.settings.seed),
                                                        2u * (request.first_sample + number) + uint(is_specular));
    [[unroll]] for (uint place = 0u; place < kPlacesPerRay; ++place)
        parameters.gathered.at[kPlacesPerRay * ray + place] = vec4(0);
    return camera;
}

void leave_surface(const GatherRequest request, const Path camera, const Intersection hit, Contact contact,
                   uint number) {
    const uint ray = request.first_ray + number, place = kPlacesPerRay * ray;
    const bool is_specular = number >= request.diffuse_rays;
    Path path = start_ray(request, camera, ray, is_specular ? number - request.diffuse_rays : number, is_specular);
    contact.surface.metallic = is_specular ? 1 : 0;
    contact.surface.subsurface = is_specular ? 0 : request.subsurface;
    if (request.kind == kInAir) {
        contact.face_normal = vec3(equal(uvec3(number / 2u % 3u), uvec3(0, 1, 2))) * (number % 2u == 0u ? 1 : -1);
        contact.surface.normal = contact.smooth_normal = contact.face_normal;
    }
    if (USES_FINISHES && is_specular && request.grain != 0u) {
        contact.surface.finish.grain = unpack_direction(request.grain, 12);
        contact.surface.finish.anisotropy = unpackUnorm4x8(request.grain).a;
    }
    const bool is_sheen = USES_FINISHES && !is_specular && request.sheen_roughness > 0;
    if (is_sheen) {
        contact.surface.color = vec3(0);
        contact.surface.finish.sheen = vec3(1);
        contact.surface.finish.sheen_roughness = request.sheen_roughness;
    }
    const Bsdf bsdf = make_bsdf(parameters.scene, contact, -camera.direction);
    if (is_sheen) path.throughput /= max(bsdf.finish.lobes.sheen.albedo, 1e-4);

    ShadowRay shadow = connect_to_light(parameters.scene, contact, bsdf, path);
    if (is_lit_otherwise(shadow)) shadow.radiance = vec3(0);
    if (shadow.distance == kFarthest) parameters.gathered.at[place + kSampledPlace].w = 1;
    const uint shadow_key = shadow_coverage_key(coverage_key(path));
    scatter(parameters.scene, hit, contact, bsdf, path);
    parameters.gather.rays.at[ray].directions =
        pack_direction(path.direction, 8) | pack_direction(direction_or(shadow.direction, path.direction), 8) << 16;
    queue_rays(path, place, shadow, place + kSampledPlace, hit, shadow_key);
}

// The surface's reflection is another request's, so this ray always refracts. Returns false if there is no solid.
bool enter_glass(const GatherRequest request, const Path camera, const Intersection hit) {
    Path path = start_ray(request, camera, request.first_ray, 0u, true);
    if (hit.triangle == kNone) return false;
    const Contact contact = contact_at(parameters.scene, hit, camera.direction);
    const Bsdf bsdf = make_bsdf(parameters.scene, contact, -camera.direction);
    if ((contact.optics.flags & kVolume) == 0u || bsdf.glass == 0) return false;

    const vec2 u = sample_set(parameters.scene.sobol, path.source, bounce_set(path)).xy;
    const vec3 facet =
        bsdf.opaque.alpha > 0 ? sample_visible_normal(bsdf.opaque.view, bsdf.opaque.alpha, u) : vec3(0, 0, 1);
    BsdfSample chosen = sample_glass(bsdf, facet, kJustUnderOne);
    const vec3 local = chosen.direction;
    chosen.direction = bsdf.frame * local;
    if (!sides_agree(bsdf, local, chosen.direction)) return false;
    chosen.weight *= 1 - glass_reflectance(bsdf, dot(bsdf.opaque.view, facet));
    follow(hit, contact, bsdf, chosen, path);
    queue_rays(path, kPlacesPerRay * request.first_ray, ShadowRay(vec3(0), 0, vec3(0), vec3(0), false), 0u, hit, 0u);
    return true;
}

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index >= parameters.counts.at[0].paths) return;
    const GatherRequest request = parameters.gather.queue.requests.at[index];
    const Path camera = camera_path_through(parameters.settings, request.place, Sampler(0u, 0u));
    Intersection hit = load_hit(index);
    if (kHasSolidGlass && request.kind == kThroughGlass) {
        if (!enter_glass(request, camera, hit)) parameters.gather.queue.requests.at[index].specular_rays = 0u;
        return;
    }
    const Contact contact = contact_for(request, camera, hit);
    parameters.gather.queue.requests.at[index].normal = pack_direction(contact.surface.normal, 16);
    [[dont_unroll]] for (uint number = 0u; number < request.diffuse_rays + request.specular_rays; ++number)
        leave_surface(request, camera, hit, contact, number);
}
