#include <algorithm>

#include <dewdrop/crowd.hpp>

#include "io/scene_file/sections.hpp"
#include "scene/crowd/bake.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop::scene_file {
namespace {

constexpr std::string_view kLayoutNames[] = {"scatter", "grid"};
constexpr Range kCrowdLength{0, 1e9, true};
constexpr Range kCrowdRate{-1e6, 1e6};

/// One number, or the least and the greatest.
void read_spread(const Value& value, Spread& spread, const Range& range) {
    if (!value) return;
    const glm::vec2 ends = value.vector_or_number<2>(range);
    spread = {ends.x, ends.y};
}

void read_layout(const Value& table, CrowdOptions& options) {
    const Value count = table["count"], layout = table["layout"], places = table["places"];
    count.read(options.count, {0, kMaxCharacters});
    layout.read_choice(options.layout, kLayoutNames);
    if (table["area"]) options.area = table["area"].vector_or_number<2>(kCrowdLength);
    for (const Value& place : places.items()) {
        Transform& transform = options.places.emplace_back();
        place["position"].read(transform.position, {-kCrowdLength.high, kCrowdLength.high});
        place["rotation"].read(transform.rotation);
        if (place["scale"]) transform.scale = glm::dvec3(place["scale"].number(kCrowdLength));
    }
    if (places && (count || layout)) places.fail("give places, or a count and a layout, not both");
    if (places) options.count = 0;
}

void read_traits(const Value& table, const Model& model, CrowdOptions& options) {
    for (const Value& clip : table["clips"].items()) options.clips.push_back(read_clip_name(clip, model));
    if (const Value travel = table["travel"]; travel.is_list()) {
        const std::vector<double> speeds = travel.numbers(std::max<size_t>(options.clips.size(), 1), kCrowdRate);
        options.travel.assign(speeds.begin(), speeds.end());
    } else {
        travel.read(options.travel[0], kCrowdRate);
    }
    read_spread(table["phase"], options.phase, kFraction);
    read_spread(table["speed"], options.speed, kCrowdRate);
    read_spread(table["stature"], options.scale, kCrowdLength);
    if (table["heading"]) read_spread(table["heading"], options.heading.emplace(), kCrowdRate);
    for (const Value& tint : table["tints"].items()) options.tints.push_back(tint.color());
    table["seed"].read(options.seed, kNotNegative);
}

/// What a listed place says about its own character.
void read_character(const Value& place, const CrowdOptions& options, const Model& model, Character& character) {
    if (const Value clip = place["clip"]) {
        const auto found = std::ranges::find(options.clips, read_clip_name(clip, model));
        if (found == options.clips.end()) clip.fail("add it to the crowd's clips");
        character.clip = found - options.clips.begin();
    }
    place["phase"].read(character.phase, kFraction);
    place["speed"].read(character.speed, kCrowdRate);
    place["tint"].read_color(character.tint);
    character.travel = options.travel[character.clip % options.travel.size()] * character.speed * character.scale;
    place["travel"].read(character.travel, kCrowdRate);
}

/// Materials change after baking, so that crowds that differ only in those share their meshes.
std::shared_ptr<const BakedModel> repainted(BakedModel baked, const Value& table, Assets& assets) {
    baked.parts = with_materials(std::make_shared<const Model>(Model{{Node{.parts = baked.parts}}}), table, assets)
                      ->nodes[0]
                      .parts;
    return std::make_shared<const BakedModel>(std::move(baked));
}

Crowd read_crowd(const Value& table, Assets& assets, CrowdBaker& baker) {
    CrowdOptions options;
    options.model_transform = read_transform(table);
    const glm::dvec3 origin = std::exchange(options.model_transform.position, glm::dvec3(0));
    read_layout(table, options);
    const std::shared_ptr<const Model> model = read_plain_model(table, assets);
    read_traits(table, *model, options);

    Crowd crowd = with_context(table.place(), [&] { return assemble_crowd(*model, options, baker); });
    if (table["material"] || table["materials"]) crowd.model = repainted(*crowd.model, table, assets);
    crowd.origin = origin;
    table["name"].read(crowd.name);
    table["class"].read(crowd.class_name);
    const std::vector<Value> places = table["places"].items();
    for (size_t i = 0; i < places.size(); ++i) read_character(places[i], options, *model, crowd.characters[i]);
    return crowd;
}

}  // namespace

void read_crowds(const Value& list, Assets& assets, Scene& scene) {
    CrowdBaker baker;
    for (const Value& table : list.items()) {
        scene.crowds.push_back(read_crowd(table, assets, baker));
        if (read_on_terrain(table, scene, true)) scene.crowds.back().ground = scene.terrain;
    }
}

}  // namespace dewdrop::scene_file
