#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <string>

#include <glm/mat3x2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <dewdrop/image.hpp>

namespace dewdrop {

struct Shader;

enum class Wrap : uint8_t { repeat, clamp, mirror };

/// An image and how a material reads it. With no image it reads as 1 (a normal map as flat).
struct Texture {
    std::shared_ptr<const Bitmap> image;
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool smooth = true;           ///< False shows magnified texels as squares.
    uint32_t uv_set = 0;          ///< 0 or 1.
    glm::mat3x2 transform{1.0f};  ///< Applied to (u, v, 1). (0, 0) is the image's top left corner.
};

enum class AlphaMode : uint8_t { opaque, mask, blend };

/// glTF's metallic-roughness material and its extensions. Colours are linear; each texture multiplies its factor.
/// Numbers run from 0 to 1, except for lengths, `emission`, `ior` and `normal_scale`.
struct Material {
    std::string name;

    glm::vec4 color{0.8f, 0.8f, 0.8f, 1.0f};
    Texture color_texture;  ///< sRGB, with alpha.
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5f;  ///< A masked surface is absent where alpha is below this.
    bool double_sided = false;  ///< Otherwise the camera sees through back faces. Both sides always block light.
    bool unlit = false;         ///< Shows `color` as its radiance, and lights nothing else.

    float metallic = 0;
    float roughness = 0.6f;              ///< Perceptual: the GGX alpha is its square.
    Texture metallic_roughness_texture;  ///< Roughness in green, metalness in blue.

    Texture normal_texture;
    float normal_scale = 1;
    Texture occlusion_texture;  ///< Red; dims ambient light only.
    float occlusion_strength = 1;

    glm::vec3 emission{0};     ///< Radiance.
    Texture emission_texture;  ///< sRGB.

    float ior = 1.5f;          ///< The index of refraction, at least 1.
    float specular = 1;        ///< Strength of a dielectric's reflection; 0 makes it exactly Lambertian.
    Texture specular_texture;  ///< Alpha.
    glm::vec3 specular_color{1};
    Texture specular_color_texture;  ///< sRGB.

    float transmission = 0;        ///< The share of light that passes through, as in glass.
    Texture transmission_texture;  ///< Red.
    float thickness = 0;           ///< In the mesh's units; 0 is a thin wall that does not bend light.
    Texture thickness_texture;     ///< Green.
    /// What white light has become after `attenuation_distance` metres inside.
    glm::vec3 attenuation_color{1};
    float attenuation_distance = std::numeric_limits<float>::infinity();

    float subsurface = 0;  ///< 0 to 1: how far light wraps around and shows through, as in skin, wax and leaves.

    /// If set, it changes the surface that the fields above describe; see shader.hpp. Tracers do not run it.
    std::shared_ptr<const Shader> shader;
    /// Values for the shader's parameters, by name, in place of their defaults. Components past a type's own are
    /// unused.
    std::map<std::string, glm::vec4> parameters;
    std::map<std::string, Texture> textures;  ///< For the shader's textures, by name.
};

}  // namespace dewdrop
