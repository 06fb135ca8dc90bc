#include "io/assimp/conversions.hpp"

#include <algorithm>

#include <assimp/commonMetaData.h>

#include "io/import/polygons.hpp"

namespace dewdrop {
namespace {

/// For each kind of map, the slots that may hold it, best first.
constexpr std::array<aiTextureType, 3> kMapSlots[ClassicMaterial::map_kinds] = {
    {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE},
    {aiTextureType_OPACITY},
    {aiTextureType_NORMAL_CAMERA, aiTextureType_NORMALS, aiTextureType_HEIGHT},
    {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE},
    {aiTextureType_METALNESS},
    {aiTextureType_DIFFUSE_ROUGHNESS},
    {aiTextureType_AMBIENT_OCCLUSION},
};

std::vector<glm::vec3> offsets_between(const std::vector<glm::vec3>& rest, std::span<const aiVector3D> goals) {
    std::vector<glm::vec3> offsets;
    if (goals.size() != rest.size()) return offsets;
    for (size_t i = 0; i < rest.size(); ++i) offsets.push_back(vector_of(goals[i]) - rest[i]);
    return offsets;
}

Wrap wrap_of(aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Mirror ? Wrap::mirror : mode == aiTextureMapMode_Wrap ? Wrap::repeat : Wrap::clamp;
}

ClassicMap map_in(const aiMaterial& source, aiTextureType slot) {
    aiString file;
    unsigned uv_set = 0;
    aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (source.GetTexture(slot, 0, &file, nullptr, &uv_set, nullptr, nullptr, modes) != aiReturn_SUCCESS) return {};
    aiUVTransform transform;
    source.Get(AI_MATKEY_UVTRANSFORM(slot, 0), transform);
    return {text_of(file),
            {wrap_of(modes[0]),
             wrap_of(modes[1]),
             uv_set == 1 ? 1u : 0u,
             {transform.mScaling.x, transform.mScaling.y},
             {transform.mTranslation.x, transform.mTranslation.y}}};
}

bool is_from_blender(const aiScene& scene) {
    aiString tool;
    return scene.mMetaData && scene.mMetaData->Get(AI_METADATA_SOURCE_GENERATOR, tool) &&
           text_of(tool).starts_with("Blender");
}

ClassicShading shading_of(const aiMaterial& source, const aiScene& scene) {
    const auto read_color = [&](glm::vec3& out, const char* key, unsigned type, unsigned index) {
        aiColor3D color;
        if (source.Get(key, type, index, color) == aiReturn_SUCCESS) out = {color.r, color.g, color.b};
    };
    ClassicShading shading;
    read_color(shading.diffuse, AI_MATKEY_COLOR_DIFFUSE);
    read_color(shading.diffuse, AI_MATKEY_BASE_COLOR);
    read_color(shading.specular, AI_MATKEY_COLOR_SPECULAR);
    read_color(shading.emission, AI_MATKEY_COLOR_EMISSIVE);
    source.Get(AI_MATKEY_SHININESS, shading.shininess);
    source.Get(AI_MATKEY_OPACITY, shading.opacity);
    // Blender writes metalness as Phong's reflectivity.
    if (float share = 0; is_from_blender(scene) && source.Get(AI_MATKEY_REFLECTIVITY, share) == aiReturn_SUCCESS)
        shading.metallic = share;
    if (float metallic = 0; source.Get(AI_MATKEY_METALLIC_FACTOR, metallic) == aiReturn_SUCCESS)
        shading.metallic = metallic;
    if (float roughness = 0; source.Get(AI_MATKEY_ROUGHNESS_FACTOR, roughness) == aiReturn_SUCCESS)
        shading.roughness = roughness;
    return shading;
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
    Mesh mesh;
    const size_t count = source.mNumVertices;
    for (const aiFace& face : listed(source.mFaces, source.mNumFaces)) {
        if (face.mNumIndices == 3) mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + 3);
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

ClassicMaterial material_of(const aiMaterial& source, const aiScene& scene, std::vector<EmbeddedImage>& images) {
    ClassicMaterial material{text_of(source.GetName()), shading_of(source, scene)};
    for (size_t kind = 0; kind < material.maps.size(); ++kind) {
        ClassicMap& map = material.maps[kind];
        for (const aiTextureType slot : kMapSlots[kind]) {
            if (map.file.empty() && slot != aiTextureType_NONE) map = map_in(source, slot);
        }
        // With no height, the width is the size of an encoded image.
        const aiTexture* embedded = map.file.empty() ? nullptr : scene.GetEmbeddedTexture(map.file.c_str());
        if (embedded && embedded->mHeight == 0 && std::ranges::count(images, map.file, &EmbeddedImage::name) == 0) {
            images.push_back({map.file, {reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth}});
        }
    }
    return material;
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
