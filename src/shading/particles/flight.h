// Where a particle is, and how it looks. Its path has a closed form, which is broken only where it bounces.
//
// Whoever includes this, as GLSL or inside a C++ namespace, first defines an EmitterHandle whose `at[0]` is a
// GpuEmitter, and these, of which all but the last take a handle first: waypoint_of(), in_world(),
// depth_below_ground(), is_inside_something(), normal_of_obstacle() and rotation_matrix().

// A life is searched for hits in this many equal steps, so a particle's path is the same at every time and frame rate.
const float kCollisionSteps = 24.0f;
const int kMostBounces = 6;

// One of an emitter's lists at a share of a life.
#define CURVE_AT(keys, count, phase)                                                                      \
    mix((keys)[uint((phase) * ((count)-1u))], (keys)[min(uint((phase) * ((count)-1u)) + 1u, (count)-1u)], \
        fract((phase) * ((count)-1u)))

struct Particle {
    vec3 position;
    vec3 velocity;
    float age;
    float life;
    vec4 traits;  // Random, from 0 to 1.
};

// Four numbers from 0 to 1, different each time for one `state`.
SHARED_FUNCTION vec4 next_random(INOUT(uvec4) state) {
    state = state * 1664525u + 1013904223u;
    for (int turn = 0; turn < 2; ++turn) {
        // One after another, so that no two states lead to the same one.
        state.x += state.y * state.w;
        state.y += state.z * state.x;
        state.z += state.x * state.y;
        state.w += state.y * state.z;
        state ^= state >> 16u;
    }
    return vec4(state >> 8u) * (1.0f / 16777216.0f);
}

SHARED_FUNCTION vec2 around_circle(float turns) {
    return vec2(cos(2.0f * kPi * turns), sin(2.0f * kPi * turns));
}

// Uniform within `angle` of +Z.
SHARED_FUNCTION vec3 direction_in_cone(vec2 random, float angle) {
    const float drop = 2.0f * sin(angle / 2.0f) * sin(angle / 2.0f) * random.x;
    return vec3(sqrt(drop * (2.0f - drop)) * around_circle(random.y), 1.0f - drop);
}

// The emitter's place and turn `age` seconds ago.
SHARED_FUNCTION GpuWaypoint emitter_at(IN(EmitterHandle) emitter, float age) {
    const uint count = emitter.at[0].waypoint_count;
    uint newer = 0u;
    for (uint stride = 1u << findMSB(count); stride > 0u && count > 1u; stride >>= 1u) {
        const uint older = min(newer + stride, count - 1u);
        if (waypoint_of(emitter, older).age <= age) newer = older;
    }
    const GpuWaypoint one = waypoint_of(emitter, newer), other = waypoint_of(emitter, min(newer + 1u, count - 1u));
    const float share = clamp((age - one.age) / max(other.age - one.age, 1e-20f), 0.0f, 1.0f);
    const vec4 nearer_turn = dot(one.rotation, other.rotation) < 0.0f ? -other.rotation : other.rotation;
    GpuWaypoint place = {mix(one.position, other.position, share), age,
                         normalize(mix(one.rotation, nearer_turn, share))};
    return place;
}

// Sets the position and velocity at birth.
SHARED_FUNCTION void launch(IN(EmitterHandle) emitter, INOUT(Particle) particle, vec4 place, vec4 aim) {
    const float speed = length(emitter.at[0].velocity);
    const vec3 ahead = speed > 0.0f ? emitter.at[0].velocity / speed : vec3(0, 1, 0);
    const vec3 side = normalize(cross(ahead, abs(ahead.x) < 0.7f ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    const mat3 frame = mat3(side, cross(ahead, side), ahead);

    const uint shape = emitter.at[0].shape;
    vec3 offset = vec3(0);
    if (shape == kShapeSphere) offset = direction_in_cone(vec2(place), kPi) * pow(place.z + 1e-9f, 1.0f / 3.0f);
    if (shape == kShapeBox) offset = 2.0f * vec3(place) - 1.0f;
    if (shape == kShapeCone) offset = frame * vec3(sqrt(aim.x) * around_circle(aim.y), 0);

    const GpuWaypoint source = emitter_at(emitter, particle.age);
    const mat3 turn = rotation_matrix(source.rotation);
    particle.position = source.position + turn * (offset * emitter.at[0].extent);
    particle.velocity = turn * (frame * direction_in_cone(vec2(aim), emitter.at[0].spread)) *
                        (speed * (1.0f - emitter.at[0].speed_variation * aim.z));
}

SHARED_FUNCTION Particle after(IN(EmitterHandle) emitter, Particle particle, float time) {
    const float drag = emitter.at[0].drag, x = drag * time;
    // The first and second integrals of exp(-drag t), as series where the closed forms would cancel.
    const float once = x < 0.1f ? time * (1 - x / 2 * (1 - x / 3 * (1 - x / 4))) : (1 - exp(-x)) / drag;
    const float twice = x < 0.1f ? time * time / 2 * (1 - x / 3 * (1 - x / 4 * (1 - x / 5))) : (time - once) / drag;
    particle.position += particle.velocity * once + emitter.at[0].force * twice;
    particle.velocity = particle.velocity * exp(-x) + emitter.at[0].force * once;
    return particle;
}

// Takes a particle from its birth to its age. Returns false if it dies on the way.
SHARED_FUNCTION bool fly_and_collide(IN(EmitterHandle) emitter, INOUT(Particle) particle) {
    const float stride = particle.life / kCollisionSteps;
    float start = 0.0f, clear = 0.0f;  // The ages at the last bounce, and at which it was last known to be outside.
    int bounces = 0;
    while (clear < particle.age) {
        float end = min(start + stride * (floor((clear - start) / stride + 0.5f) + 1.0f), particle.age);
        const Particle moved = after(emitter, particle, end - start);
        const float thickness = 1.5f * length(moved.velocity) * stride;
        if (!is_inside_something(emitter, moved.position, thickness)) {
            clear = end;
            continue;
        }
        if (emitter.at[0].bounce == 0.0f) return false;
        for (int halving = 0; halving < 12; ++halving) {
            const float middle = (clear + end) / 2.0f;
            if (is_inside_something(emitter, after(emitter, particle, middle - start).position, thickness))
                end = middle;
            else
                clear = middle;
        }
        const vec3 normal = normal_of_obstacle(emitter, after(emitter, particle, end - start).position, thickness);
        particle = after(emitter, particle, clear - start);
        particle.velocity =
            emitter.at[0].bounce * (particle.velocity - 2.0f * min(dot(particle.velocity, normal), 0.0f) * normal);
        start = clear;
        if (++bounces == kMostBounces) {
            particle.velocity = vec3(0);
            return true;
        }
    }
    particle = after(emitter, particle, particle.age - start);
    return true;
}

// From x, y and z to y, z and x.
SHARED_FUNCTION vec3 rolled(vec3 v) {
    return vec3(v.y, v.z, v.x);
}

// Neighbouring particles are pushed the same way, by waves that drift with time and soon reach their full height.
SHARED_FUNCTION vec3 eddy_offset(IN(EmitterHandle) emitter, IN(Particle) particle) {
    const float scale = emitter.at[0].turbulence_scale, phase = emitter.at[0].eddy_phase;
    const vec3 once = rolled(in_world(emitter, particle.position) * (2.0f / scale)), twice = rolled(once);
    const vec3 traits = vec3(particle.traits.x, particle.traits.y, particle.traits.w);
    const vec3 broad = sin(once + 0.7f * twice + phase * vec3(-1.0f, 1.2f, -0.8f) + traits);
    const vec3 fine = sin(2.3f * twice - 1.7f * once + 1.5f * rolled(broad) + phase * vec3(2.0f, -1.8f, 2.2f));
    const float height = 0.3f * scale;
    return (broad + 0.4f * fine) * height * (1.0f - exp(-emitter.at[0].turbulence * particle.age / height));
}

// The particle that is `back` from an emitter's newest, if it is alive.
SHARED_FUNCTION bool find_particle(IN(EmitterHandle) emitter, uint back, INOUT(Particle) particle) {
    if (back >= emitter.at[0].count) return false;
    const uint64_t number = emitter.at[0].newest - back;
    uvec4 state = uvec4(uint(number), uint(number >> 32u), emitter.at[0].seed, 0x9e3779b9u);
    const vec4 aim = next_random(state);
    const uint group = emitter.at[0].group_size == 1u ? back : back / emitter.at[0].group_size;
    particle.age = emitter.at[0].newest_age + float(group) * emitter.at[0].interval;
    particle.life = emitter.at[0].life * (1.0f - emitter.at[0].life_variation * aim.w);
    if (particle.age > particle.life) return false;
    particle.traits = next_random(state);
    launch(emitter, particle, next_random(state), aim);

    if (emitter.at[0].collision == 0u) {
        particle = after(emitter, particle, particle.age);
    } else if (!fly_and_collide(emitter, particle)) {
        return false;
    }
    if (emitter.at[0].turbulence > 0.0f) {
        particle.position += eddy_offset(emitter, particle);
        if (emitter.at[0].collision != 0u)
            particle.position.y += max(depth_below_ground(emitter, particle.position), 0.0f);
    }
    return true;
}

// Metres.
SHARED_FUNCTION float particle_radius(IN(EmitterHandle) emitter, IN(Particle) particle, float phase) {
    return CURVE_AT(emitter.at[0].sizes, emitter.at[0].key_counts.x, phase) *
           (1.0f - emitter.at[0].size_variation * particle.traits.x) / 2.0f;
}

// Radians, clockwise.
SHARED_FUNCTION float particle_angle(IN(EmitterHandle) emitter, IN(Particle) particle) {
    const float spin = emitter.at[0].spin;
    return spin > 0.0f ? 2.0f * kPi * particle.traits.y + spin * particle.age * (2.0f * particle.traits.z - 1.0f)
                       : 0.0f;
}

// The coverage of a particle with no texture, at a place from -1 to 1 each way, and the height of its lumps there.
SHARED_FUNCTION vec2 puff_at(vec2 place, float billow, float variant, float phase) {
    float body = max(1.0f - dot(place, place), 0.0f);
    float lumps = 0.0f;
    if (billow > 0.0f && body > 0.0f) {
        const vec2 spot = 1.7f * place + 97.0f * variant;
        lumps = 0.6f * ground_noise(spot + phase) + 0.28f * ground_noise(2.3f * vec2(spot.y, spot.x) - phase) +
                0.12f * ground_noise(5.1f * spot);
        const float swollen = body * (1.0f + billow * (0.9f * lumps - 0.05f));
        body = clamp(swollen - billow * 0.2f * (0.5f - lumps) * (1.0f - body), 0.0f, 1.0f) * min(8.0f * body, 1.0f);
    }
    return vec2(body * body * (3.0f - 2.0f * body), lumps);
}
