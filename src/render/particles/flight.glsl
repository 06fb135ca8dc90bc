// Where a particle is. Its path has a closed form, which is broken only where it bounces.
#ifndef DEWDROP_RENDER_FLIGHT_GLSL
#define DEWDROP_RENDER_FLIGHT_GLSL

#include "render/geometry/crowd.glsl"
#include "render/surfaces/gbuffer.glsl"

// A life is searched for hits in this many equal steps, so a particle's path is the same at every time and frame rate.
const int kCollisionSteps = 24;
const int kMostBounces = 6;

#define EMITTER emitter.at[0]

struct Particle {
    vec3 position;
    vec3 velocity;
    float age;
    float life;
    vec4 traits;  // Random, from 0 to 1.
};

// Four numbers from 0 to 1, different each time for one `state`.
vec4 next_random(inout uvec4 state) {
    state = state * 1664525u + 1013904223u;
    [[unroll]] for (int turn = 0; turn < 2; ++turn) {
        // One after another, so that no two states lead to the same one.
        state.x += state.y * state.w;
        state.y += state.z * state.x;
        state.z += state.x * state.y;
        state.w += state.y * state.z;
        state ^= state >> 16;
    }
    return (state >> 8) * exp2(-24.0);
}

// Uniform within `angle` of +Z.
vec3 direction_in_cone(vec2 random, float angle) {
    const float drop = 2 * sin(angle / 2) * sin(angle / 2) * random.x;
    return vec3(sqrt(drop * (2 - drop)) * vec2(cos(2 * kPi * random.y), sin(2 * kPi * random.y)), 1 - drop);
}

// The emitter's place and turn `age` seconds ago.
GpuWaypoint emitter_at(Emitters emitter, float age) {
    const uint count = EMITTER.waypoint_count;
    uint newer = 0;
    for (uint step = 1u << findMSB(count); step > 0u && count > 1u; step >>= 1) {
        const uint older = min(newer + step, count - 1u);
        if (EMITTER.path.at[older].age <= age) newer = older;
    }
    const GpuWaypoint one = EMITTER.path.at[newer], other = EMITTER.path.at[min(newer + 1u, count - 1u)];
    const float share = clamp((age - one.age) / max(other.age - one.age, 1e-20), 0, 1);
    const vec4 nearer_turn = dot(one.rotation, other.rotation) < 0 ? -other.rotation : other.rotation;
    return GpuWaypoint(mix(one.position, other.position, share), age, normalize(mix(one.rotation, nearer_turn, share)));
}

// Sets the position and velocity at birth.
void launch(Emitters emitter, inout Particle particle, vec4 place, vec4 aim) {
    const float speed = length(EMITTER.velocity);
    const vec3 ahead = speed > 0 ? EMITTER.velocity / speed : vec3(0, 1, 0);
    const vec3 side = normalize(cross(ahead, abs(ahead.x) < 0.7 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    const mat3 frame = mat3(side, cross(ahead, side), ahead);

    vec3 offset = vec3(0);
    if (EMITTER.shape == kShapeSphere) offset = direction_in_cone(place.xy, kPi) * pow(place.z + 1e-9, 1.0 / 3);
    if (EMITTER.shape == kShapeBox) offset = 2 * place.xyz - 1;
    if (EMITTER.shape == kShapeCone)
        offset = frame * vec3(sqrt(aim.x) * vec2(cos(2 * kPi * aim.y), sin(2 * kPi * aim.y)), 0);

    const GpuWaypoint source = emitter_at(emitter, particle.age);
    const mat3 turn = rotation_matrix(source.rotation);
    particle.position = source.position + turn * (offset * EMITTER.extent);
    particle.velocity =
        turn * (frame * direction_in_cone(aim.xy, EMITTER.spread)) * (speed * (1 - EMITTER.speed_variation * aim.z));
}

Particle after(Emitters emitter, Particle particle, float time) {
    const float x = EMITTER.drag * time;
    // The first and second integrals of exp(-drag t), as series where the closed forms would cancel.
    const float once = x < 0.1 ? time * (1 - x / 2 * (1 - x / 3 * (1 - x / 4))) : (1 - exp(-x)) / EMITTER.drag;
    const float twice =
        x < 0.1 ? time * time / 2 * (1 - x / 3 * (1 - x / 4 * (1 - x / 5))) : (time - once) / EMITTER.drag;
    particle.position += particle.velocity * once + EMITTER.force * twice;
    particle.velocity = particle.velocity * exp(-x) + EMITTER.force * once;
    return particle;
}

vec3 in_world(vec3 point) {
    return parameters.view.origin_high + (parameters.view.origin_low + point);
}

float depth_below_ground(vec3 point) {
    GpuHeights ground = parameters.particles.ground;
    const vec3 world = in_world(point);
    const bool is_over_ground =
        IS_SET(ground.samples) && all(lessThanEqual(abs(world.xz), 0.5 * ground.last * ground.spacing));
    return is_over_ground ? terrain_height(ground, world.xz) - world.y : -1e30;
}

// The pixel at which a point is at most `thickness` behind what the camera sees, or -1.
int pixel_hiding(vec3 point, float thickness) {
    const vec2 pixel = project(parameters.view.to_screen, point);
    if (pixel != clamp(pixel, vec2(0), parameters.view.size - 0.5)) return -1;
    const uint index = pixel_index(parameters.view.size, uvec2(pixel));
    const float seen = parameters.gbuffer.distances.at[index];
    if (seen == 0) return -1;
    const vec3 surface = point_along(pixel_ray(parameters.view, floor(pixel) + 0.5), seen);
    const float behind =
        dot(surface - point, unpack_surface(parameters.gbuffer.surfaces.at[index], surface).face_normal);
    return behind > 0 && distance_ahead_of(parameters.view, point) - seen < 4 * thickness && behind < thickness
               ? int(index)
               : -1;
}

bool is_inside_something(Emitters emitter, vec3 point, float thickness) {
    return depth_below_ground(point) > 0 ||
           (EMITTER.collision == kCollideWithDepth && pixel_hiding(point, thickness) >= 0);
}

vec3 normal_of_obstacle(vec3 inside, float thickness) {
    if (depth_below_ground(inside) > 0) return terrain_normal(parameters.particles.ground, in_world(inside).xz, 0);
    return unpack_surface(parameters.gbuffer.surfaces.at[max(pixel_hiding(inside, thickness), 0)], inside).face_normal;
}

// Takes a particle from its birth to its age. Returns false if it dies on the way.
bool fly_and_collide(Emitters emitter, inout Particle particle) {
    const float step = particle.life / kCollisionSteps;
    float start = 0, clear = 0;  // The ages at the last bounce, and at which it was last known to be outside.
    int bounces = 0;
    while (clear < particle.age) {
        float end = min(start + step * (floor((clear - start) / step + 0.5) + 1), particle.age);
        Particle moved = after(emitter, particle, end - start);
        const float thickness = 1.5 * length(moved.velocity) * step;
        if (!is_inside_something(emitter, moved.position, thickness)) {
            clear = end;
            continue;
        }
        if (EMITTER.bounce == 0) return false;
        for (int halving = 0; halving < 12; ++halving) {
            const float middle = (clear + end) / 2;
            if (is_inside_something(emitter, after(emitter, particle, middle - start).position, thickness))
                end = middle;
            else
                clear = middle;
        }
        const vec3 normal = normal_of_obstacle(after(emitter, particle, end - start).position, thickness);
        particle = after(emitter, particle, clear - start);
        particle.velocity = EMITTER.bounce * (particle.velocity - 2 * min(dot(particle.velocity, normal), 0) * normal);
        start = clear;
        if (++bounces == kMostBounces) {
            particle.velocity = vec3(0);
            return true;
        }
    }
    particle = after(emitter, particle, particle.age - start);
    return true;
}

// Neighbouring particles are pushed the same way, by waves that drift with time and soon reach their full height.
vec3 eddy_offset(Emitters emitter, Particle particle) {
    const vec3 place = in_world(particle.position) * (2 / EMITTER.turbulence_scale);
    const vec3 broad =
        sin(place.yzx + 0.7 * place.zxy + EMITTER.eddy_phase * vec3(-1, 1.2, -0.8) + particle.traits.xyw);
    const vec3 fine =
        sin(2.3 * place.zxy - 1.7 * place.yzx + 1.5 * broad.yzx + EMITTER.eddy_phase * vec3(2, -1.8, 2.2));
    const float height = 0.3 * EMITTER.turbulence_scale;
    return (broad + 0.4 * fine) * height * (1 - exp(-EMITTER.turbulence * particle.age / height));
}

// The particle that is `back` from an emitter's newest, if it is alive.
bool find_particle(Emitters emitter, uint back, out Particle particle) {
    if (back >= EMITTER.count) return false;
    uvec4 state = uvec4(unpackUint2x32(EMITTER.newest - back), EMITTER.seed, 0x9e3779b9u);
    const vec4 aim = next_random(state);
    particle.age =
        EMITTER.newest_age + (EMITTER.group_size == 1u ? back : back / EMITTER.group_size) * EMITTER.interval;
    particle.life = EMITTER.life * (1 - EMITTER.life_variation * aim.w);
    if (particle.age > particle.life) return false;
    particle.traits = next_random(state);
    launch(emitter, particle, next_random(state), aim);

    if (EMITTER.collision == 0u) {
        particle = after(emitter, particle, particle.age);
    } else if (!fly_and_collide(emitter, particle)) {
        return false;
    }
    if (EMITTER.turbulence > 0) {
        particle.position += eddy_offset(emitter, particle);
        if (EMITTER.collision != 0u) particle.position.y += max(depth_below_ground(particle.position), 0);
    }
    return true;
}

#endif
