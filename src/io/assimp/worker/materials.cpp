#include <algorithm>
#include <utility>

#include <assimp/commonMetaData.h>

#include "io/assimp/worker/conversions.hpp"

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
    {aiTextureType_SPECULAR},
    {aiTextureType_SHININESS},
};

/// assimp puts COLLADA's ambient texture among the light maps.
constexpr std::pair<aiTextureType, std::string_view> kIgnoredSlots[] = {{aiTextureType_AMBIENT, "ambient"},
                                                                        {aiTextureType_LIGHTMAP, "ambient"},
                                                                        {aiTextureType_REFLECTION, "reflection"},
                                                                        {aiTextureType_DISPLACEMENT, "displacement"},
                                                                        {aiTextureType_SHEEN, "sheen"},
                                                                        {aiTextureType_CLEARCOAT, "clear coat"},
                                                                        {aiTextureType_TRANSMISSION, "transmission"}};

using PropertyNames = std::initializer_list<const char*>;

/// The first of these properties that the material has. Those that assimp does not know start with "$raw.".
template <typename T>
std::optional<T> property_of(const aiMaterial& source, PropertyNames names) {
    for (const char* name : names) {
        if (T value{}; source.Get(name, 0, 0, value) == aiReturn_SUCCESS) return value;
    }
    return std::nullopt;
}

std::optional<glm::vec3> color_of(const aiMaterial& source, PropertyNames names) {
    const std::optional<aiColor3D> color = property_of<aiColor3D>(source, names);
    return color ? std::optional(glm::vec3(color->r, color->g, color->b)) : std::nullopt;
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

/// Its FBX has each value in the nearest of Phong's places, and its COLLADA has some of them.
void read_blender_values(const aiMaterial& source, ClassicMaterial& material) {
    constexpr float kUsualRoughness = 0.5f, kSmoothest = 100;
    ClassicShading& shading = material.shading;
    const std::optional<float> specular = property_of<float>(source, {"$mat.shinpercent"});
    shading.specular = glm::vec3(2 * specular.value_or(0.25f));
    shading.roughness = specular ? 1 - std::sqrt(shading.shininess / kSmoothest) : kUsualRoughness;
    shading.metallic = property_of<float>(source, {"$mat.reflectivity"});
    shading.ior = property_of<float>(source, {"$mat.refracti"}).value_or(shading.ior);
    if (!material.maps[ClassicMaterial::bump].file.empty())
        shading.bump_scale = property_of<float>(source, {"$mat.bumpscaling"}).value_or(1);
    material.maps[ClassicMaterial::roughness] = std::exchange(material.maps[ClassicMaterial::gloss], {});
}

/// 3ds Max's PBR and Physical materials, and Maya's Stingray and Standard Surface. Returns whether it is one of them.
bool read_physical_values(const aiMaterial& source, ClassicShading& shading) {
    shading.metallic = property_of<float>(source, {"$mat.metallicFactor", "$raw.3dsMax|main|metalness",
                                                   "$raw.3dsMax|Parameters|metalness", "$raw.Maya|metalness"});
    const std::optional<float> gloss = property_of<float>(source, {"$raw.3dsMax|main|glossiness"});
    if (!shading.metallic && !gloss) return false;
    // assimp makes up a roughness for any material, so the file's own come first.
    shading.roughness = property_of<float>(source, {"$raw.3dsMax|main|roughness", "$raw.3dsMax|Parameters|roughness",
                                                    "$raw.Maya|specularRoughness", "$mat.roughnessFactor"});
    if (gloss) shading.roughness = 1 - *gloss;
    if (property_of<int>(source, {"$raw.3dsMax|Parameters|roughness_inv"}).value_or(0) != 0)
        shading.roughness = 1 - shading.roughness.value_or(0);
    shading.diffuse = color_of(source, {"$clr.base", "$raw.3dsMax|main|basecolor", "$raw.3dsMax|Parameters|base_color",
                                        "$raw.Maya|baseColor"})
                          .value_or(shading.diffuse);
    shading.specular = glm::vec3(0.5f);
    shading.shininess = 0;
    shading.transmission =
        property_of<float>(source, {"$raw.3dsMax|Parameters|transparency", "$raw.Maya|transmission"});
    if (shading.transmission > 0) shading.opacity = 1;
    shading.ior =
        property_of<float>(source, {"$raw.3dsMax|Parameters|trans_ior", "$raw.Maya|specularIOR"}).value_or(shading.ior);
    return true;
}

void read_phong_values(const aiMaterial& source, ClassicMaterial& material) {
    ClassicShading& shading = material.shading;
    shading.specular *= property_of<float>(source, {"$mat.shinpercent"}).value_or(1);
    const int model = property_of<int>(source, {"$mat.shadingm"}).value_or(aiShadingMode_Phong);
    if (model == aiShadingMode_Gouraud) shading.specular = glm::vec3(0);  // COLLADA's Lambert.
    if (model != aiShadingMode_NoShading) return;
    // COLLADA's constant shading shows its emission, though some writers leave their image as the diffuse one.
    shading.unlit = true;
    if (shading.emission != glm::vec3(0)) shading.diffuse = std::exchange(shading.emission, glm::vec3(0));
    ClassicMap& glow = material.maps[ClassicMaterial::emission];
    if (!glow.file.empty()) material.maps[ClassicMaterial::color] = std::exchange(glow, {});
}

void list_what_is_ignored(const aiMaterial& source, ClassicMaterial& material) {
    const auto ignore = [&](const std::string& thing) {
        if (std::ranges::count(material.ignored, thing) == 0) material.ignored.push_back(thing);
    };
    for (const auto& [slot, name] : kIgnoredSlots) {
        const std::string file = map_in(source, slot).file;
        if (!file.empty() && std::ranges::count(material.maps, file, &ClassicMap::file) == 0)
            ignore(std::string("the ").append(name).append(" map"));
    }
    for (const auto& slots : kMapSlots) {
        for (const aiTextureType slot : slots) {
            if (slot == aiTextureType_NONE) continue;
            if (source.GetTextureCount(slot) > 1) ignore("each layer of a texture above the first");
            aiUVTransform transform;
            source.Get(AI_MATKEY_UVTRANSFORM(slot, 0), transform);
            if (transform.mRotation != 0) ignore("the rotation of a texture");
        }
    }
    if (property_of<float>(source, {"$raw.Maya|coat", "$raw.3dsMax|Parameters|coating"}) > 0) ignore("the coat");
    if (property_of<float>(source, {"$raw.Maya|sheen", "$raw.3dsMax|Parameters|sheen"}) > 0) ignore("the sheen");
}

}  // namespace

ClassicMaterial material_of(const aiMaterial& source, const aiScene& scene, std::vector<EmbeddedImage>& images) {
    ClassicMaterial material{text_of(source.GetName())};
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
    ClassicShading& shading = material.shading;
    shading.diffuse = color_of(source, {"$clr.base", "$clr.diffuse"}).value_or(shading.diffuse);
    shading.specular = color_of(source, {"$clr.specular"}).value_or(shading.specular);
    shading.emission = color_of(source, {"$clr.emissive"}).value_or(shading.emission);
    source.Get(AI_MATKEY_SHININESS, shading.shininess);
    source.Get(AI_MATKEY_OPACITY, shading.opacity);
    if (is_from_blender(scene)) {
        read_blender_values(source, material);
    } else if (!read_physical_values(source, shading)) {
        read_phong_values(source, material);
    }
    list_what_is_ignored(source, material);
    return material;
}

}  // namespace dewdrop
