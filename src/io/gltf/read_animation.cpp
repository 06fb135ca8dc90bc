#include <glm/gtc/type_ptr.hpp>

#include "io/gltf/accessor.hpp"
#include "io/gltf/readers.hpp"

namespace dewdrop::gltf {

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

Clip read_clip(Document& document, const Json& animation, std::span<const uint32_t> node_indices, const Model& model) {
    Clip clip{std::string(animation["name"].text(""))};
    for (const Json& channel : animation["channels"].items()) {
        const Json target = channel["target"];
        if (!target["node"]) continue;  // It belongs to an extension.
        const Json sampler = channel["sampler"].lookup_in(animation["samplers"]);
        const Accessor times = read_accessor(document, sampler["input"]);
        times.expect_components(1);
        Track track{node_indices[target["node"].index_into(document["nodes"])],
                    read_choice<Property>(target["path"], kPropertyNames),
                    read_choice<Interpolation>(sampler["interpolation"], kInterpolationNames, "LINEAR"), times.floats(),
                    read_accessor(document, sampler["output"]).floats()};
        if (track.times.empty()) continue;
        clip.duration = std::max(clip.duration, track.times.back());
        // A node has no weights if its mesh was left out.
        if (track.property == Property::morph_weights && model.nodes[track.node].morph_weights.empty()) continue;
        clip.tracks.push_back(std::move(track));
    }
    return clip;
}

}  // namespace dewdrop::gltf
