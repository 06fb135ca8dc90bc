#pragma once

#include <dewdrop/model.hpp>

// The models in data/v1/banner.dew and data/v2/lamp.dew, which must not change. Their numbers come out the same on
// every machine.

namespace dewdrop::test {

/// Upright, 1 m by 2 m, with every kind of attribute. Joint 1 takes over toward the top.
inline Mesh banner_mesh() {
    constexpr uint32_t kColumns = 5, kRows = 17;
    Mesh mesh{.attributes = {{"_WAVE", 2}}, .influences_per_vertex = 2, .morph_targets = {MorphTarget()}};
    for (uint32_t vertex = 0; vertex < kColumns * kRows; ++vertex) {
        const uint32_t column = vertex % kColumns, row = vertex / kColumns, above = vertex + kColumns;
        const float u = column / 4.0f, v = row / 16.0f;
        mesh.positions.emplace_back(u - 0.5f, 2 * v, 0);
        mesh.normals.emplace_back(0, 0, 1);
        mesh.tangents.emplace_back(1, 0, 0, 1);
        mesh.uvs[0].emplace_back(u, 1 - v);
        mesh.uvs[1].emplace_back(v, u);
        mesh.colors.emplace_back(1, 1 - v / 2, 1, 1);
        mesh.access.push_back(0.5f + v / 2);
        mesh.attributes[0].values.insert(mesh.attributes[0].values.end(), {u * v, -u});
        mesh.influences.insert(mesh.influences.end(), {{0, 1 - v}, {1, v}});
        mesh.morph_targets[0].positions.emplace_back(u * v, 0, u * (1 - u));
        mesh.morph_targets[0].normals.emplace_back(2 * u - 1, 0, 0);
        mesh.morph_targets[0].tangents.emplace_back(0, 0, 1 - 2 * u);
        if (column + 1 < kColumns && row + 1 < kRows)
            mesh.indices.insert(mesh.indices.end(), {vertex, vertex + 1, above, above, vertex + 1, above + 1});
    }
    return mesh;
}

inline std::shared_ptr<const Bitmap> banner_image() {
    Bitmap bitmap{6, 4};
    for (uint8_t texel = 0; texel < 24; ++texel) {
        const uint8_t red = texel % 2 * 255, green = texel * 10, alpha = texel == 8 ? 0 : 255;
        bitmap.rgba.insert(bitmap.rgba.end(), {red, green, 200, alpha});
    }
    return std::make_shared<const Bitmap>(bitmap);
}

/// No two of its fields are alike, and few are at their defaults.
inline Node odd_node(const std::shared_ptr<const Mesh>& mesh, const std::shared_ptr<const Bitmap>& image) {
    const auto map = [&](float mark) {
        return Texture{image, Wrap::clamp, Wrap::mirror, false, 1, {mark, 2, 3, 4, 5, 6}};
    };
    // clang-format off
    const Material material{
        "odd ❤", {0.1f, 0.2f, 0.3f, 0.4f}, map(11), AlphaMode::blend, 0.45f, false, true, 0.5f, 0.55f, map(12),
        map(13), 0.6f, map(14), 0.65f, {1, 2, 3}, map(15), 1.25f, 0.7f, map(16), {4, 5, 6}, map(17),
        0.75f, map(18), 0.8f, map(19), {0.7f, 0.8f, 0.9f}, 7, 0.85f};
    // clang-format on
    return {.name = "odd",
            .parent = 1,
            .transform = {{1e5 + 1e-5, 2, 3}, {0.36, 0.48, 0.8, 0}, {4, 5, -6}},
            .parts = {{mesh, std::make_shared<const Material>(material)}},
            .light = Light{LightType::spot, {1, 2, 3}, 4, {5, 6, 7}, {0, 0.6f, 0.8f}, 8, 9, 10, false},
            .camera = Camera{{1, 2, 3}, {0, 0.8, 0.48, 0.36}, 4, 5, 6, 7, 9}};
}

/// Apart from its last node, glTF can hold all of it too.
inline Model banner_model() {
    const auto image = banner_image();
    const auto cloth = std::make_shared<const Material>(Material{.name = "cloth",
                                                                 .color_texture = {image},
                                                                 .alpha_mode = AlphaMode::mask,
                                                                 .double_sided = true,
                                                                 .normal_texture = {.image = image, .uv_set = 1}});
    const auto spike = std::make_shared<const Mesh>(Mesh{{0, 1, 2}, {{-0.25, 0, 0}, {0.25, 0, 0}, {0, 1, 0}}});
    const auto stone = std::make_shared<const Material>(Material{.name = "stone"});
    Model model{{{.name = "foot"},
                 {.name = "top", .parent = 0, .transform = {{0, 1, 0}}},
                 {.name = "banner",
                  .parts = {{std::make_shared<const Mesh>(banner_mesh()), cloth}},
                  .skin = 0,
                  .morph_weights = {0.25f}},
                 {.name = "spikes", .parts = {{spike, stone}}, .instances = {{{-1, 0, -0.5}}, {{1, 0, -0.5}}}},
                 {.name = "lamp",
                  .transform = {{1, 2, 2}},
                  .light = Light{.type = LightType::point, .intensity = 20, .direction = {0, 0, -1}}},
                 {.name = "eye", .transform = {{0, 1, 4}}, .camera = Camera{.near = 0.125}},
                 odd_node(spike, image)}};
    model.skins = {{{0, 1}, {glm::mat4(1), Transform{{0, -1, 0}}.matrix()}}};
    model.clips = {{"Sway",
                    2,
                    {{1, Property::rotation, Interpolation::linear, {0, 2}, {0, 0, 0, 1, 0, 0, 0.6f, 0.8f}},
                     {2, Property::morph_weights, Interpolation::cubic, {0, 2}, {0, 0, 1, 0.5, 1, 0}},
                     {3, Property::scale, Interpolation::step, {0, 0.5}, {1, 1, 1, 1, 1.5, 1}},
                     {0, Property::position, Interpolation::linear, {0, 2}, {0, 0, 0, 0.5, 0, 0}}}}};
    return model;
}

/// No two of its finishes' fields are alike, and no two neighbouring textures have the same filter.
inline Material lamp_paint() {
    const auto image = banner_image();
    const auto map = [&](int mark) {
        return Texture{.image = image, .transform = {mark, 2, 3, 4, 5, 6}, .min_filter = MinFilter(mark % 6)};
    };
    return {.name = "paint",
            .color_texture = map(1),
            .metallic_roughness_texture = map(2),
            .normal_texture = map(3),
            .occlusion_texture = map(4),
            .emission_texture = map(5),
            .specular_texture = map(6),
            .specular_color_texture = map(7),
            .transmission_texture = map(8),
            .thickness_texture = map(9),
            .clearcoat = 0.05f,
            .clearcoat_texture = map(10),
            .clearcoat_roughness = 0.1f,
            .clearcoat_roughness_texture = map(11),
            .clearcoat_normal_texture = map(12),
            .clearcoat_normal_scale = 2,
            .sheen_color = {0.15f, 0.2f, 0.25f},
            .sheen_color_texture = map(13),
            .sheen_roughness = 0.3f,
            .sheen_roughness_texture = map(14),
            .anisotropy = 0.35f,
            .anisotropy_rotation = 30,
            .anisotropy_texture = map(15),
            .iridescence = 0.4f,
            .iridescence_texture = map(16),
            .iridescence_ior = 1.7f,
            .iridescence_thickness = 900,
            .iridescence_thickness_texture = map(17),
            .iridescence_thinnest = 50,
            .dispersion = 0.45f,
            .diffuse_transmission = 0.55f,
            .diffuse_transmission_texture = map(18),
            .diffuse_transmission_color = {0.6f, 0.65f, 0.7f},
            .diffuse_transmission_color_texture = map(19)};
}

/// A small robot that needs every section and every kind of track that banner_model() does not.
inline Model lamp_model() {
    const auto plate = std::make_shared<const Mesh>(
        Mesh{.indices = {0, 1, 2}, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .name = "plate"});
    const auto two_ends = [](Topology topology) {
        return std::make_shared<const Mesh>(Mesh{.positions = {{0, 0, 0}, {0, 1, 0}}, .topology = topology});
    };
    const auto trim = std::make_shared<const Material>(
        Material{.name = "trim", .point_size = 0.25f, .line_width = 0.125f, .size_unit = SizeUnit::metres});
    Model model{{{.name = "base",
                  .parts = {{plate, trim}, {plate, std::make_shared<const Material>(lamp_paint())}},
                  .link = RobotLink()},
                 {.name = "arm",
                  .parent = 0,
                  .parts = {{two_ends(Topology::lines), trim}},
                  .link = RobotLink{"elbow", LinkMotion::turning, {0, 0, 1}, 0, -90, 120}},
                 {.name = "bulb",
                  .parent = 1,
                  .transform = {{0, 1.25, 0}},
                  .parts = {{two_ends(Topology::points), trim}},
                  .light = Light{.type = LightType::spot},
                  .link = RobotLink{"slide", LinkMotion::sliding, {0, 1, 0}, 0.25, -1, 2, Mimic{1, 0.01, 0.25}}},
                 {.name = "cover", .parts = {{plate, trim}}, .visible = false},
                 {.name = "eye", .transform = {{0, 1, 4}}, .camera = Camera{.far = 50, .aspect = 1.5}}}};
    model.variants = {{"Navy", {{0, 1, std::make_shared<const Material>(Material{.name = "navy"})}}}, {"Plain"}};
    using enum Interpolation;
    model.clips = {{"Empty"},
                   {"Show",
                    2,
                    {{4, Property::position, linear, {0, 2}, {0, 1, 4, 0, 1, 6}},
                     {3, Property::visible, step, {0, 1}, {0, 1}},
                     {2, Property::light, linear, {0, 2}, {1, 9}, "intensity"},
                     {4, Property::camera, linear, {0, 2}, {40, 60}, "fov"},
                     {0, Property::material, cubic, {0, 2}, {0, 0, 0.5, 0, 1, 0}, "clearcoat", "paint"},
                     {0, Property::material, linear, {0, 2}, {0, 0, 1, 3}, "sheen_color_texture.offset", "paint"}}}};
    return model;
}

}  // namespace dewdrop::test
