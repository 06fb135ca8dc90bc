#include <utility>

#include <fmt/core.h>

#include "io/gltf/glb_builder.hpp"
#include "io/gltf/pointers.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop::gltf {
namespace {

/// As glTF wants it: times that rise strictly from 0 or later, and rotations of unit length.
Track tidy_track(Track track) {
    for (size_t key = 0; key < track.times.size(); ++key) {
        track.times[key] = std::max(track.times[key], key == 0 ? 0 : std::nextafter(track.times[key - 1], INFINITY));
    }
    const bool is_cubic = track.interpolation == Interpolation::cubic;
    for (size_t key = 0; track.property == Property::rotation && key < track.times.size(); ++key) {
        float* xyzw = &track.values[is_cubic ? key * 12 + 4 : key * 4];
        const glm::quat unit = glm::normalize(glm::quat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
        std::ranges::copy(std::array{unit.x, unit.y, unit.z, unit.w}, xyzw);
    }
    return track;
}

/// Repeats the last key at `time`. glTF has no duration but that of the longest track, and a cubic one needs two keys.
void hold_until(Track& track, float time) {
    const size_t size = track.values.size() / track.times.size();
    std::vector<float> last(track.values.end() - static_cast<ptrdiff_t>(size), track.values.end());
    if (track.interpolation == Interpolation::cubic) {
        std::fill_n(track.values.rbegin(), size / 3, 0);
        std::fill_n(last.begin(), size / 3, 0);
    }
    track.values.insert(track.values.end(), last.begin(), last.end());
    track.times.push_back(time);
}

/// A pointer must lead to an object that exists, so this adds the extensions on the way, which mean nothing while they
/// are empty. Returns false if anything else is missing, such as a texture.
bool make_way(GlbBuilder& file, const std::string& owner, std::string_view path) {
    JsonValue* json = &file.root()[JsonValue::json_pointer(owner)];
    bool is_extension = false;
    for (size_t slash = 0; (slash = path.find('/')) != std::string_view::npos; path.remove_prefix(slash + 1)) {
        const std::string key(path.substr(0, slash));
        if (std::exchange(is_extension, key == "extensions")) {
            if (!(*json)["extensions"].contains(key)) file.extend(*json, key, JsonValue::object());
            json = &(*json)["extensions"][key];
        } else if (!is_extension) {
            if (!json->contains(key)) return false;
            json = &(*json)[key];
        }
    }
    return true;
}

/// Keys are shared between a colour and its strength as the values at rest are, since only one of the two may have any.
float divisor_of(const Track& track, float excess) {
    const bool is_light = track.property == Property::light;
    if (track.field == (is_light ? "color" : "emission")) return excess;
    return track.field == (is_light ? "intensity" : "emission_strength") ? 1 / excess : 1;
}

/// A clip's tracks in glTF's units, by their targets. Of several for one target, the last is what plays.
class Channels {
public:
    Channels(GlbBuilder& file, const Model& model, const OwnerPointers& owners)
        : file_(file), model_(model), owners_(owners) {}

    void add(const Track& track) {
        if (track.property == Property::visible)
            return add_pointer(fmt::format("{}{}", kNodesPointer, track.node), kVisiblePath, track);
        if (track.property == Property::morph_weights) return add_weights(track);
        if (!has_fields(track.property)) return add_to_node(track.node, track);
        const bool is_parallel =
            track.property == Property::camera && model_.nodes[track.node].camera.value_or(Camera()).ortho_height > 0;
        const std::optional<FieldPath> path = path_to(track.property, track.field, is_parallel);
        if (!path) return;
        const auto [first, last] = owners_.equal_range(owner_of(track));
        for (auto owner = first; owner != last; ++owner) {
            Track scaled = track;
            const float divisor = path->scale * divisor_of(track, owner->second.excess);
            for (float& value : scaled.values) value /= divisor;
            add_pointer(owner->second.pointer, path->path, scaled);
        }
    }

    std::map<JsonValue, Track>& tracks() { return tracks_; }

private:
    void add_to_node(size_t node, const Track& track) {
        const JsonValue target{{"node", node}, {"path", kPropertyNames[static_cast<size_t>(track.property)]}};
        tracks_[target] = track;
    }

    /// The rigid parts of a node that has a skin are on a helper below it.
    void add_weights(const Track& track) {
        const JsonValue& nodes = file_.root()["nodes"];
        if (nodes[track.node].contains("weights")) add_to_node(track.node, track);
        for (const size_t child : nodes[track.node].value("children", std::vector<size_t>())) {
            if (child >= model_.nodes.size() && nodes[child].contains("weights")) add_to_node(child, track);
        }
    }

    void add_pointer(const std::string& owner, std::string_view path, const Track& track) {
        if (!make_way(file_, owner, path)) return;
        JsonValue target{{"path", "pointer"}};
        file_.extend(target, "KHR_animation_pointer", {{"pointer", fmt::format("{}/{}", owner, path)}});
        tracks_[target] = track;
    }

    GlbBuilder& file_;
    const Model& model_;
    const OwnerPointers& owners_;
    std::map<JsonValue, Track> tracks_;
};

size_t write_flags(GlbBuilder& file, Track& track) {
    const size_t stride = track.interpolation == Interpolation::cubic ? 3 : 1;
    std::string flags;
    for (size_t i = stride / 2; i < track.values.size(); i += stride) flags += static_cast<char>(track.values[i] != 0);
    track.interpolation = Interpolation::step;
    return file.add_accessor(flags, ComponentType::uint8, 1, Usage::other);
}

}  // namespace

void write_clip(GlbBuilder& file, const Clip& clip, const Model& model, const OwnerPointers& owners) {
    JsonValue json{{"name", clip.name}};
    Channels channels(file, model, owners);
    for (const Track& track : clip.tracks) channels.add(track);
    float end = 0;
    for (const auto& [target, track] : channels.tracks()) end = std::max(end, track.times.back());
    std::map<std::vector<float>, size_t> inputs;
    for (auto& [target, given] : channels.tracks()) {
        const bool is_lone_cubic = given.interpolation == Interpolation::cubic && given.times.size() == 1;
        if (end < clip.duration || is_lone_cubic) hold_until(given, end = std::max(end, clip.duration));
        Track track = tidy_track(std::move(given));
        if (!inputs.contains(track.times)) inputs[track.times] = file.add_floats(track.times, Usage::times);
        const size_t components = track.property == Property::morph_weights ? 1 : value_size(track, model);
        const size_t output = track.property == Property::visible
                                  ? write_flags(file, track)
                                  : file.add_floats(track.values, Usage::other, components);
        json["channels"].push_back({{"sampler", json["samplers"].size()}, {"target", target}});
        json["samplers"].push_back({{"input", inputs[track.times]},
                                    {"output", output},
                                    {"interpolation", kInterpolationNames[static_cast<size_t>(track.interpolation)]}});
    }
    if (!channels.tracks().empty()) file.add("animations", std::move(json));
}

}  // namespace dewdrop::gltf
