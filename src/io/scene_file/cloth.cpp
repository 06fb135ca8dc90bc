#include "io/scene_file/sections.hpp"

namespace dewdrop::scene_file {
namespace {

constexpr Range kClothResolutions{2, 1024};

/// As seen from the front of the sheet, where its texture is upright.
constexpr std::string_view kSideNames[] = {"top_left", "top",         "top_right", "left",        "center",
                                           "right",    "bottom_left", "bottom",    "bottom_right"};

std::vector<uint32_t> read_side(const Value& name, const SceneCloth& cloth) {
    const size_t side = name.choice(kSideNames);
    if (cloth.model) name.fail("only a grid has named sides; pin a model with {{ within = [[x, y, z], [x, y, z]] }}");
    const glm::uvec2 halves(side % 3, side / 3);
    glm::uvec2 first = (cloth.resolution - 1u) * halves / 2u, last = first;
    for (int axis = 0; axis < 2; ++axis) {
        if (halves[axis] != 1 || halves[1 - axis] == 1) continue;
        first[axis] = 0;
        last[axis] = cloth.resolution[axis] - 1;
    }
    std::vector<uint32_t> vertices;
    for (uint32_t row = first.y; row <= last.y; ++row) {
        for (uint32_t column = first.x; column <= last.x; ++column)
            vertices.push_back(row * cloth.resolution.x + column);
    }
    return vertices;
}

/// A side's name, a vertex's number, or a list of those.
std::vector<uint32_t> read_vertices(const Value& value, const SceneCloth& cloth) {
    std::vector<uint32_t> vertices;
    for (const Value& item : value.one_or_more()) {
        if (item.is_number()) {
            vertices.push_back(item.integer(kNotNegative));
        } else {
            const std::vector<uint32_t> side = read_side(item, cloth);
            vertices.insert(vertices.end(), side.begin(), side.end());
        }
    }
    return vertices;
}

ScenePin read_pin(const Value& value, const SceneCloth& cloth) {
    if (!value.is_table()) return {read_vertices(value, cloth)};
    ScenePin pin;
    const Value at = value["at"], within = value["within"];
    value["object"].read(pin.object);
    value["joint"].read(pin.joint);
    if (!at && !within) value.fail("a pin needs at or within");
    if (!pin.joint.empty() && pin.object.empty()) value.fail("a pin with a joint needs the object that has it");
    if (at) pin.vertices = read_vertices(at, cloth);
    if (within && within.items().size() != 2) within.fail("expected two corners, as [[x, y, z], [x, y, z]]");
    for (const Value& corner : within.items()) pin.within.include(corner.vector<3>());
    return pin;
}

physics::Fabric read_fabric(const Value& table) {
    physics::Fabric fabric;
    table["density"].read(fabric.density, kPositive);
    table["stretch"].read(fabric.stretch, kPositive);
    table["shear"].read(fabric.shear, kNotNegative);
    table["bend"].read(fabric.bend, kNotNegative);
    table["thickness"].read(fabric.thickness, kPositive);
    table["friction"].read(fabric.friction, kNotNegative);
    table["damping"].read(fabric.damping, kNotNegative);
    table["drag"].read(fabric.drag, kNotNegative);
    table["tethers"].read(fabric.tethers);
    table["self_collision"].read(fabric.self_collision);
    return fabric;
}

SceneCloth read_one_cloth(const Value& table, Assets& assets, const Scene& scene) {
    SceneCloth cloth{.transform = read_transform(table), .fabric = read_fabric(table)};
    table["name"].read(cloth.name);
    table["class"].read(cloth.class_name);
    raise_to_terrain(table, scene, cloth.transform.position);
    const Value model = table["model"], size = table["size"], resolution = table["resolution"];
    const Value material = table["material"], pins = table["pins"];
    if (model) {
        if (size || resolution) model.fail("give a model or a size and resolution, not both");
        cloth.model = with_materials(assets.variant(assets.model(model), table["variant"]), table, assets);
    } else if (material) {
        cloth.material = std::make_shared<const Material>(read_material(material, assets));
    }
    if (size) cloth.size = size.vector_or_number<2>(kPositive);
    if (resolution) cloth.resolution = resolution.whole(resolution.vector_or_number<2>(kClothResolutions));
    for (const Value& pin : pins.one_or_more()) cloth.pins.push_back(read_pin(pin, cloth));
    return cloth;
}

}  // namespace

void read_cloths(const Value& list, Assets& assets, Scene& scene) {
    for (const Value& table : list.items()) scene.cloths.push_back(read_one_cloth(table, assets, scene));
}

}  // namespace dewdrop::scene_file
