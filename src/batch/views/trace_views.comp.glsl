// One thread per pixel follows the camera's ray through see-through surfaces, lights each, and writes the passes.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "batch/views/first_hits.glsl"
#include "batch/views/gather_sites.glsl"
#include "batch/views/labels.glsl"
#include "batch/views/lights.glsl"
#include "render/post/picture.glsl"

layout(constant_id = 3) const bool kGathers = false;
layout(constant_id = 4) const bool kKnowsFirstHits = false;

const int kMostLayers = 16;
const float kLeastThroughput = 1.0 / 1024;
// With one sample, a path would give a broad and faint reflection more noise than shape. It takes the diffuse light.
const float kSharpestSkipped = 0.35;
const float kFaintShare = 0.25;

// What the surfaces so far give, and do to the light from behind them.
struct LayerStack {
    vec3 radiance;
    vec3 throughput;
    vec3 absorption;  // Per metre, of the solid that the ray is in.
    bool is_in_solid;
    bool is_bent;
    GatherSite gathering;
};

vec3 direct_light(const Interaction interaction, ShadedPoint point, uvec2 pixel) {
    vec3 sum = vec3(0);
    [[dont_unroll]] for (uint index = 0u, count = light_count(); index < count; ++index) {
        const LightResponse response = response_to_light(index, point);
        const vec3 radiance = radiance_of(response.reflected, interaction.hit.surface);
        if (radiance == vec3(0)) continue;
        sum += radiance * (kKnowsFirstHits
                               ? parameters.images.lit.at[index_of(pixel)] >> index & 1u
                               : arriving_share(response.light_sample, interaction.frame, stratified_pair(pixel)));
    }
    return sum;
}

// The last surface is the site. Those before it take its diffuse light.
void move_site(inout GatherSite own, const Interaction interaction, ShadedPoint point, vec3 weight) {
    const Surface surface = interaction.hit.surface;
    vec3 diffuse = point.lobes.base * surface.color * (1 - surface.transmission),
         specular = point.lobes.specular_albedo;
    float roughness = point.roughness;
    if (shows_finish(point)) {
        diffuse += point.finish.sheen.albedo + point.finish.backlight;
        specular += point.finish.brushed.albedo;
        if (point.finish.coat.albedo != vec3(0) && roughness > kRoughestTraced / 2) {
            diffuse += specular;
            specular = vec3(0);
            roughness = point.coat_roughness;
        }
        specular += point.finish.coat.albedo;
    }
    if (parameters.sample_count == 1u && roughness > kSharpestSkipped &&
        max_of(specular) < kFaintShare * max_of(diffuse))
        roughness = 1;
    const float traced = roughness < kRoughestTraced ? 1 : 0;
    own = GatherSite(true, ray_origin(interaction.frame, point.face_normal), point.normal, roughness, point.face_normal,
                     point.to_viewer,
                     own.diffuse_weight + own.specular_weight + weight * (diffuse + specular * (1 - traced)),
                     weight * specular * traced);
}

void cross_medium(inout LayerStack layers, vec3 direction, float metres) {
    if (kHasCutOuts) layers.throughput *= exp(-layers.absorption * metres);
    if (ENVIRONMENT.haze_per_metre == 0) return;
    const float clear = exp(-metres * ENVIRONMENT.haze_per_metre);
    layers.radiance += layers.throughput * haze_color(-direction) * environment_tint() * (1 - clear);
    layers.throughput *= clear;
}

// Returns the way on.
vec3 refract_ray(inout LayerStack layers, MaterialAddress material, const Interaction interaction, vec3 direction) {
    const bool leaves = interaction.hit.from_behind;
    const float ior = material.at[0].ior;
    const vec3 normal = dot(interaction.hit.surface.normal, direction) < 0 ? interaction.hit.surface.normal
                                                                           : interaction.hit.face_normal;
    const vec3 bent = refract(direction, normal, leaves ? ior : 1 / ior);
    layers.is_bent = true;
    layers.is_in_solid = !leaves || bent == vec3(0);
    layers.absorption = layers.is_in_solid ? material.at[0].absorption : vec3(0);
    return normalize(bent == vec3(0) ? reflect(direction, normal) : bent);
}

// Returns the way on.
vec3 add_surface(inout LayerStack layers, MaterialAddress material, const Interaction interaction, vec3 direction,
                 uvec2 pixel) {
    const Surface surface = interaction.hit.surface;
    const bool is_solid = kHasCutOuts && surface.transmission > 0 && surface.thickness > 0;
    // A solid's front face has all of its colour and reflections.
    if (is_solid && interaction.hit.from_behind) return refract_ray(layers, material, interaction, direction);

    const ShadedPoint point = shaded_point(interaction.hit, -direction);
    const float alpha = kHasCutOuts ? min(surface.alpha, 1) : 1;
    const vec3 weight = layers.throughput * alpha;
    layers.radiance += weight * surface.emission;
    if (kGathers) {
        move_site(layers.gathering, interaction, point, weight);
    } else {
        layers.radiance += weight * environment_tint() * radiance_of(ambient_light(point, surface.occlusion), surface);
    }
    layers.throughput *= kHasCutOuts ? 1 - alpha + alpha * transmitted_share(interaction, point) : vec3(0);
    layers.radiance += weight * direct_light(interaction, point, pixel);
    return is_solid ? refract_ray(layers, material, interaction, direction) : direction;
}

// Across one pixel's filter, at a distance along the ray.
mat2x3 filter_offsets(const CameraModel camera, vec3 direction, float away) {
    const mat3 axes = sees_around(camera) ? basis_around(direction) : camera.axes;
    const float reach = camera.type == kParallelCamera ? 1 : away * depth_per_metre(camera, direction);
    const vec2 metres = parameters.footprint * abs(reach) / camera.focal_length;
    return mat2x3(axes[0] * metres.x, axes[1] * metres.y);
}

// Of a transparent background, alpha can pass only what is neither bent nor tinted.
vec4 over_background(const LayerStack layers, vec3 direction, const CameraModel camera) {
    if (layers.throughput == vec3(0)) return vec4(layers.radiance, 1);
    const float radians = camera.type == kParallelCamera ? 1e-9 : pixel_size_at(camera, parameters.footprint);
    vec4 background = background_along(direction, radians);
    background.rgb *= environment_tint();
    if (!kHasCutOuts || background.a == 1)
        return vec4(layers.radiance + layers.throughput * background.rgb, background.a);
    const float clear = layers.is_bent ? 0 : min(-max_of(-layers.throughput), 1);
    const vec3 sky = reflected_environment(direction, direction, 0) * environment_tint();
    return vec4(layers.radiance + (layers.throughput - clear) * sky, 1 - clear);
}

void main() {
    Pixel pixel;
    if (!find_view(pixel) || !pixel.is_in_picture) return;
    const CameraModel camera = this_camera();
    const CameraRay ray = ray_of_sample(camera, pixel.place);
    RaySegment segment = segment_along(camera, ray);

    LayerStack layers = LayerStack(vec3(0), vec3(1), vec3(0), false, false, no_site());
    bool needs_labels = parameters.sample_number == 0u;
    float travelled = 0;
    // Looking up which way each triangle faces is slow, so it is done only once the ray has met a back face.
    bool has_met_back_face = false;
    [[dont_unroll]] for (int layer = 0; ray.is_in_image;) {
        BodyTriangle triangle;
        float away;
        if (kKnowsFirstHits) {
            const uint64_t hit = parameters.images.first_hits.at[pixel.index];
            if (hit == kNoSurface) break;
            triangle = unpack_hit(hit, ray);
            away = dot(triangle.position - ray.origin, ray.direction);
        } else {
            const RayHit hit = cast_segment(segment, has_met_back_face && !layers.is_in_solid, kFaintestAlpha);
            if (hit.triangle == kNoIndex) break;
            triangle = triangle_of(hit);
            away = hit.distance;
            if (!has_met_back_face && !layers.is_in_solid && is_culled(triangle, segment.direction)) {
                has_met_back_face = true;
                continue;
            }
        }
        travelled += away;
        const Interaction interaction =
            interaction_of(triangle, segment.direction, filter_offsets(camera, ray.direction, travelled));
        if (needs_labels && interaction.hit.surface.alpha >= 0.5) {
            write_labels(pixel.index, labels_of(triangle, interaction, camera));
            needs_labels = false;
        }
        cross_medium(layers, segment.direction, away);
        const vec3 onward = add_surface(layers, material_of(triangle), interaction, segment.direction, pixel.place);
        if (!kHasCutOuts || max_of(layers.throughput) < kLeastThroughput || ++layer == kMostLayers) {
            layers.throughput = vec3(0);
            break;
        }
        segment = continued(segment, triangle, away, onward);
    }
    if (needs_labels) write_labels(pixel.index, kNothing);

    const vec4 radiance = ray.is_in_image ? min(over_background(layers, segment.direction, this_camera()), kBrightest)
                                          : vec4(0, 0, 0, ENVIRONMENT.background_alpha);
    if (kGathers) store_site(pixel.index, layers.gathering);
    if (IS_SET(parameters.images.radiances)) {
        parameters.images.radiances.at[pixel.index] = radiance;
    } else {
        parameters.images.colors.at[pixel.index] =
            srgb_bytes(displayed(radiance, parameters.gain, parameters.grade), radiance.a);
    }
}
