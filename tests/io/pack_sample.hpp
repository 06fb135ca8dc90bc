#pragma once

#include <dewdrop/model.hpp>

// The model in data/v1/banner.dew, which must not change. Its numbers come out the same on every machine.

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

}  // namespace dewdrop::test
