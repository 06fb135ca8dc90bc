#include <algorithm>

#include <dewdrop/crowd.hpp>

#include "core/fail.hpp"
#include "scene/crowd/bake.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {
namespace {

constexpr float kRoomPerFootprint = 1.6f;  ///< The side of each character's square, where the area is not given.

enum class Trait : uint8_t { x, z, clip, phase, speed, scale, heading, tint };

/// A character's random numbers. Each has a source of its own, so changing one option leaves the other traits alone.
class TraitRandom {
public:
    TraitRandom(uint64_t seed, size_t character) : state_(mixed(mixed(seed) + character)) {}

    /// From 0 up to, but not including, 1.
    float share(Trait trait) const {
        return static_cast<float>(mixed(state_ + static_cast<uint64_t>(trait)) >> 40) * 0x1p-24f;
    }
    float among(const Spread& spread, Trait trait) const {
        return spread.low + (spread.high - spread.low) * share(trait);
    }
    size_t index(size_t count, Trait trait) const { return static_cast<size_t>(double{share(trait)} * count); }

private:
    /// SplitMix64.
    static uint64_t mixed(uint64_t bits) {
        bits += 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return bits ^ bits >> 31;
    }

    uint64_t state_;
};

/// The width of the ground that a character covers.
float footprint_of(const BakedModel& model) {
    double widest = 0;
    for (const BakedClip& clip : model.clips) widest = std::max({widest, clip.bounds.size().x, clip.bounds.size().z});
    return widest > 0 ? static_cast<float>(widest) : 1;
}

glm::vec2 area_for(const CrowdOptions& options, float footprint) {
    const float needed = static_cast<float>(options.count) * std::pow(footprint * kRoomPerFootprint, 2.0f);
    glm::vec2 area = options.area;
    if (area.x == 0) area.x = area.y == 0 ? std::sqrt(needed) : needed / area.y;
    if (area.y == 0) area.y = needed / area.x;
    return area;
}

/// Gives each character a nearly square cell. Scattered ones stray within theirs, so they neither clump nor overlap.
std::vector<Character> lay_out(const CrowdOptions& options, const glm::vec2& area, float footprint) {
    const size_t count = options.count;
    const auto columns = static_cast<size_t>(
        std::clamp<double>(std::round(std::sqrt(static_cast<double>(count) * area.x / area.y)), 1, count));
    const size_t rows = (count + columns - 1) / columns;
    const glm::vec2 cell = area / glm::vec2(columns, rows);
    const bool is_scattered = options.layout == CrowdLayout::scatter;
    const glm::vec2 stray = is_scattered ? glm::max(cell - footprint, cell / 2.0f) : glm::vec2(0);

    std::vector<Character> characters(count);
    for (size_t i = 0; i < count; ++i) {
        const size_t slot = is_scattered ? i * (columns * rows) / count : i;  // Spare cells are spread out, or last.
        const size_t row = slot / columns;
        const TraitRandom random(options.seed, i);
        const glm::vec2 place = (glm::vec2(slot % columns, row) + 0.5f) * cell - area / 2.0f +
                                (glm::vec2(random.share(Trait::x), random.share(Trait::z)) - 0.5f) * stray;
        characters[i].position = {place.x, 0, place.y};
    }
    return characters;
}

std::vector<Character> characters_at(const std::vector<Transform>& places) {
    std::vector<Character> characters;
    characters.reserve(places.size());
    for (const auto& [position, rotation, scale] : places) {
        if (scale != glm::dvec3(scale.x))
            fail("place {} of a crowd has a scale that is not uniform", characters.size());
        characters.push_back({position, static_cast<float>(scale.x), glm::normalize(rotation)});
    }
    return characters;
}

void give_traits(Character& character, const TraitRandom& random, const CrowdOptions& options, size_t clip_count) {
    const bool faces_anywhere = options.places.empty() && options.layout == CrowdLayout::scatter;
    const float heading =
        random.among(options.heading.value_or(Spread{0, faces_anywhere ? 360.0f : 0}), Trait::heading);
    character.rotation = character.rotation * glm::angleAxis(glm::radians(heading), glm::vec3(0, 1, 0));
    character.scale *= random.among(options.scale, Trait::scale);
    character.clip = random.index(clip_count, Trait::clip);
    character.phase = random.among(options.phase, Trait::phase);
    character.speed = random.among(options.speed, Trait::speed);
    // Longer and quicker strides cover more ground, so feet that do not slide for one character slide for none.
    character.travel = options.travel[character.clip % options.travel.size()] * character.speed * character.scale;
    if (!options.tints.empty()) character.tint = options.tints[random.index(options.tints.size(), Trait::tint)];
}

}  // namespace

Crowd assemble_crowd(const Model& model, const CrowdOptions& options, CrowdBaker& baker) {
    const std::vector<std::string> clips = options.clips.empty() ? std::vector<std::string>{""} : options.clips;
    if (options.travel.size() != 1 && options.travel.size() != clips.size()) {
        fail("a crowd has {} speeds of travel for {} clips; give one, or one for each", options.travel.size(),
             clips.size());
    }
    if (options.count > kMaxCharacters) fail("a crowd has at most {} characters", kMaxCharacters);
    if (!(options.area.x >= 0 && options.area.y >= 0 && std::isfinite(options.area.x + options.area.y))) {
        fail("a crowd's area is {} by {} metres", options.area.x, options.area.y);
    }
    validate(model);

    Crowd crowd{baker.bake(model, clips, options.model_transform.matrix())};
    crowd.area = options.area;
    if (!options.places.empty()) {
        crowd.characters = characters_at(options.places);
    } else if (options.count > 0) {
        const float footprint = footprint_of(*crowd.model);
        crowd.area = area_for(options, footprint);
        crowd.characters = lay_out(options, crowd.area, footprint);
    }
    for (size_t i = 0; i < crowd.characters.size(); ++i) {
        give_traits(crowd.characters[i], TraitRandom(options.seed, i), options, clips.size());
    }
    validate(crowd);
    return crowd;
}

Crowd make_crowd(const Model& model, const CrowdOptions& options) {
    CrowdBaker baker;
    return assemble_crowd(model, options, baker);
}

}  // namespace dewdrop
