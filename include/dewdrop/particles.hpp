#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <dewdrop/image.hpp>

namespace dewdrop {

enum class EmitterShape : uint8_t {
    point,
    sphere,
    box,
    cone,  ///< A disc across the velocity, whose particles fan outward by `spread` at its rim.
};

enum class ParticleBlend : uint8_t { additive, alpha };

enum class ParticleCollision : uint8_t {
    none,
    terrain,
    depth,  ///< With the terrain and with whatever the camera sees, so the result depends on the view.
};

/// A source of particles. Each particle's whole life follows from the seed and its number, so the picture at a time
/// does not depend on the frames before it. A Simulation or a Renderer throws for a value that is out of range. Shares
/// run from 0 to 1.
struct Emitter {
    static constexpr size_t kMaxKeys = 8;

    std::string name;
    uint32_t seed = 0;

    double rate = 100;                ///< Particles per second.
    uint32_t burst = 0;               ///< If above 0, particles come this many at once, and `rate` is unused:
    double interval = 0;              ///< every this many seconds, or only at the start if it is 0.
    double start = 0;                 ///< Seconds. Below 0, the effect is already under way at time 0.
    std::optional<double> stop;       ///< Seconds at which births end; unset is never.
    float life = 1;                   ///< Seconds, at most 3,600.
    float life_variation = 0;         ///< A life is shorter by up to this share.
    uint32_t capacity = 200'000'000;  ///< Past this many at once, the oldest are left out, with a warning.

    EmitterShape shape = EmitterShape::point;
    float radius = 0.5f;          ///< Metres, of a sphere or a cone.
    glm::vec3 box{1};             ///< Whole edges, in metres.
    glm::vec3 velocity{0, 1, 0};  ///< Metres per second, in the emitter's own frame.
    float spread = 0;             ///< Degrees by which a particle's direction may differ; 180 is any.
    float speed_variation = 0;    ///< A speed is lower by up to this share.

    glm::vec3 gravity{0};        ///< Metres per second squared. Upward for what is hot.
    float drag = 0;              ///< Per second: how quickly a particle takes on the wind's velocity.
    glm::vec3 wind{0};           ///< Metres per second.
    float turbulence = 0;        ///< Metres per second, in eddies
    float turbulence_scale = 1;  ///< of about this many metres.
    ParticleCollision collision = ParticleCollision::none;
    float bounce = 0;  ///< The share of its speed that a particle keeps when it hits. With 0 it dies there.

    // Each list has up to kMaxKeys values, spread evenly over a particle's life.
    std::vector<float> size{0.05f};              ///< Metres across.
    std::vector<glm::vec3> color{glm::vec3(1)};  ///< Radiance, or a surface colour if it is `lit`.
    std::vector<float> opacity{1};
    float size_variation = 0;  ///< A particle is smaller by up to this share.

    ParticleBlend blend = ParticleBlend::additive;
    bool lit = false;  ///< Takes the scene's light and shadows, as smoke does.
    float streak = 0;  ///< Seconds of its motion along which a particle is drawn out.
    float spin = 0;    ///< Degrees per second, at most, either way. Above 0, particles also start at any angle.
    float billow = 0;  ///< From a smooth disc at 0 to a ragged puff at 1. Unused with a texture.
    std::shared_ptr<const Bitmap> texture;
    glm::uvec2 flipbook{1};  ///< The texture's columns and rows of frames, which play once over a life.
};

/// "fire", "smoke", "rain", "snow" or "sparks", already under way at time 0. Throws for any other name.
Emitter make_emitter(std::string_view preset);

/// Where an emitter is at one time.
struct Waypoint {
    double time = 0;         ///< Seconds.
    glm::dvec3 position{0};  ///< Metres.
    glm::quat rotation{1, 0, 0, 0};
};

/// An emitter, and where it has been for as long as its particles live.
struct Effect {
    std::shared_ptr<const Emitter> emitter;
    /// At least one, in rising time. It moves straight between them, and stands still before and after.
    std::vector<Waypoint> path{{}};
};

}  // namespace dewdrop
