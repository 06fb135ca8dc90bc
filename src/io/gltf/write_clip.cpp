#include "io/gltf/glb_builder.hpp"
#include "scene/validate.hpp"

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

}  // namespace

void write_clip(GlbBuilder& file, const Clip& clip, const Model& model) {
    JsonValue json{{"name", clip.name}};
    std::map<std::pair<uint32_t, Property>, Track> tracks;  // Of several for one property, the last is what plays.
    float end = 0;
    for (const Track& track : clip.tracks) {
        if (track.property == Property::morph_weights && !file.root()["nodes"][track.node].contains("weights"))
            continue;
        tracks[{track.node, track.property}] = track;
        end = std::max(end, track.times.back());
    }
    std::map<std::vector<float>, size_t> inputs;
    for (auto& [target, given] : tracks) {
        const bool is_lone_cubic = given.interpolation == Interpolation::cubic && given.times.size() == 1;
        if (end < clip.duration || is_lone_cubic) hold_until(given, end = std::max(end, clip.duration));
        const Track track = tidy_track(std::move(given));
        if (!inputs.contains(track.times)) inputs[track.times] = file.add_floats(track.times, Usage::times);
        const size_t components = track.property == Property::morph_weights ? 1 : value_size(track, model);
        json["channels"].push_back(
            {{"sampler", json["samplers"].size()},
             {"target", {{"node", track.node}, {"path", kPropertyNames[static_cast<size_t>(track.property)]}}}});
        json["samplers"].push_back({{"input", inputs[track.times]},
                                    {"output", file.add_floats(track.values, Usage::other, components)},
                                    {"interpolation", kInterpolationNames[static_cast<size_t>(track.interpolation)]}});
    }
    if (!tracks.empty()) file.add("animations", std::move(json));
}

}  // namespace dewdrop::gltf
