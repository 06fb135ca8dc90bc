#include "io/scene_file/sections.hpp"
#include "scene/animation/clips.hpp"

namespace dewdrop::scene_file {
namespace {

constexpr std::string_view kShapeNames[] = {"box", "sphere", "capsule", "plane", "cylinder", "walker"};

Primitive read_primitive_shape(const Value& table) {
    Primitive shape;
    table["shape"].read_choice(shape.type, kShapeNames);
    if (shape.type == PrimitiveType::box) {
        if (table["size"]) shape.size = table["size"].vector_or_number<3>(kPositive);
    } else if (shape.type == PrimitiveType::plane) {
        const glm::dvec2 size = table["size"] ? table["size"].vector_or_number<2>(kPositive) : glm::dvec2(1);
        shape.size = {size.x, 0, size.y};
    } else {
        table["radius"].read(shape.radius, kPositive);
        shape.height = 4 * shape.radius;
        if (shape.type == PrimitiveType::capsule) table["height"].read(shape.height, {2 * shape.radius});
        if (shape.type == PrimitiveType::cylinder) {
            shape.height = 2 * shape.radius;
            table["height"].read(shape.height, kPositive);
        }
    }
    return shape;
}

Playback read_playback(const Value& table, const Model& model, bool loops = true) {
    Playback playback{.loop = loops};
    if (const Value clip = table["clip"]) playback.clip = read_clip_name(clip, model);
    table["start"].read(playback.start);
    table["speed"].read(playback.speed);
    table["offset"].read(playback.offset);
    table["loop"].read(playback.loop);
    return playback;
}

std::vector<Playback> read_playbacks(const Value& table, const Model& model) {
    if (const Value clip = table["clip"]; clip.is_flag() && !clip.flag()) return {};
    std::vector<Playback> playbacks{read_playback(table, model, !table["trajectory"])};
    for (const Value& next : table["then"].items()) {
        Playback playback = read_playback(next, model);
        playback.start = next["start"].number({playbacks.back().start, Range::kLargest, true});
        next["fade"].read(playback.fade, kNotNegative);
        playbacks.push_back(playback);
    }
    return playbacks;
}

bool has_primitive_shape(const Value& table) {
    const Value model = table["model"], shape = table["shape"];
    if (model && shape) shape.fail("give a model or a shape, not both");
    if (!model && !shape) table.fail("it needs a model or a shape");
    return shape && kShapeNames[shape.choice(kShapeNames)] != "walker";
}

void read_geometry(const Value& table, Assets& assets, Object& object) {
    if (has_primitive_shape(table)) {
        const Value material = table["material"];
        object.shape = read_primitive_shape(table);
        if (material) object.material = std::make_shared<const Material>(read_material(material, assets));
    } else {
        object.model = read_model(table, assets);
        object.playbacks = read_playbacks(table, *object.model);
        if (!table["model"]) return;
        for (const Variant& variant : assets.model(table["model"])->variants) object.variants.push_back(variant.name);
    }
}

Object read_object(const Value& table, Assets& assets, const Scene& scene) {
    Object object;
    table["name"].read(object.name);
    table["class"].read(object.class_name);
    object.transform = read_transform(table);
    object.copies = read_copies(table, scene, object.transform.position);
    read_object_path(table, scene, object);
    object.attachment = read_attachment(table["attach"]);
    table["visible"].read(object.visible);
    object.body = read_body(table["body"], assets);
    read_geometry(table, assets, object);
    return object;
}

}  // namespace

std::shared_ptr<const Model> read_plain_model(const Value& table, Assets& assets) {
    if (has_primitive_shape(table)) table["shape"].fail("only \"walker\" or a model will do here");
    const std::shared_ptr<const Model> model = table["model"] ? assets.model(table["model"]) : assets.walker();
    return with_pose(assets.variant(model, table["variant"]), table, assets);
}

std::shared_ptr<const Model> read_model(const Value& table, Assets& assets) {
    return with_materials(read_plain_model(table, assets), table, assets);
}

std::string read_clip_name(const Value& clip, const Model& model) {
    std::string name = clip.is_number() ? std::to_string(clip.integer(kNotNegative)) : clip.text();
    with_context(clip.place(), [&] { find_clips(model, name); });
    return name;
}

void read_classes(const Value& list, Assets& /*assets*/, Scene& scene) {
    for (const Value& name : list.items()) scene.classes.push_back(name.text());
}

void read_objects(const Value& list, Assets& assets, Scene& scene) {
    for (const Value& table : list.items()) scene.objects.push_back(read_object(table, assets, scene));
}

}  // namespace dewdrop::scene_file
