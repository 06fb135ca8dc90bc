// One thread per pixel follows a path for its site's diffuse light, and one for its specular light if that is sharp.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "batch/views/gather_sites.glsl"
#include "batch/views/lights.glsl"

const bool kHasEmitters = (kFeatures & kFeatureEmitters) != 0u;
const uint kMostCrossings = 16u;
// After a diffuse bounce, the sky and textures are read blurred: this rough, and over this share of the distance.
const float kSkyBlur = 0.3;
const float kTextureBlur = 0.1;
// What a path meets is at least this rough, or a glint would be a speck that the filter spreads into a blot.
const float kLeastRoughness = 0.35;

// Where a path leaves a surface.
struct Departure {
    vec3 position;
    vec3 normal;
    vec3 direction;
    bool is_diffuse;
};

Departure depart(vec3 position, vec3 normal, vec3 face_normal, vec3 to_viewer, bool is_diffuse, float roughness,
                 vec2 chance) {
    const mat3 frame = basis_around(normal);
    const vec3 view = to_viewer * frame;
    const vec3 facet = sample_visible_normal(vec3(view.xy, max(view.z, 1e-3)), max(square(roughness), 1e-4), chance);
    vec3 direction = is_diffuse ? frame * sample_cosine(chance) : reflect(-to_viewer, frame * facet);
    // A shading normal can lean so far that the way leads into the surface.
    if (dot(direction, face_normal) < 0) direction = reflect(direction, face_normal);
    return Departure(position, normal, direction, is_diffuse);
}

// How likely sampling the emitters is to give a direction. Both sides of MIS take the scene's own sizes for it.
float emitter_density(BodyTriangle triangle, vec3 direction, float away) {
    const float brightness = dot(material_of(triangle).at[0].factors.emission, vec3(1));
    return parameters.scene.emitter_density * brightness * away * away / max(abs(dot(triangle.front, direction)), 1e-6);
}

GlowingTriangle choose_emitter(float chance) {
    uint before = 0u;
    for (uint step = 1u << findMSB(parameters.scene.emitter_count); step > 0u; step >>= 1) {
        const uint more = min(before + step, parameters.scene.emitter_count - 1u);
        if (more > 0u && parameters.scene.emitters.at[more - 1u].chance_so_far <= chance) before = more;
    }
    return parameters.scene.emitters.at[before];
}

// The radiance of a white matte surface, from one point of one glowing triangle.
vec3 emitter_light(const Departure from) {
    const GlowingTriangle emitter = choose_emitter(next_random());
    if (emitter.body < parameters.scene.posed_count && float_in(kVisible, emitter.body) == 0) return vec3(0);
    const vec2 chance = next_random_pair();
    BodyTriangle triangle = triangle_of(emitter.body, emitter.triangle, chance.x + chance.y > 1 ? 1 - chance : chance);
    const float away = distance(triangle.position, from.position);
    const vec3 direction = (triangle.position - from.position) / max(away, 1e-20);
    const float cosine = dot(direction, from.normal), facing = abs(dot(direction, triangle.front));
    if (cosine <= 0 || facing < 1e-4 || is_culled(triangle, direction)) return vec3(0);

    const Surface surface = surface_of(triangle, triangle.front, mat2x3(0), 1);
    const float solid_angle = triangle.area * facing / (away * away * emitter.chance);
    const vec3 radiance = surface.emission * (surface.alpha * solid_angle * cosine / kPi) *
                          power_heuristic(emitter_density(triangle, direction, away), cosine / kPi);
    if (!(max_of(radiance) > 0)) return vec3(0);
    return radiance * cast_shadow(from.position, direction, away * 0.9999 - 2 * triangle.clearance / facing);
}

// One light stands for all. It is chosen by what it would give.
vec3 one_light(const Contact contact, ShadedPoint point) {
    Lit chosen;
    vec3 color = vec3(0);
    float total = 0;
    [[dont_unroll]] for (uint index = 0u, count = light_count(); index < count; ++index) {
        const Lit lit = light_point(index, point);
        const vec3 radiance = radiance_of(lit.reflected, contact.hit.surface);
        const float weight = dot(radiance, vec3(1));
        total += weight;
        if (weight <= 0 || next_random() * total > weight) continue;
        chosen = lit;
        color = radiance / weight;
    }
    return total > 0 ? color * total * arriving_share(chosen, contact, next_random_pair()) : vec3(0);
}

vec3 emitted_toward(const Departure from, BodyTriangle triangle, const Contact contact) {
    const uint flags = material_of(triangle).at[0].flags;
    if (is_culled(triangle, from.direction)) return vec3(0);
    if (!from.is_diffuse) return contact.hit.surface.emission;
    if ((flags & kMaterialUnlit) != 0u) return vec3(0);
    if (!kHasEmitters) return contact.hit.surface.emission;
    return contact.hit.surface.emission *
           power_heuristic(max(dot(from.direction, from.normal), 1e-6) / kPi,
                           emitter_density(triangle, from.direction, distance(triangle.position, from.position)));
}

// The mean radiance that arrives within a lobe.
vec3 follow_path(Departure from) {
    vec3 sum = vec3(0), throughput = vec3(1);
    bool is_sharp = !from.is_diffuse;
    Sight sight = Sight(from.position, from.direction, 0, kEndless, 0);
    [[dont_unroll]] for (uint bounce = 1u, crossings = 0u;;) {
        if (kHasEmitters && from.is_diffuse && sight.crossed == 0) sum += throughput * emitter_light(from);
        const RayHit hit = cast_sight(sight, false, kFaintestAlpha);
        if (hit.triangle == kNoIndex) {
            const vec3 sky = reflected_environment(from.direction, from.direction, is_sharp ? 0 : kSkyBlur);
            return sum + throughput * sky * environment_tint();
        }
        BodyTriangle triangle = triangle_of(hit);
        const float away = hit.distance;
        const mat2x3 blur = mat2x3(basis_around(from.direction)) * (away * kTextureBlur * (is_sharp ? 0.1 : 1));
        Contact contact = contact_of(triangle, from.direction, blur);
        contact.hit.surface.roughness = max(contact.hit.surface.roughness, is_sharp ? 0.05 : kLeastRoughness);
        contact.hit.surface.finish = no_finish(contact.hit.surface.normal);
        const Surface surface = contact.hit.surface;
        const ShadedPoint point = shaded_point(contact.hit, -from.direction);

        const float alpha = kHasCutOuts ? min(surface.alpha, 1) : 1;
        sum += throughput * alpha * emitted_toward(from, triangle, contact);
        const float may_bounce = bounce < parameters.bounces ? alpha : 0;
        if (may_bounce > 0) sum += throughput * alpha * one_light(contact, point);

        // Glass is crossed in a straight line, as shadow rays cross it.
        const vec3 passed = kHasCutOuts ? 1 - alpha + alpha * transmitted_share(contact, point) : vec3(0);
        const vec3 diffuse = may_bounce * point.lobes.base * surface.color * (1 - surface.transmission);
        const vec3 specular = may_bounce * point.lobes.specular_albedo;
        const vec3 shares =
            vec3(max_of(throughput * passed), max_of(throughput * diffuse), max_of(throughput * specular));
        // Russian roulette spares a path that still carries a quarter of its light.
        const float total = max(dot(shares, vec3(1)), 0.25), choice = next_random() * total;
        if (choice >= dot(shares, vec3(1)) || crossings == kMostCrossings) return sum;
        if (choice < shares.x) {
            throughput *= passed * (total / shares.x);
            sight = continued(sight, triangle, away, from.direction);
            ++crossings;
            continue;
        }
        const bool is_diffuse = choice < shares.x + shares.y;
        throughput *= is_diffuse ? diffuse * (total / shares.y) : specular * (total / shares.z);
        from = depart(leaving_point(contact, point.face_normal), point.normal, point.face_normal, point.to_viewer,
                      is_diffuse, point.roughness, next_random_pair());
        sight = Sight(from.position, from.direction, 0, kEndless, 0);
        is_sharp = is_sharp && !is_diffuse;
        ++bounce;
    }
}

void main() {
    Pixel pixel;
    if (!find_view(pixel) || !pixel.is_in_picture) return;
    seed_random(pixel.place);
    uvec2 light = uvec2(0);
    [[dont_unroll]] for (int lobe = 0; lobe < 2; ++lobe) {
        const GatherSite own = load_site(pixel.index);
        if (!own.exists || (lobe == 1 && own.specular_weight == vec3(0))) break;
        light[lobe] = encode_logluv(follow_path(depart(own.position, own.normal, own.face_normal, own.to_viewer,
                                                       lobe == 0, own.roughness, stratified_pair(pixel.place))));
    }
    parameters.images.gathered.at[pixel.index] = light;
}
