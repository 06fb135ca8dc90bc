// A particle on the screen.
#ifndef DEWDROP_RENDER_SPRITE_GLSL
#define DEWDROP_RENDER_SPRITE_GLSL

#include "render/environment/environment.glsl"
#include "render/gi/gathered_light.glsl"
#include "render/lighting/direct.glsl"
#include "render/particles/flight.glsl"

// Pixels. A smaller particle would flicker between pixel centres, so it is drawn this large and fainter.
const float kLeastSpriteRadius = 0.9;

struct Sprite {
    vec4 color;  // Not multiplied by its opacity, which is in alpha.
    vec4 axes;   // Two rows that take pixels from the centre to the unit disc.
    vec2 center;
    float distance_ahead;
    float softness;  // Metres in front of a surface over which it fades.
    float phase;     // The share of its life that has passed.
    float variant;
    float level;  // Of the texture.
    uint emitter;
};

// `pixels` is the first and the last that it may cover. Its colour is not yet lit.
bool find_sprite(Emitters emitter, uint emitter_index, Particle particle, out Sprite sprite, out ivec4 pixels) {
    const float ahead = distance_ahead_of(parameters.view, particle.position);
    const float phase = min(particle.age / particle.life, 1);
    const float metres = particle_radius(emitter, particle, phase);
    const float true_radius = metres / metres_per_pixel(parameters.view, ahead);
    const float radius = max(true_radius, kLeastSpriteRadius);
    // It fades as the camera passes through it.
    const float clear_of_eye = clamp((ahead - parameters.view.near) / max(metres, 1e-20) - 1, 0, 1);

    vec2 center = project(parameters.view.to_screen, particle.position);
    const float angle = particle_angle(emitter, particle);
    vec2 up = vec2(sin(angle), -cos(angle));
    float half_streak = 0;
    const vec3 tail = particle.position - particle.velocity * min(EMITTER.streak, particle.age);
    if (EMITTER.streak > 0 && distance_ahead_of(parameters.view, tail) > ahead / 4) {
        const vec2 streak = (center - project(parameters.view.to_screen, tail)) / 2;
        half_streak = length(streak);
        if (half_streak > 1e-3) up = streak / half_streak;
        center -= streak;
    }
    const vec2 right = vec2(-up.y, up.x), half_size = vec2(radius, radius + half_streak);
    const float faintness = true_radius * (true_radius + half_streak) / (half_size.x * half_size.y);

    sprite = Sprite(vec4(CURVE_AT(EMITTER.colors, EMITTER.key_counts.y, phase),
                         CURVE_AT(EMITTER.opacities, EMITTER.key_counts.z, phase) * faintness * clear_of_eye),
                    vec4(right / half_size.x, -up / half_size.y), center, ahead, metres, phase, particle.traits.w,
                    log2(EMITTER.frame_texels / (2 * radius)), emitter_index);
    // A texture fills the square around the disc.
    const vec2 across = right * half_size.x, along = up * half_size.y;
    const vec2 reach = EMITTER.texture == kNoTexture ? sqrt(across * across + along * along) : abs(across) + abs(along);
    const vec2 size = parameters.view.size;
    pixels =
        ivec4(ceil(clamp(center - reach - 0.5, vec2(0), size)), floor(clamp(center + reach - 0.5, vec2(-1), size - 1)));
    return sprite.color.a > 0 && ahead <= parameters.view.reach && all(lessThanEqual(pixels.xy, pixels.zw));
}

void light_sprite(inout Sprite sprite, vec3 position) {
    const vec3 to_viewer =
        is_parallel(parameters.view) ? -parameters.view.forward : normalize(parameters.view.eye - position);
    if (parameters.particles.emitters.at[sprite.emitter].lit != 0u) {
        const vec3 ambient = parameters.gathered.farthest_air > 0
                                 ? gathered_in_air(sprite.center, distance_ahead_of(parameters.view, position))
                                 : (diffuse_environment(vec3(0, 1, 0)) + diffuse_environment(to_viewer) +
                                    diffuse_environment(-to_viewer)) /
                                       3;
        // Lights and shadows are known only within the view.
        const vec2 pixel = clamp(sprite.center, vec2(0), parameters.view.size - 1);
        const vec3 in_view =
            point_along(pixel_ray(parameters.view, pixel), distance_ahead_of(parameters.view, position));
        sprite.color.rgb *= ambient + direct_light(point_in_air(in_view, to_viewer), uvec2(pixel)).reflected.diffuse;
    }
    sprite.color.rgb =
        mix(sprite.color.rgb * clear_share(position, to_viewer), through_haze(sprite.color.rgb, position, to_viewer),
            parameters.particles.emitters.at[sprite.emitter].hiding);
}

vec4 flipbook_frame(uint emitter, vec2 uv, uint frame, float level) {
    const uvec2 frames = parameters.particles.emitters.at[emitter].flipbook;
    const uint last = min(frame, frames.x * frames.y - 1u);
    // Half a texel in from the frame's edges, so that its neighbours do not bleed into it.
    const float margin = min(0.5 * exp2(max(level, 0)) / parameters.particles.emitters.at[emitter].frame_texels, 0.5);
    const vec4 texel =
        textureLod(textures[nonuniformEXT(parameters.particles.emitters.at[emitter].texture)],
                   (clamp(uv, margin, 1 - margin) + uvec2(last % frames.x, last / frames.x)) / frames, level);
    return vec4(texel.rgb, 1) * texel.a;
}

// What a pixel hides of a particle: the opaque surface, and the see-through ones in front of it.
struct Obstacles {
    float surface;  // Metres ahead.
    vec2 front;     // See SeeThroughLayers::fronts.
};

Obstacles obstacles_at(uint pixel) {
    const float surface = parameters.gbuffer.distances.at[pixel];
    Obstacles obstacles = Obstacles(surface > 0 ? surface : 1e30, vec2(0, 1));
    if (IS_SET(parameters.layers.fronts)) obstacles.front = parameters.layers.fronts.at[pixel];
    return obstacles;
}

// Where a pixel's centre lies in a sprite, from -1 to 1 each way.
vec2 place_in_sprite(vec4 axes, vec2 center, ivec2 pixel) {
    return (pixel + 0.5 - center) * mat2(axes);
}

// Radiance multiplied by coverage, and that coverage.
vec4 sprite_fragment(Sprite sprite, vec2 place, Obstacles obstacles) {
    float cover = sprite.color.a * clamp((obstacles.surface - sprite.distance_ahead) / sprite.softness + 0.5, 0, 1);
    if (sprite.distance_ahead > obstacles.front.x) cover *= obstacles.front.y;
    if (parameters.particles.emitters.at[sprite.emitter].texture != kNoTexture) {
        const uvec2 frames = parameters.particles.emitters.at[sprite.emitter].flipbook;
        const float frame = max(sprite.phase * frames.x * frames.y - 0.5, 0);
        return vec4(sprite.color.rgb, 1) * cover *
               mix(flipbook_frame(sprite.emitter, place / 2 + 0.5, uint(frame), sprite.level),
                   flipbook_frame(sprite.emitter, place / 2 + 0.5, uint(frame) + 1u, sprite.level), fract(frame));
    }
    const float billow = parameters.particles.emitters.at[sprite.emitter].billow;
    const vec2 puff = puff_at(place, billow, sprite.variant, sprite.phase);
    // Lumps are brighter on top, as if lit from above.
    const float shade =
        billow > 0 ? 1 + billow * (0.3 * puff.y - 0.35 * dot(place, normalize(vec2(sprite.axes.y, sprite.axes.w)))) : 1;
    return vec4(sprite.color.rgb * shade, 1) * (cover * puff.x);
}

// Which of the emitters being drawn a particle belongs to.
uint emitter_of_particle(uint number) {
    const uint count = parameters.particles.emitter_count;
    uint emitter = 0;
    for (uint step = 1u << findMSB(count); step > 0u && count > 1u; step >>= 1) {
        const uint later = min(emitter + step, count - 1u);
        if (parameters.particles.emitters.at[later].first_particle <= number) emitter = later;
    }
    return emitter;
}

struct ProjectedParticle {
    bool is_alive;
    bool is_seen;
    vec3 position;
    Sprite sprite;
    ivec4 pixels;
};

// `number` counts through the emitters being drawn.
ProjectedParticle project_particle(uint number) {
    const uint index = emitter_of_particle(number);
    Emitters emitter = Emitters(uint64_t(parameters.particles.emitters) + index * uint64_t(kEmitterBytes));
    ProjectedParticle found;
    Particle particle;
    found.is_alive = find_particle(emitter, number - EMITTER.first_particle, particle);
    found.is_seen = found.is_alive && find_sprite(emitter, index, particle, found.sprite, found.pixels);
    found.position = particle.position;
    return found;
}

void count_living(bool is_alive) {
    const uint count = subgroupBallotBitCount(subgroupBallot(is_alive));
    if (subgroupElect() && count > 0u)
        atomicAdd(parameters.particles.counters.at[0].alive[LINEAR_GROUP % kAliveCounters * kAliveStride], count);
}

#endif
