#include <charconv>

#include <glm/gtc/type_ptr.hpp>

#include "io/gltf/accessor.hpp"
#include "io/gltf/pointers.hpp"
#include "io/gltf/readers.hpp"
#include "scene/animation/fields.hpp"

namespace dewdrop::gltf {
namespace {

Json pointer_of(const Json& channel) {
    return channel["target"].extension("KHR_animation_pointer")["pointer"];
}

/// An entry of an array, and a path within that.
struct Target {
    size_t index = 0;
    std::string_view path;
};

std::optional<Target> target_in(std::string_view pointer, std::string_view array) {
    if (!pointer.starts_with(array)) return std::nullopt;
    Target target;
    const char* end = pointer.data() + pointer.size();
    const auto [slash, error] = std::from_chars(pointer.data() + array.size(), end, target.index);
    if (error != std::errc() || slash == end || *slash != '/') return std::nullopt;
    target.path = {slash + 1, end};
    return target;
}

Json value_at(Json json, std::string_view path) {
    for (size_t slash = 0; (slash = path.find('/')) != std::string_view::npos; path.remove_prefix(slash + 1))
        json = json[path.substr(0, slash)];
    return json[path];
}

struct ClipReader {
    const Document& document;
    std::span<const uint32_t> node_indices;
    std::span<const std::string> material_names;
    const Model& model;
    Clip clip;

    void add_to_node(size_t node, Property property, Track track) {
        track.node = node_indices[node];
        track.property = property;
        // A node has no weights if its mesh was left out.
        if (property == Property::morph_weights && model.nodes[track.node].morph_weights.empty()) return;
        if (property == Property::visible && track.interpolation == Interpolation::linear)
            track.interpolation = Interpolation::step;
        clip.tracks.push_back(std::move(track));
    }

    /// Returns false if no track can change what it points to.
    bool add_by_pointer(const Json& pointer, const Track& keys) {
        const auto find = [&](std::string_view prefix, const Json& array) {
            const std::optional<Target> target = target_in(pointer.text(), prefix);
            if (target && target->index >= array.size()) pointer.fail("{} points to nothing", pointer.text());
            return target;
        };
        if (const auto node = find(kNodesPointer, document["nodes"])) {
            const auto* name = std::ranges::find(kPropertyNames, node->path);
            if (name == kPropertyNames.end() && node->path != kVisiblePath) return false;
            add_to_node(
                node->index,
                name == kPropertyNames.end() ? Property::visible : static_cast<Property>(name - kPropertyNames.begin()),
                keys);
            return true;
        }
        if (const auto material = find(kMaterialsPointer, document["materials"]))
            return add_field(Property::material, *material, keys);
        if (const auto camera = find(kCamerasPointer, document["cameras"]))
            return add_field(Property::camera, *camera, keys);
        const auto light = find(kLightsPointer, document["extensions"]["KHR_lights_punctual"]["lights"]);
        return light && add_field(Property::light, *light, keys);
    }

    bool add_field(Property kind, const Target& target, Track track) {
        const std::optional<FieldPath> field = field_at(kind, target.path);
        if (!field) return false;
        track.property = kind;
        track.field = field->field;
        for (float& value : track.values) value *= field->scale;
        if (kind == Property::material) {
            track.material = material_names[target.index];
            clip.tracks.push_back(std::move(track));
            return true;
        }
        // Each node has a copy of the light or the camera.
        const bool is_light = kind == Property::light;
        for (size_t index = 0; index < node_indices.size(); ++index) {
            const Json json = document["nodes"].item(index);
            const Node& node = model.nodes[track.node = node_indices[index]];
            if ((is_light ? node.light.has_value() : node.camera.has_value()) &&
                (is_light ? json.extension("KHR_lights_punctual")["light"] : json["camera"]).integer() == target.index)
                clip.tracks.push_back(track);
        }
        return true;
    }

    /// A material holds only the product of some pairs of fields. Where one of a pair has keys, the other gets a key
    /// with its value in the file.
    void add_partners() {
        const size_t count = clip.tracks.size();
        for (size_t index = 0; index < count; ++index) {
            const std::string material = clip.tracks[index].material, field = clip.tracks[index].field;
            const std::string texture = field.substr(0, field.find('.') + 1);
            if (field == "emission") add_constant(material, "emission_strength", 1);
            if (field == "emission_strength") add_constant(material, "emission", 0);
            if (field == texture + "rotation") add_constant(material, texture + "scale", 1);
            if (field == texture + "scale") add_constant(material, texture + "rotation", 0);
        }
    }

    void add_constant(const std::string& material, const std::string& field, double fallback) {
        const auto is_there = [&](const Track& track) { return track.material == material && track.field == field; };
        const std::optional<FieldPath> path = path_to(Property::material, field);
        if (!path || std::ranges::any_of(clip.tracks, is_there)) return;
        const size_t index = std::ranges::find(material_names, material) - material_names.begin();
        const Json json = value_at(document["materials"].item(index), path->path);
        Track track{0, Property::material, Interpolation::step, {0}, {}, field, material};
        const size_t size = field_size(Property::material, field);
        for (size_t i = 0; i < size; ++i)
            track.values.push_back(static_cast<float>((size == 1 ? json : json.item(i)).number(fallback)) *
                                   path->scale);
        clip.tracks.push_back(std::move(track));
    }
};

}  // namespace

Skin read_skin(Document& document, const Json& skin, std::span<const uint32_t> node_indices) {
    Skin result;
    for (const Json& joint : skin["joints"].items()) {
        result.joints.push_back(node_indices[joint.index_into(document["nodes"])]);
    }
    result.inverse_binds.resize(result.joints.size(), glm::mat4(1));
    const Json reference = skin["inverseBindMatrices"];
    if (!reference) return result;

    constexpr uint32_t kMatrixSize = 16;
    const Accessor matrices = read_accessor(document, reference);
    matrices.expect_components(kMatrixSize);
    if (matrices.count < result.joints.size()) {
        reference.fail("it has {} matrices for {} joints", matrices.count, result.joints.size());
    }
    const std::vector<float> values = matrices.floats();
    for (size_t i = 0; i < result.joints.size(); ++i)
        result.inverse_binds[i] = glm::make_mat4(&values[i * kMatrixSize]);
    return result;
}

std::vector<std::string> read_material_names(const Document& document) {
    std::vector<std::string> names;
    for (const Json& material : document["materials"].items()) names.emplace_back(material["name"].text(""));
    for (const Json& animation : document["animations"].items()) {
        for (const Json& channel : animation["channels"].items()) {
            const std::optional<Target> target = target_in(pointer_of(channel).text(""), kMaterialsPointer);
            if (!target || target->index >= names.size()) continue;
            std::string& name = names[target->index];
            while (name.empty() || std::ranges::count(names, name) > 1)
                name = fmt::format("{} {}", name.empty() ? "material" : name, target->index);
        }
    }
    return names;
}

Clip read_clip(Document& document, const Json& animation, std::span<const uint32_t> node_indices,
               std::span<const std::string> material_names, const Model& model, const WarningHandler& on_warning) {
    ClipReader reader{document, node_indices, material_names, model, {std::string(animation["name"].text(""))}};
    for (const Json& channel : animation["channels"].items()) {
        const Json target = channel["target"], pointer = pointer_of(channel);
        if (!target["node"] && !pointer) continue;  // It belongs to another extension.
        const Json sampler = channel["sampler"].lookup_in(animation["samplers"]);
        const Accessor times = read_accessor(document, sampler["input"]);
        times.expect_components(1);
        Track track{
            .interpolation = read_choice<Interpolation>(sampler["interpolation"], kInterpolationNames, "LINEAR"),
            .times = times.floats(),
            .values = read_accessor(document, sampler["output"]).floats()};
        if (track.times.empty()) continue;
        reader.clip.duration = std::max(reader.clip.duration, track.times.back());
        if (!pointer) {
            reader.add_to_node(target["node"].index_into(document["nodes"]),
                               read_choice<Property>(target["path"], kPropertyNames), std::move(track));
        } else if (!reader.add_by_pointer(pointer, track)) {
            warn(on_warning, "{} is left out: {} cannot be animated", channel.place(), pointer.text());
        }
    }
    reader.add_partners();
    return std::move(reader.clip);
}

}  // namespace dewdrop::gltf
