#include "io/import/mtl.hpp"

#include <algorithm>
#include <cmath>

#include "io/import/text_reader.hpp"

namespace dewdrop {
namespace {

using MapKind = ClassicMaterial::MapKind;
using MtlMap = std::pair<std::string_view, MapKind>;

constexpr MtlMap kMtlMaps[] = {
    {"map_Kd", MapKind::color},     {"map_d", MapKind::opacity},   {"map_opacity", MapKind::opacity},
    {"map_Bump", MapKind::bump},    {"bump", MapKind::bump},       {"norm", MapKind::bump},
    {"map_Kn", MapKind::bump},      {"map_Ke", MapKind::emission}, {"map_Pm", MapKind::metallic},
    {"map_Pr", MapKind::roughness}, {"map_Ks", MapKind::specular}, {"map_Ns", MapKind::gloss},
    {"map_ao", MapKind::occlusion},
};
/// Blender puts its own maps in the nearest of Phong's places.
constexpr MtlMap kBlenderMtlMaps[] = {
    {"map_Ns", MapKind::roughness}, {"map_refl", MapKind::metallic}, {"refl", MapKind::metallic}};

constexpr std::string_view kIgnoredMtlMaps[] = {"disp", "decal", "refl"};  ///< Besides any other "map_".
constexpr std::string_view kIgnoredMtlFactors[] = {"Ps", "Pc", "aniso"};   ///< Sheen, clear coat and anisotropy.

enum class MtlWriter : uint8_t { unknown, old_blender, blender };

/// Since 3.1, Blender's files start like "# Blender 3.4.1 MTL File", and hide its physical values in Phong's.
MtlWriter writer_of(std::string_view text) {
    TextReader reader(text);
    if (!reader.has_more() || !reader.unread().starts_with("# Blender ")) return MtlWriter::unknown;
    return reader.unread().starts_with("# Blender MTL") ? MtlWriter::old_blender : MtlWriter::blender;
}

std::optional<MapKind> find_map_kind(std::span<const MtlMap> maps, std::string_view key) {
    const auto found = std::ranges::find_if(maps, [&](const MtlMap& map) { return is_same_word(key, map.first); });
    return found == maps.end() ? std::nullopt : std::optional(found->second);
}

/// The statements of one material. What they mean depends on each other, and they come in any order.
class MtlEntry {
public:
    MtlEntry(std::string_view name, MtlWriter writer) : material_{std::string(name)}, writer_(writer) {}

    void read(TextReader& reader, std::string_view key, const std::filesystem::path& folder) {
        const auto is = [&](std::string_view name) { return is_same_word(key, name); };
        std::optional<MapKind> kind =
            writer_ == MtlWriter::unknown ? std::nullopt : find_map_kind(kBlenderMtlMaps, key);
        if (!kind) kind = find_map_kind(kMtlMaps, key);
        if (kind) {
            material_.maps[*kind] = read_map(reader, folder);
        } else if (is("map_Ka")) {
            ambient_map_ = read_map(reader, folder).file;
        } else if (is_same_word(key.substr(0, 4), "map_") || std::ranges::any_of(kIgnoredMtlMaps, is)) {
            ignore(key);
        } else if (std::ranges::any_of(kIgnoredMtlFactors, is)) {
            if (reader.has_number() && reader.number() != 0) ignore(key);
        } else {
            read_property(reader, key);
        }
    }

    ClassicMaterial finish() && {
        ClassicShading& shading = material_.shading;
        const ClassicMap& color_map = material_.maps[MapKind::color];
        if (!ambient_map_.empty() && ambient_map_ != color_map.file) ignore("map_Ka");  // Most repeat map_Kd there.
        shading.diffuse = diffuse_.value_or(shading.diffuse);
        shading.specular = specular_.value_or(shading.specular);
        // Exporters that write both do not agree on which way Tr runs.
        shading.opacity = dissolve_.value_or(1) != 1 ? dissolve_.value_or(1) : 1 - transparency_.value_or(0);
        shading.reflects = model_ == 3 || model_ == 5 || model_ == 8;
        const bool refracts = model_ == 6 || model_ == 7;
        if (writer_ == MtlWriter::blender) {
            recover_blender_values(shading.reflects || refracts);
        } else if (refracts) {
            shading.diffuse = color_map.file.empty() ? diffuse_.value_or(glm::vec3(0)) : glm::vec3(1);
            shading.refracted = (1.0f - specular_.value_or(glm::vec3(0))) * filter_.value_or(glm::vec3(1));
        } else if (model_ == 4 && filter_ && !dissolve_ && !transparency_) {
            shading.opacity = (filter_->r + filter_->g + filter_->b) / 3;  // Maya has it nowhere else.
        }
        return std::move(material_);
    }

private:
    void ignore(std::string_view thing) {
        if (std::ranges::count(material_.ignored, thing) == 0) material_.ignored.emplace_back(thing);
    }

    /// One number stands for all three.
    std::optional<glm::vec3> read_color(TextReader& reader, std::string_view key) {
        if (is_same_word(reader.peek(), "spectral") || is_same_word(reader.peek(), "xyz")) {
            ignore(fmt::format("{} {}", key, reader.peek()));
            return std::nullopt;
        }
        const float red = reader.finite();
        return reader.line_has_more() ? glm::vec3(red, reader.vector<2>()) : glm::vec3(red);
    }

    void read_property(TextReader& reader, std::string_view key) {
        const auto is = [&](std::string_view name) { return is_same_word(key, name); };
        ClassicShading& shading = material_.shading;
        if (is("Kd")) diffuse_ = read_color(reader, key);
        if (is("Ks")) specular_ = read_color(reader, key);
        if (is("Tf")) filter_ = read_color(reader, key);
        if (is("Ka")) shading.ambient = read_color(reader, key).value_or(glm::vec3(0));
        if (is("Ke")) shading.emission = read_color(reader, key).value_or(glm::vec3(0));
        if (is("Ns")) shading.shininess = reader.finite();
        if (is("Ni")) shading.ior = reader.finite();
        if (is("Pm")) shading.metallic = reader.finite();
        if (is("Pr")) shading.roughness = reader.finite();
        if (is("d") && reader.peek() == "-halo") ignore(reader.word());
        if (is("d")) dissolve_ = reader.finite();
        if (is("Tr")) transparency_ = reader.finite();
        if (is("illum")) model_ = reader.finite();
    }

    void read_map_option(TextReader& reader, std::string_view option, MapPlacement& placement) {
        if (option == "-clamp") {
            if (reader.word() == "on") placement.wrap_u = placement.wrap_v = Wrap::clamp;
        } else if (option == "-bm") {
            material_.shading.bump_scale = reader.finite();
        } else if (option == "-s" || option == "-o") {
            glm::vec2& target = option == "-s" ? placement.scale : placement.offset;
            target.x = reader.finite();
            if (reader.has_number()) target.y = reader.finite();
            if (reader.has_number()) reader.word();
        } else if (option == "-mm" || option == "-t") {
            // A base and a gain, or turbulence along three axes.
            for (int i = 0; i < (option == "-t" ? 3 : 2) && reader.has_number(); ++i) {
                if (reader.number() != (option == "-mm" && i == 1 ? 1 : 0)) ignore(option);
            }
        } else if (const std::string_view value = reader.word(); option == "-imfchan" && value != "l" && value != "m") {
            ignore(option);
        }
    }

    /// Maya puts the options after the name.
    ClassicMap read_map(TextReader& reader, const std::filesystem::path& folder) {
        ClassicMap map;
        const auto read_options = [&](TextReader& from) {
            while (from.peek().starts_with('-') && from.peek().find('.') == std::string_view::npos)
                read_map_option(from, from.word(), map.placement);
        };
        read_options(reader);
        std::string_view file = before_comment(reader.rest_of_line(), "# ");
        if (const std::string_view name = before_comment(file, "-bm "); name.size() < file.size()) {
            TextReader rest(file.substr(name.size()));
            read_options(rest);
            file = name;
        }
        if (const size_t dot = file.rfind('.'); dot != std::string_view::npos)
            file = file.substr(0, dot + before_comment(file.substr(dot), "#").size());
        if (file.size() > 1 && file.starts_with('"') && file.ends_with('"')) file = file.substr(1, file.size() - 2);
        if (!file.empty()) map.file = folder / file;
        return map;
    }

    void recover_blender_values(bool is_metal) {
        constexpr float kSmoothest = 1000;
        ClassicShading& shading = material_.shading;
        if (!shading.roughness && shading.shininess >= 0)
            shading.roughness = 1 - std::sqrt(shading.shininess / kSmoothest);
        if (!shading.metallic && is_metal) shading.metallic = shading.ambient.r;
        if (filter_) shading.transmission = filter_->r;
    }

    ClassicMaterial material_;
    MtlWriter writer_;
    float model_ = 2;  ///< Of illumination.
    std::optional<glm::vec3> diffuse_, specular_, filter_;
    std::optional<float> dissolve_, transparency_;
    std::string ambient_map_;
};

}  // namespace

std::vector<ClassicMaterial> read_mtl(std::string_view text, const std::filesystem::path& folder) {
    const MtlWriter writer = writer_of(text);
    std::vector<MtlEntry> entries;
    for (TextReader reader(text, "#"); reader.has_more(); reader.skip_line()) {
        const std::string_view key = reader.word();
        if (is_same_word(key, "newmtl")) entries.emplace_back(reader.rest_of_line(), writer);
        if (!entries.empty() && reader.line_has_more()) entries.back().read(reader, key, folder);
    }
    std::vector<ClassicMaterial> materials;
    materials.reserve(entries.size());
    for (MtlEntry& entry : entries) materials.push_back(std::move(entry).finish());
    return materials;
}

}  // namespace dewdrop
