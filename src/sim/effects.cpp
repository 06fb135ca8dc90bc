#include "sim/effects.hpp"

#include <algorithm>

#include "core/error_context.hpp"
#include "core/fail.hpp"
#include "scene/particles/births.hpp"

namespace dewdrop {
namespace {

constexpr double kPathStepsPerSecond = 60;

}  // namespace

Effects::Effects(const std::vector<SceneEmitter>& emitters, const ActorSet& actor_set) {
    for (const SceneEmitter& placed : emitters) {
        with_context(described("emitter", "", sources_.size()), [&] {
            validate(placed.emitter);
            Source& source = sources_.emplace_back(
                Source{std::make_shared<const Emitter>(placed.emitter), {placed.position, placed.rotation}});
            if (!placed.attachment) return;
            source.carrier = actor_set.find_carrier(*placed.attachment);
            if (!source.carrier) fail("no object is named \"{}\", to attach it to", placed.attachment->object);
            longest_carried_life_ = std::max<double>(longest_carried_life_, placed.emitter.life);
        });
    }
}

Waypoint Effects::Source::waypoint(double time, const ActorSet& actor_set) const {
    const Transform frame = carrier ? actor_set.actors()[carrier->actor].frame_of(carrier->node) : Transform();
    return {time, frame.position + frame.rotation * offset.position, frame.rotation * offset.rotation};
}

std::vector<Effect> Effects::at(double time, const ActorSet& actor_set, const std::function<void(double)>& seek) {
    if (longest_carried_life_ > 0) {
        const auto first = int64_t(std::floor((time - longest_carried_life_) * kPathStepsPerSecond));
        const auto last = int64_t(std::floor(time * kPathStepsPerSecond));
        std::erase_if(samples_, [&](const auto& entry) { return entry.first < first || entry.first > last; });
        for (int64_t step = first; step <= last; ++step) {
            if (samples_.contains(step)) continue;
            seek(step / kPathStepsPerSecond);
            for (const Source& source : sources_)
                samples_[step].push_back(source.waypoint(step / kPathStepsPerSecond, actor_set));
        }
    }
    seek(time);

    std::vector<Effect> effects;
    for (size_t index = 0; index < sources_.size(); ++index) {
        Effect& effect = effects.emplace_back(Effect{sources_[index].emitter, {}});
        for (const auto& entry : samples_) {
            if (sources_[index].carrier && entry.second[index].time < time) effect.path.push_back(entry.second[index]);
        }
        effect.path.push_back(sources_[index].waypoint(time, actor_set));
    }
    return effects;
}

Bounds Effects::bounds(const ActorSet& actor_set) const {
    constexpr int steps = 8;
    Bounds bounds;
    for (const Source& source : sources_) {
        const Emitter& emitter = *source.emitter;
        const Waypoint start = source.waypoint(0, actor_set);
        const double step = emitter.life / steps;
        glm::dvec3 position = start.position;
        glm::dvec3 velocity = start.rotation * emitter.velocity;
        glm::dvec3 width = emitter.shape == EmitterShape::box
                               ? emitter.box / 2.0f
                               : glm::vec3(emitter.shape == EmitterShape::point ? 0 : emitter.radius);
        width += std::ranges::max(emitter.size) / 2;
        for (int count = 0; count <= steps; ++count) {
            bounds.include({position - width, position + width});
            velocity = glm::mix(glm::dvec3(emitter.wind), velocity + glm::dvec3(emitter.gravity) * step,
                                std::exp(-emitter.drag * step));
            position += velocity * step;
            width += glm::length(emitter.velocity) * std::exp(-emitter.drag * step * count) *
                     std::sin(glm::radians(std::min(emitter.spread, 90.0f))) * step / 2;
        }
    }
    return bounds;
}

double Effects::duration() const {
    double longest = 0;
    for (const Source& source : sources_) {
        const Emitter& emitter = *source.emitter;
        longest = std::max(longest, emitter.stop.value_or(std::max(emitter.start + emitter.life, 0.0)) + emitter.life);
    }
    return longest;
}

}  // namespace dewdrop
