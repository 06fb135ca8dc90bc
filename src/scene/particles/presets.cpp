#include <dewdrop/particles.hpp>

#include "core/fail.hpp"

namespace dewdrop {
namespace {

Emitter fire_preset() {
    return {.rate = 420,
            .life = 0.95f,
            .life_variation = 0.55f,
            .shape = EmitterShape::cone,
            .radius = 0.24f,
            .velocity = {0, 0.5f, 0},
            .speed_variation = 0.5f,
            .gravity = {0, 2.6f, 0},
            .drag = 1,
            .turbulence = 0.2f,
            .turbulence_scale = 0.4f,
            .size = {0.22f, 0.26f, 0.18f, 0.05f},
            .color = {{0.9f, 0.4f, 0.08f}, {1.0f, 0.3f, 0.035f}, {0.9f, 0.16f, 0.012f}, {0.5f, 0.04f, 0.003f}},
            .opacity = {0, 0.7f, 0.65f, 0.55f, 0.35f, 0},
            .size_variation = 0.4f,
            .streak = 0.09f,
            .billow = 0.9f};
}

Emitter smoke_preset() {
    return {.rate = 36,
            .life = 7,
            .life_variation = 0.3f,
            .shape = EmitterShape::cone,
            .radius = 0.15f,
            .velocity = {0, 1.1f, 0},
            .spread = 12,
            .speed_variation = 0.3f,
            .gravity = {0, 0.35f, 0},
            .drag = 0.5f,
            .wind = {0.35f, 0, 0},
            .turbulence = 0.12f,
            .turbulence_scale = 1.6f,
            .size = {0.4f, 1.2f, 1.9f, 2.6f},
            .color = {glm::vec3(0.3f), glm::vec3(0.55f), glm::vec3(0.7f)},
            .opacity = {0, 0.42f, 0.3f, 0.2f, 0.12f, 0.06f, 0},
            .size_variation = 0.4f,
            .blend = ParticleBlend::alpha,
            .lit = true,
            .spin = 25,
            .billow = 1};
}

Emitter rain_preset() {
    return {.rate = 25'000,
            .life = 1.6f,
            .shape = EmitterShape::box,
            .box = {30, 0, 30},
            .velocity = {0.8f, -9, 0},
            .spread = 1.5f,
            .speed_variation = 0.2f,
            .collision = ParticleCollision::terrain,
            .size = {0.007f},
            .color = {{0.8f, 0.86f, 0.95f}},
            .opacity = {0.55f},
            .size_variation = 0.4f,
            .blend = ParticleBlend::alpha,
            .lit = true,
            .streak = 0.035f};
}

Emitter snow_preset() {
    return {.rate = 4000,
            .life = 14,
            .shape = EmitterShape::box,
            .box = {30, 0, 30},
            .velocity = {0.15f, -1.1f, 0},
            .spread = 12,
            .speed_variation = 0.3f,
            .turbulence = 0.1f,
            .turbulence_scale = 1.5f,
            .collision = ParticleCollision::terrain,
            .size = {0.045f},
            .opacity = {1, 1, 1, 1, 1, 1, 1, 0},
            .size_variation = 0.6f,
            .blend = ParticleBlend::alpha,
            .lit = true};
}

Emitter sparks_preset() {
    return {.rate = 320,
            .life = 1.4f,
            .life_variation = 0.6f,
            .velocity = {0, 5, 0},
            .spread = 35,
            .speed_variation = 0.6f,
            .gravity = {0, -9.81f, 0},
            .drag = 0.6f,
            .collision = ParticleCollision::terrain,
            .bounce = 0.45f,
            .size = {0.016f, 0.01f},
            .color = {{9, 5, 1.6f}, {7, 2, 0.25f}, {3, 0.35f, 0.02f}},
            .opacity = {1, 1, 1, 0},
            .size_variation = 0.4f,
            .streak = 0.03f};
}

}  // namespace

Emitter make_emitter(std::string_view preset) {
    using Preset = std::pair<std::string_view, Emitter (*)()>;
    for (const auto& [name, make] : {Preset{"fire", fire_preset},
                                     {"smoke", smoke_preset},
                                     {"rain", rain_preset},
                                     {"snow", snow_preset},
                                     {"sparks", sparks_preset}}) {
        if (name != preset) continue;
        constexpr double long_ago = -3600;
        Emitter emitter = make();
        emitter.start = long_ago;
        return emitter;
    }
    fail("there is no preset \"{}\"; choose fire, smoke, rain, snow or sparks", preset);
}

}  // namespace dewdrop
