// The list of a material's textures, for C++ and for shaders. Mipmaps, checks, scene files, the GPU's records and the
// CPU tracer all follow it.
#ifndef DEWDROP_SCENE_TEXTURE_SLOTS_H
#define DEWDROP_SCENE_TEXTURE_SLOTS_H

// Each has its index, its name in shaders, its field of Material, which is also its key in a scene file, and its
// TexelKind.
#define FOR_EACH_TEXTURE_SLOT(SLOT)                                  \
    SLOT(0, kColorMap, color_texture, color_with_alpha)              \
    SLOT(1, kMetallicRoughnessMap, metallic_roughness_texture, data) \
    SLOT(2, kNormalMap, normal_texture, data)                        \
    SLOT(3, kOcclusionMap, occlusion_texture, data)                  \
    SLOT(4, kEmissionMap, emission_texture, color)                   \
    SLOT(5, kSpecularMap, specular_texture, data)                    \
    SLOT(6, kSpecularColorMap, specular_color_texture, color)        \
    SLOT(7, kTransmissionMap, transmission_texture, data)            \
    SLOT(8, kThicknessMap, thickness_texture, data)                  \
    SLOT(9, kCoatMap, clearcoat_texture, data)                       \
    SLOT(10, kCoatRoughnessMap, clearcoat_roughness_texture, data)   \
    SLOT(11, kCoatNormalMap, clearcoat_normal_texture, data)         \
    SLOT(12, kSheenColorMap, sheen_color_texture, color)             \
    SLOT(13, kSheenRoughnessMap, sheen_roughness_texture, data)      \
    SLOT(14, kAnisotropyMap, anisotropy_texture, data)               \
    SLOT(15, kFilmMap, iridescence_texture, data)                    \
    SLOT(16, kFilmThicknessMap, iridescence_thickness_texture, data) \
    SLOT(17, kBacklightMap, diffuse_transmission_texture, data)      \
    SLOT(18, kBacklightColorMap, diffuse_transmission_color_texture, color)

#define TEXTURE_SLOT_COUNT 19

#endif
