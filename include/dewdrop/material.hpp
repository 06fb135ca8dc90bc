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

/// How a texture is read in real time where its texels are smaller than pixels, by OpenGL's names.
enum class MinFilter : uint8_t {
    linear_mipmap_linear,
    linear_mipmap_nearest,
    nearest_mipmap_linear,
    nearest_mipmap_nearest,
    linear,
    nearest,
};

/// An image and how a material reads it. With no image it reads as 1 (a normal map as flat).
struct Texture {
    std::shared_ptr<const Bitmap> image;
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool smooth = true;           ///< False shows magnified texels as squares.
    uint32_t uv_set = 0;          ///< 0 or 1.
    glm::mat3x2 transform{1.0f};  ///< Applied to (u, v, 1). (0, 0) is the image's top left corner.
    MinFilter min_filter = MinFilter::linear_mipmap_linear;
};

enum class AlphaMode : uint8_t { opaque, mask, blend };
enum class SizeUnit : uint8_t { pixels, metres };

/// glTF's metallic-roughness material and its extensions. Colours are linear; each texture multiplies its factor.
/// Numbers run from 0 to 1, except for lengths, angles, scales, indices of refraction, `emission` and `dispersion`.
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

    /// If set, it changes the surface that the fields above describe; see shader.hpp. It needs a Vulkan device.
    std::shared_ptr<const Shader> shader;
    /// Values for the shader's parameters, by name, in place of their defaults. Components past a type's own are
    /// unused.
    std::map<std::string, glm::vec4> parameters;
    std::map<std::string, Texture> textures;  ///< For the shader's textures, by name.

    float point_size = 2;  ///< Across a point, above 0. Whatever the unit, it covers at least one pixel.
    float line_width = 1;
    SizeUnit size_unit = SizeUnit::pixels;  ///< Of those two. Metres are the world's: no transform scales them.

    /// The camera sees the background in its place, with the shadows and reflections that other things cast on it.
    bool shadow_catcher = false;

    float clearcoat = 0;        ///< A layer of varnish over all the rest, as on a car.
    Texture clearcoat_texture;  ///< Red.
    float clearcoat_roughness = 0;
    Texture clearcoat_roughness_texture;  ///< Green.
    Texture clearcoat_normal_texture;     ///< The coat does not follow `normal_texture`.
    float clearcoat_normal_scale = 1;

    glm::vec3 sheen_color{0};     ///< Of the fibres that make velvet glow at its rim.
    Texture sheen_color_texture;  ///< sRGB.
    float sheen_roughness = 0.5f;
    Texture sheen_roughness_texture;  ///< Alpha.

    float anisotropy = 0;           ///< Stretches reflections along the mesh's tangents, as on brushed metal.
    float anisotropy_rotation = 0;  ///< Degrees anticlockwise from the tangent.
    Texture anisotropy_texture;     ///< A direction in red and green, and a strength in blue.

    float iridescence = 0;        ///< The share that a thin film covers, as of oil or soap.
    Texture iridescence_texture;  ///< Red.
    float iridescence_ior = 1.3f;
    float iridescence_thickness = 400;      ///< Nanometres.
    Texture iridescence_thickness_texture;  ///< Green. Where it is 0, the film is only
    float iridescence_thinnest = 100;       ///< this thick.

    float dispersion = 0;  ///< How far a solid parts colours: 20 over the Abbe number, so 0.36 for diamond.

    float diffuse_transmission = 0;        ///< The share of diffuse light that leaves by the other side, as in paper.
    Texture diffuse_transmission_texture;  ///< Alpha.
    glm::vec3 diffuse_transmission_color{1};
    Texture diffuse_transmission_color_texture;  ///< sRGB.
};

}  // namespace dewdrop
