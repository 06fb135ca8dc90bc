// One group per square of a view follows paths for its sites' diffuse light, and for their specular light if that is
// sharp. Most paths end at once in the sky, so each thread takes one after another.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "batch/views/gather_jobs.glsl"
#include "batch/views/lights.glsl"

const bool kHasEmitters = (kFeatures & kFeatureEmitters) != 0u;
const uint kMostCrossings = 16u;
// After a diffuse bounce, the sky and textures are read blurred: this rough, and over this share of the distance.
const float kSkyBlur = 0.3;
const float kTextureBlur = 0.1;
// What a path meets is at least this rough, or a glint would be a speck that the filter spreads into a blot.
const float kLeastRoughness = 0.35;

// A path as it leaves a surface.
struct ScatteredRay {
    vec3 position;
    vec3 normal;
    vec3 direction;
    bool is_diffuse;
};

ScatteredRay scatter_ray(vec3 position, vec3 normal, vec3 face_normal, vec3 to_viewer, bool is_diffuse, float roughness,
                         vec2 chance) {
    const mat3 frame = basis_around(normal);
    const vec3 view = to_viewer * frame;
    const vec3 facet = sample_visible_normal(vec3(view.xy, max(view.z, 1e-3)), max(square(roughness), 1e-4), chance);
    vec3 direction = is_diffuse ? frame * sample_cosine(chance) : reflect(-to_viewer, frame * facet);
    // A shading normal can lean so far that the way leads into the surface.
    if (dot(direction, face_normal) < 0) direction = reflect(direction, face_normal);
    return ScatteredRay(position, normal, direction, is_diffuse);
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
vec3 emitter_light(const ScatteredRay from) {
    const GlowingTriangle emitter = choose_emitter(next_random());
    if (!is_shown(emitter.body)) return vec3(0);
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

// One light stands for all, if nothing is in its way. It is chosen by what it would give.
vec3 one_light(const Interaction interaction, ShadedPoint point, out LightSample chosen) {
    vec3 color = vec3(0);
    float total = 0;
    chosen = LightSample(vec3(0), 0, 0, 0, false);
    [[dont_unroll]] for (uint index = 0u, count = light_count(); index < count; ++index) {
        const LightResponse response = response_to_light(index, point);
        const vec3 radiance = radiance_of(response.reflected, interaction.hit.surface);
        const float weight = dot(radiance, vec3(1));
        total += weight;
        if (weight <= 0 || next_random() * total > weight) continue;
        chosen = response.light_sample;
        color = radiance / weight;
    }
    return color * total;
}

vec3 emitted_toward(const ScatteredRay from, BodyTriangle triangle, const Interaction interaction) {
    const uint flags = material_of(triangle).at[0].flags;
    if (is_culled(triangle, from.direction)) return vec3(0);
    if (!from.is_diffuse) return interaction.hit.surface.emission;
    if ((flags & kMaterialUnlit) != 0u) return vec3(0);
    if (!kHasEmitters) return interaction.hit.surface.emission;
    return interaction.hit.surface.emission *
           power_heuristic(max(dot(from.direction, from.normal), 1e-6) / kPi,
                           emitter_density(triangle, from.direction, distance(triangle.position, from.position)));
}

// It finds the mean radiance that arrives within a lobe.
struct Path {
    uint job;
    ScatteredRay from;
    RaySegment segment;
    vec3 radiance;
    vec3 throughput;
    uint bounce;
    uint crossings;
    bool is_sharp;
    bool goes_on;
    // Light that is yet to be tested by this ray, which comes before the segment.
    vec3 unshadowed;
    RaySegment shadow;
};

Path start_path(uint job) {
    const uvec2 pixel = pixel_of_job(job);
    const GatherSite own = load_site(index_of(pixel));
    const bool is_diffuse = lobe_of_job(job) == 0u;
    seed_random(pixel);
    const ScatteredRay from = scatter_ray(own.position, own.normal, own.face_normal, own.to_viewer, is_diffuse,
                                          own.roughness, stratified_pair(is_shared_job(job) ? pixel / 2u : pixel));
    const RaySegment segment = RaySegment(from.position, from.direction, 0, kEndless, 0);
    return Path(job, from, segment, vec3(0), vec3(1), 1u, 0u, !is_diffuse, true, vec3(0), segment);
}

// Casts its next ray, and returns whether that leaves a surface to shade. Shadow rays take a turn like any other, so
// that threads with either kind go through the trees together.
bool extend_path(inout Path path, out RayHit hit) {
    const bool is_shadow = path.unshadowed != vec3(0);
    if (kHasEmitters && !is_shadow && path.from.is_diffuse && path.segment.crossed == 0)
        path.radiance += path.throughput * emitter_light(path.from);
    const RaySegment ray = is_shadow ? path.shadow : path.segment;
    ray_filter = RayFilter(is_shadow, false, ray.direction, ray.crossed, kFaintestAlpha, 1);
    hit = cast_ray(ray.origin, 0, ray.far);
    const bool is_clear = hit.triangle == kNoIndex;
    if (is_shadow) {
        if (is_clear) path.radiance += path.unshadowed * ray_filter.arriving;
        path.unshadowed = vec3(0);
    } else if (is_clear) {
        const vec3 sky = reflected_environment(path.from.direction, path.from.direction, path.is_sharp ? 0 : kSkyBlur);
        path.radiance += path.throughput * sky * environment_tint();
        path.goes_on = false;
    }
    return !is_shadow && !is_clear;
}

void scatter_path(inout Path path, const RayHit hit) {
    const vec3 direction = path.from.direction;
    BodyTriangle triangle = triangle_of(hit);
    const mat2x3 blur = mat2x3(basis_around(direction)) * (hit.distance * kTextureBlur * (path.is_sharp ? 0.1 : 1));
    Interaction interaction = interaction_of(triangle, direction, blur);
    interaction.hit.surface.roughness = max(interaction.hit.surface.roughness, path.is_sharp ? 0.05 : kLeastRoughness);
    interaction.hit.surface.finish = no_finish(interaction.hit.surface.normal);
    const Surface surface = interaction.hit.surface;
    const ShadedPoint point = shaded_point(interaction.hit, -direction);

    const float alpha = kHasCutOuts ? min(surface.alpha, 1) : 1;
    path.radiance += path.throughput * alpha * emitted_toward(path.from, triangle, interaction);
    const float may_bounce = path.bounce < parameters.bounces ? alpha : 0;
    LightSample light_sample;
    const vec3 unshadowed = may_bounce * path.throughput * one_light(interaction, point, light_sample);

    // Glass is crossed in a straight line, as shadow rays cross it.
    const vec3 passed =
        kHasCutOuts ? path.throughput * (1 - alpha + alpha * transmitted_share(interaction, point)) : vec3(0);
    const vec3 diffuse = path.throughput * may_bounce * point.lobes.base * surface.color * (1 - surface.transmission);
    const vec3 specular = path.throughput * may_bounce * point.lobes.specular_albedo;
    const vec3 shares = vec3(max_of(passed), max_of(diffuse), max_of(specular));
    // Russian roulette spares a path that still carries a quarter of its light.
    const float total = max(dot(shares, vec3(1)), 0.25), choice = next_random() * total;
    path.goes_on = choice < dot(shares, vec3(1)) && path.crossings < kMostCrossings;
    if (kHasCutOuts && choice < shares.x) {
        path.throughput = passed * (total / shares.x);
        path.segment = continued(path.segment, triangle, hit.distance, direction);
        ++path.crossings;
    } else if (path.goes_on) {
        const bool is_diffuse = choice < shares.x + shares.y;
        path.throughput = is_diffuse ? diffuse * (total / shares.y) : specular * (total / shares.z);
        path.from = scatter_ray(ray_origin(interaction.frame, point.face_normal), point.normal, point.face_normal,
                                point.to_viewer, is_diffuse, point.roughness, next_random_pair());
        path.segment = RaySegment(path.from.position, path.from.direction, 0, kEndless, 0);
        path.is_sharp = path.is_sharp && !is_diffuse;
        ++path.bounce;
    }
    if (unshadowed == vec3(0)) return;
    if (light_sample.casts_shadows) {
        path.unshadowed = unshadowed;
        path.shadow = shadow_ray(light_sample, interaction.frame, next_random_pair());
    } else {
        path.radiance += unshadowed;
    }
}

void main() {
    if (!list_jobs()) return;
    Path path;
    RayHit hit;
    bool has_path = false, has_hit = false, has_work = true;
    [[dont_unroll]] while (subgroupAny(has_work)) {
        uint job;
        if (has_work && !has_path) {
            has_work = has_path = take_job(job);
            if (has_work) path = start_path(job);
        }
        if (has_path && !has_hit) has_hit = extend_path(path, hit);
        // Hits wait until a third of the threads have one to shade.
        const uint waiting = subgroupBallotBitCount(subgroupBallot(has_hit));
        const uint working = subgroupBallotBitCount(subgroupBallot(has_work));
        if (has_hit && 3u * waiting >= working) {
            scatter_path(path, hit);
            has_hit = false;
        }
        if (has_path && !path.goes_on && path.unshadowed == vec3(0)) {
            finish_job(path.job, path.radiance);
            has_path = false;
        }
    }
}
