#include "io/assimp/worker/conversions.hpp"

#include <algorithm>

#include "io/import/vertex_color.hpp"

namespace dewdrop {
namespace {

std::vector<glm::vec3> offsets_between(const std::vector<glm::vec3>& rest, std::span<const aiVector3D> goals) {
    std::vector<glm::vec3> offsets;
    if (goals.size() != rest.size()) return offsets;
    for (size_t i = 0; i < rest.size(); ++i) offsets.push_back(vector_of(goals[i]) - rest[i]);
    return offsets;
}

template <typename Key, typename AddValue>
void add_track(Clip& clip, Track track, std::span<Key> keys, double ticks_per_second, const AddValue& add_value) {
    for (const Key& key : keys) {
        const auto time = static_cast<float>(key.mTime / ticks_per_second);
        track.times.push_back(track.times.empty() ? time : std::max(time, track.times.back()));
        add_value(key, track.values);
    }
    if (keys.empty()) return;
    clip.duration = std::max(clip.duration, track.times.back());
    clip.tracks.push_back(std::move(track));
}

}  // namespace

Mesh mesh_of(const aiMesh& source) {
    Mesh mesh{.name = text_of(source.mName)};
    const size_t count = source.mNumVertices;
    // Each mesh has been left with faces of one kind.
    for (const aiFace& face : listed(source.mFaces, source.mNumFaces)) {
        mesh.topology = face.mNumIndices == 1   ? Topology::points
                        : face.mNumIndices == 2 ? Topology::lines
                                                : Topology::triangles;
        if (face.mNumIndices <= 3)
            mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + face.mNumIndices);
    }
    for (const aiVector3D& position : listed(source.mVertices, count)) mesh.positions.push_back(vector_of(position));
    for (const aiVector3D& normal : listed(source.mNormals, count)) mesh.normals.push_back(vector_of(normal));
    for (size_t set = 0; set < mesh.uvs.size(); ++set) {
        for (const aiVector3D& uv : listed(source.mTextureCoords[set], count))
            mesh.uvs[set].emplace_back(uv.x, 1 - uv.y);
    }
    for (const aiColor4D& color : listed(source.mColors[0], count))
        mesh.colors.push_back(linear_vertex_color({color.r, color.g, color.b, 1}));
    for (const aiAnimMesh* goal : listed(source.mAnimMeshes, source.mNumAnimMeshes)) {
        mesh.morph_targets.push_back({offsets_between(mesh.positions, listed(goal->mVertices, goal->mNumVertices)),
                                      offsets_between(mesh.normals, listed(goal->mNormals, goal->mNumVertices))});
    }
    return mesh;
}

Clip clip_of(const aiAnimation& source, const NodesByName& nodes, const Model& model) {
    constexpr double kUsualTicksPerSecond = 25;
    const double rate = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : kUsualTicksPerSecond;
    const auto add_vector = [](const aiVectorKey& key, std::vector<float>& values) {
        values.insert(values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
    };
    const auto add_rotation = [](const aiQuatKey& key, std::vector<float>& values) {
        values.insert(values.end(), {key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w});
    };
    Clip clip{text_of(source.mName)};
    for (const aiNodeAnim* channel : listed(source.mChannels, source.mNumChannels)) {
        const auto found = nodes.find(text_of(channel->mNodeName));
        if (found == nodes.end()) continue;
        const uint32_t node = found->second;
        add_track(clip, {node, Property::position}, listed(channel->mPositionKeys, channel->mNumPositionKeys), rate,
                  add_vector);
        add_track(clip, {node, Property::rotation}, listed(channel->mRotationKeys, channel->mNumRotationKeys), rate,
                  add_rotation);
        add_track(clip, {node, Property::scale}, listed(channel->mScalingKeys, channel->mNumScalingKeys), rate,
                  add_vector);
    }
    for (const aiMeshMorphAnim* channel : listed(source.mMorphMeshChannels, source.mNumMorphMeshChannels)) {
        const std::string name = text_of(channel->mName);  // In FBX, followed by "*" and the index of a mesh.
        const auto found = nodes.find(name.substr(0, name.rfind('*')));
        if (found == nodes.end() || model.nodes[found->second].morph_weights.empty()) continue;
        std::vector<float> weights = model.nodes[found->second].morph_weights;
        add_track(clip, {found->second, Property::morph_weights}, listed(channel->mKeys, channel->mNumKeys), rate,
                  [&](const aiMeshMorphKey& key, std::vector<float>& values) {
                      for (size_t i = 0; i < key.mNumValuesAndWeights; ++i) {
                          if (key.mValues[i] < weights.size())
                              weights[key.mValues[i]] = static_cast<float>(key.mWeights[i]);
                      }
                      values.insert(values.end(), weights.begin(), weights.end());
                  });
    }
    return clip;
}

}  // namespace dewdrop
