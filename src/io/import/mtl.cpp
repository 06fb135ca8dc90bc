#include "io/import/mtl.hpp"

#include <cmath>

#include "io/import/text_reader.hpp"

namespace dewdrop {
namespace {

constexpr std::pair<std::string_view, ClassicMaterial::MapKind> kMtlMaps[] = {
    {"map_Kd", ClassicMaterial::color},     {"map_d", ClassicMaterial::opacity},
    {"map_Bump", ClassicMaterial::bump},    {"bump", ClassicMaterial::bump},
    {"norm", ClassicMaterial::bump},        {"map_Kn", ClassicMaterial::bump},
    {"map_Ke", ClassicMaterial::emission},  {"map_Pm", ClassicMaterial::metallic},
    {"map_Pr", ClassicMaterial::roughness},
};

/// One number stands for all three. Spectra and XYZ colours are left out.
void read_mtl_color(TextReader& reader, glm::vec3& color) {
    if (is_same_word(reader.peek(), "spectral") || is_same_word(reader.peek(), "xyz")) return;
    color = glm::vec3(reader.finite());
    if (!reader.line_has_more()) return;
    color.g = reader.finite();
    color.b = reader.finite();
}

ClassicMap read_mtl_map(TextReader& reader, ClassicShading& shading, const std::filesystem::path& folder) {
    ClassicMap map;
    while (reader.peek().starts_with('-') && reader.peek().find('.') == std::string_view::npos) {
        const std::string_view option = reader.word();
        if (option == "-clamp") {
            if (reader.word() == "on") map.placement.wrap_u = map.placement.wrap_v = Wrap::clamp;
        } else if (option == "-bm") {
            shading.bump_scale = reader.finite();
        } else if (option == "-s" || option == "-o") {
            glm::vec2& target = option == "-s" ? map.placement.scale : map.placement.offset;
            target.x = reader.finite();
            if (reader.has_number()) target.y = reader.finite();
        } else {
            reader.word();
        }
        while (reader.has_number()) reader.word();
    }
    std::string_view file = reader.rest_of_line();
    if (file.size() > 1 && file.starts_with('"') && file.ends_with('"')) file = file.substr(1, file.size() - 2);
    if (!file.empty()) map.file = folder / file;
    return map;
}

void read_mtl_property(TextReader& reader, std::string_view key, ClassicShading& shading) {
    const auto is = [&](std::string_view name) { return is_same_word(key, name); };
    if (is("Kd")) read_mtl_color(reader, shading.diffuse);
    if (is("Ka")) read_mtl_color(reader, shading.ambient);
    if (is("Ks")) read_mtl_color(reader, shading.specular);
    if (is("Ke")) read_mtl_color(reader, shading.emission);
    if (is("Ns")) shading.shininess = reader.finite();
    if (is("Ni")) shading.ior = reader.finite();
    if (is("Pm")) shading.metallic = reader.finite();
    if (is("Pr")) shading.roughness = reader.finite();
    if (is("d") && reader.peek() != "-halo") shading.opacity = reader.finite();
    if (is("Tr") && shading.opacity == 1) shading.opacity = 1 - reader.finite();
    if (is("illum")) {
        const float model = reader.finite();
        shading.reflects = model == 3 || model == 5 || model == 8;
        shading.refracts = model == 6 || model == 7;
    }
}

/// Since 3.1, Blender's files start like "# Blender 3.4.1 MTL File", and hide its physical values in Phong's.
bool is_from_recent_blender(std::string_view text) {
    TextReader reader(text);
    return reader.has_more() && reader.unread().starts_with("# Blender ") &&
           !reader.unread().starts_with("# Blender MTL");
}

void recover_blender_values(ClassicShading& shading) {
    constexpr float kSmoothest = 1000;
    if (!shading.roughness && shading.shininess >= 0) shading.roughness = 1 - std::sqrt(shading.shininess / kSmoothest);
    if (!shading.metallic && (shading.reflects || shading.refracts)) shading.metallic = shading.ambient.r;
}

}  // namespace

std::vector<ClassicMaterial> read_mtl(std::string_view text, const std::filesystem::path& folder) {
    std::vector<ClassicMaterial> materials;
    for (TextReader reader(text, "#"); reader.has_more(); reader.skip_line()) {
        const std::string_view key = reader.word();
        if (is_same_word(key, "newmtl")) materials.push_back({std::string(reader.rest_of_line())});
        if (materials.empty() || !reader.line_has_more()) continue;
        ClassicMaterial& material = materials.back();
        read_mtl_property(reader, key, material.shading);
        for (const auto& [name, kind] : kMtlMaps) {
            if (is_same_word(key, name)) material.maps[kind] = read_mtl_map(reader, material.shading, folder);
        }
    }
    if (is_from_recent_blender(text)) {
        for (ClassicMaterial& material : materials) recover_blender_values(material.shading);
    }
    return materials;
}

}  // namespace dewdrop
