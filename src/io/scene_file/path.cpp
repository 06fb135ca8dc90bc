#include <algorithm>

#include <dewdrop/terrain.hpp>

#include "io/scene_file/sections.hpp"

namespace dewdrop::scene_file {

void read_object_path(const Value& table, const Scene& scene, Object& object) {
    object.follows_terrain = read_on_terrain(table, scene, bool(table["scatter"]));
    // Copies are raised each by itself, and otherwise the position is.
    const glm::dvec3& start = object.transform.position;
    const double raised =
        object.follows_terrain && object.copies.empty() ? height_at(*scene.terrain, start.x, start.z) : 0;
    for (const Value& entry : table["path"].items()) {
        ObjectKey& key = add_key(entry, object.path);
        const Transform given = read_transform(entry);
        if (entry["position"]) key.position = given.position + glm::dvec3(0, raised, 0);
        if (entry["rotation"]) key.rotation = given.rotation;
        if (entry["scale"]) key.scale = given.scale;
    }
    table["loop_path"].read(object.loop_path);
    table["face_ahead"].read(object.face_ahead);
}

void read_light_path(const Value& table, const Scene& scene, LightGroup& group) {
    const bool is_on_terrain = read_on_terrain(table, scene, false);
    for (const Value& entry : table["path"].items()) {
        LightKey& key = add_key(entry, group.path);
        entry["position"].read(key.position);
        entry["target"].read(key.target);
        entry["intensity"].read(key.intensity, kNotNegative);
        if (entry["direction"]) key.direction = entry["direction"].direction();
        if (entry["color"]) key.color = entry["color"].color();
        if (key.direction && key.target) entry["target"].fail("give a direction or a target, not both");
        if (key.position && is_on_terrain)
            key.position->y += height_at(*scene.terrain, key.position->x, key.position->z);
    }
    table["loop_path"].read(group.loop_path);
    if (group.path.empty()) return;
    if (group.count > 1) table["path"].fail("a light with copies cannot have a path");
    // It keeps shining on its target as it moves.
    const auto is_aimed = [](const LightKey& key) { return key.direction || key.target; };
    if (std::ranges::none_of(group.path, is_aimed)) table["target"].read(group.path.front().target);
}

}  // namespace dewdrop::scene_file
