#include "io/scene_file/sections.hpp"
#include "scene/particles/births.hpp"

namespace dewdrop::scene_file {
namespace {

constexpr std::string_view kPresetNames[] = {"fire", "smoke", "rain", "snow", "sparks"};
constexpr std::string_view kEmitterShapes[] = {"point", "sphere", "box", "cone"};
constexpr std::string_view kBlendNames[] = {"additive", "alpha"};
constexpr std::string_view kCollisionNames[] = {"none", "terrain", "depth"};

/// One value, or a list of them over a particle's life.
void read_curve(const Value& value, std::vector<float>& keys, const Range& range) {
    if (!value) return;
    keys.clear();
    for (const Value& key : value.one_or_more()) keys.push_back(key.number(range));
}

void read_color_curve(const Value& value, std::vector<glm::vec3>& keys) {
    if (!value) return;
    const bool is_several = value.is_list() && !value.items().empty() && !value.items()[0].is_number();
    keys.clear();
    for (const Value& key : is_several ? value.items() : std::vector{value}) keys.push_back(key.color());
}

void read_births(const Value& table, Emitter& emitter) {
    table["seed"].read(emitter.seed, {0, UINT32_MAX});
    table["rate"].read(emitter.rate, kNotNegative);
    table["burst"].read(emitter.burst, {1, 1 << 30});
    table["interval"].read(emitter.interval, kPositive);
    if (table["burst"]) emitter.start = 0;
    table["start"].read(emitter.start);
    table["stop"].read(emitter.stop, {emitter.start});
    table["life"].read(emitter.life, {0, 3600, true});
    table["life_variation"].read(emitter.life_variation, kFraction);
    table["capacity"].read(emitter.capacity, {1, 1 << 30});
    if (table["burst"] && table["rate"]) table["rate"].fail("give a rate or a burst, not both");
}

void read_motion(const Value& table, Emitter& emitter) {
    table["shape"].read_choice(emitter.shape, kEmitterShapes);
    table["radius"].read(emitter.radius, kNotNegative);
    table["box"].read(emitter.box, kNotNegative);
    table["velocity"].read(emitter.velocity);
    table["spread"].read(emitter.spread, {0, 180});
    table["speed_variation"].read(emitter.speed_variation, kFraction);
    table["gravity"].read(emitter.gravity);
    table["wind"].read(emitter.wind);
    // Wind acts only through drag.
    if (table["wind"] && emitter.drag == 0) emitter.drag = 1;
    table["drag"].read(emitter.drag, kNotNegative);
    table["turbulence"].read(emitter.turbulence, kNotNegative);
    table["turbulence_scale"].read(emitter.turbulence_scale, kPositive);
    table["collision"].read_choice(emitter.collision, kCollisionNames);
    table["bounce"].read(emitter.bounce, kFraction);
}

void read_look(const Value& table, Assets& assets, Emitter& emitter) {
    read_curve(table["size"], emitter.size, kNotNegative);
    read_color_curve(table["color"], emitter.color);
    read_curve(table["opacity"], emitter.opacity, kFraction);
    table["size_variation"].read(emitter.size_variation, kFraction);
    table["blend"].read_choice(emitter.blend, kBlendNames);
    table["lit"].read(emitter.lit);
    table["streak"].read(emitter.streak, kNotNegative);
    table["spin"].read(emitter.spin, kNotNegative);
    table["billow"].read(emitter.billow, kFraction);
    if (table["texture"]) emitter.texture = assets.bitmap(table["texture"]);
    table["flipbook"].read(emitter.flipbook, {1, 256});
}

}  // namespace

void read_emitters(const Value& list, Assets& assets, Scene& scene) {
    for (const Value& table : list.items()) {
        SceneEmitter& placed = scene.emitters.emplace_back();
        Emitter& emitter = placed.emitter;
        if (table["preset"]) emitter = make_emitter(kPresetNames[table["preset"].choice(kPresetNames)]);
        table["name"].read(emitter.name);
        table["position"].read(placed.position);
        table["rotation"].read(placed.rotation);
        raise_to_terrain(table, scene, placed.position);
        placed.attachment = read_attachment(table["attach"]);
        read_births(table, emitter);
        read_motion(table, emitter);
        read_look(table, assets, emitter);
        with_context(table.place(), [&] { validate(emitter); });
    }
}

}  // namespace dewdrop::scene_file
