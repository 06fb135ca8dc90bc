#version 460
#extension GL_GOOGLE_include_directive : require
// Answers each request with the mean of its rays.
#include "trace/gpu/gather.glsl"

layout(local_size_x = kWaveGroupSize) in;

// A grazing ray says little about how light changes with the normal, and would make that noisy.
const float kLeastSlopeCosine = 0.25;

// The sum of a cell's trainers, and their number.
vec4 trained_light(uint slot) {
    return vec4(parameters.gather.cache_sums.at[slot].xyz / steps_per_radiance(slot),
                parameters.gather.cache.cells.at[slot].count);
}

// Between the eight nearest cells, for a ray whose end is seen sharply.
vec4 smooth_trained_light(const GatherRay ray) {
    ivec3 cell;
    const vec3 place = find_cell(parameters.gather.cache, ray.position, level_of_kind(ray.cell_kind), cell) - 0.5;
    vec4 sum = vec4(0);
    [[dont_unroll]] for (int corner = 0; corner < 8; ++corner) {
        const ivec3 step = (ivec3(corner, corner >> 1, corner >> 2) & 1) + ivec3(floor(place));
        const uint slot = slot_of_cell(parameters.gather.cache, cell_key(cell + step, ray.cell_kind));
        const vec3 nearness = 1 - abs(place - step);
        if (slot != kNoSlot) sum += trained_light(slot) * nearness.x * nearness.y * nearness.z;
    }
    return sum;
}

struct LobeLight {
    vec4 indirect;  // With their variances.
    vec4 direct;
    vec3 slope;
};

vec3 slope_from(vec3 radiance, uint direction, vec3 normal) {
    const vec3 toward = unpack_direction(direction, 8);
    const float cosine = dot(toward, normal);
    return (toward - normal * cosine) * (average(radiance) / max(abs(cosine), kLeastSlopeCosine));
}

vec4 with_square(vec3 radiance) {
    return vec4(radiance, square(min(average(radiance), 1e15)));
}

// One ray alone is taken to be as uncertain as it is bright.
vec4 mean_and_variance(vec4 sums, uint count) {
    const vec4 mean = sums / count;
    return vec4(mean.rgb, count > 1u ? (mean.w - with_square(mean.rgb).w) / (count - 1u) : mean.w);
}

void add_round(uint index, vec4 value) {
    Vec4s channels = parameters.gather.settings.channels;
    const float share = 1.0 / (parameters.gather.settings.round + 1u);
    if (share < 1) {
        const vec4 before = channels.at[index];
        value = vec4(mix(before.rgb, value.rgb, share), before.w * square(1 - share) + value.w * square(share));
    }
    channels.at[index] = vec4(value.rgb, max(value.w, kLeastVariance));
}

LobeLight mean_light(const GatherRequest request, bool is_specular) {
    const uint first = request.first_ray + (is_specular ? request.diffuse_rays : 0u);
    const uint count = is_specular ? request.specular_rays : request.diffuse_rays;
    const vec3 normal = unpack_direction(request.normal, 16);
    LobeLight sum = LobeLight(vec4(0), vec4(0), vec3(0));
    for (uint number = first; number < first + count; ++number) {
        const GatherRay ray = parameters.gather.rays.at[number];
        vec4 bounced = parameters.gathered.at[kPlacesPerRay * number + kBouncedPlace];
        if (ray.cell != kNone) {
            const vec4 trained = is_specular && count == 1u ? smooth_trained_light(ray) : trained_light(ray.cell);
            bounced.rgb += ray.weight * trained.rgb / trained.w;
        }
        bounced = finite_or_black(bounced);
        const vec4 found = finite_or_black(parameters.gathered.at[kPlacesPerRay * number + kFoundPlace]);
        const vec4 sampled = finite_or_black(parameters.gathered.at[kPlacesPerRay * number + kSampledPlace]);
        // The sky is too wide for its diffuse light to have sharp shadows.
        const vec2 is_wide = is_specular ? vec2(0) : min(vec2(found.w, sampled.w), 1);
        sum.indirect += with_square(bounced.rgb + found.rgb * is_wide.x + sampled.rgb * is_wide.y);
        sum.direct += with_square(found.rgb * (1 - is_wide.x) + sampled.rgb * (1 - is_wide.y));
        if (is_specular) continue;
        sum.slope += slope_from(bounced.rgb + found.rgb, ray.directions, normal) +
                     slope_from(sampled.rgb, ray.directions >> 16, normal);
    }
    return LobeLight(mean_and_variance(sum.indirect, count), mean_and_variance(sum.direct, count), sum.slope / count);
}

void main() {
    if (gl_GlobalInvocationID.x >= parameters.gather.queue.counts.at[0].requests) return;
    const GatherRequest request = parameters.gather.queue.requests.at[gl_GlobalInvocationID.x];
    const uint first = kGatherChannels * request.target;
    vec4 radiance = vec4(0);
    [[dont_unroll]] for (uint lobe = kIndirectDiffuse; lobe <= kIndirectSpecular; ++lobe) {
        const bool is_specular = lobe == kIndirectSpecular;
        if ((is_specular ? request.specular_rays : request.diffuse_rays) == 0u) continue;
        const LobeLight light = mean_light(request, is_specular);
        radiance = vec4(light.indirect.rgb + light.direct.rgb, 1);
        if (request.kind != kForChannels) break;
        add_round(first + lobe, light.indirect);
        add_round(first + lobe + kDirectDiffuse, light.direct);
        if (!is_specular) add_round(first + kDiffuseSlope, vec4(light.slope, 0));
    }
    if (request.kind != kForChannels) parameters.gather.settings.radiances.at[request.target] = radiance;
}
