#pragma once

#include <concepts>
#include <tuple>

#include <dewdrop/model.hpp>

#include "io/pack/container.hpp"
#include "scene/clusters/cluster_mesh.hpp"
#include "scene/mip_levels.hpp"

// What the sections of a pack hold, for both the reader and the writer. docs/pack-format.md says the same.
//
// Packs outlive releases: a list of fields here never changes. More fields go in a new type of section.

namespace dewdrop::pack {

constexpr SectionType kImageSection{{'I', 'M', 'A', 'G'}, 1};
constexpr SectionType kMaterialSection{{'M', 'A', 'T', 'L'}, 1};
constexpr SectionType kMeshSection{{'M', 'E', 'S', 'H'}, 1};
constexpr SectionType kModelSection{{'M', 'O', 'D', 'L'}, 1};

// These two are derived from the section before them. Raise the version whenever the same source would give other
// bytes, or the bytes change their meaning: older packs then have theirs made anew as they are drawn.
constexpr SectionType kMipmapSection{{'m', 'i', 'p', 's'}, 1};
constexpr SectionType kClusterSection{{'c', 'l', 'u', 's'}, 1};

/// In place of the number of a section, for a null pointer.
constexpr uint32_t kNoSection = UINT32_MAX;

template <typename T, typename... Choices>
concept OneOf = (std::same_as<std::remove_const_t<T>, Choices> || ...);

/// Stored as it lies in memory, which the sizes below pin down.
template <typename T>
concept Plain = OneOf<T, char, uint8_t, uint32_t, uint64_t, float, double, glm::vec2, glm::vec3, glm::vec4, glm::uvec3,
                      glm::dvec3, glm::mat3x2, glm::mat4, Influence>;

static_assert(sizeof(glm::vec3) == 12 && sizeof(glm::uvec3) == 12 && sizeof(glm::dvec3) == 24);
static_assert(sizeof(glm::mat3x2) == 24 && sizeof(glm::mat4) == 64);
static_assert(sizeof(Influence) == 8 && offsetof(Influence, weight) == 4);

/// Each is stored as one byte: its place in this list.
template <typename T>
constexpr std::nullptr_t kChoices = nullptr;
// clang-format off
template <> inline constexpr std::array kChoices<bool>{false, true};
template <> inline constexpr std::array kChoices<Wrap>{Wrap::repeat, Wrap::clamp, Wrap::mirror};
template <> inline constexpr std::array kChoices<AlphaMode>{AlphaMode::opaque, AlphaMode::mask, AlphaMode::blend};
template <> inline constexpr std::array kChoices<LightType>{LightType::directional, LightType::point, LightType::spot};
template <> inline constexpr std::array kChoices<Property>{
    Property::position, Property::rotation, Property::scale, Property::morph_weights};
template <> inline constexpr std::array kChoices<Interpolation>{
    Interpolation::step, Interpolation::linear, Interpolation::cubic};
template <> inline constexpr std::array kChoices<TexelKind>{
    TexelKind::data, TexelKind::color, TexelKind::color_with_alpha};
// clang-format on

template <typename T>
concept Choice = std::is_enum_v<T> || OneOf<T, bool>;

// clang-format off
auto fields_of(OneOf<glm::dquat> auto& it) { return std::tie(it.x, it.y, it.z, it.w); }
auto fields_of(OneOf<Transform> auto& it) { return std::tie(it.position, it.rotation, it.scale); }

auto fields_of(OneOf<Bitmap> auto& it) { return std::tie(it.width, it.height, it.rgba); }
auto fields_of(OneOf<Texture> auto& it) {
    return std::tie(it.image, it.wrap_u, it.wrap_v, it.smooth, it.uv_set, it.transform);
}
auto fields_of(OneOf<Material> auto& it) {
    return std::tie(it.name, it.color, it.color_texture, it.alpha_mode, it.alpha_cutoff, it.double_sided, it.unlit,
                    it.metallic, it.roughness, it.metallic_roughness_texture,
                    it.normal_texture, it.normal_scale, it.occlusion_texture, it.occlusion_strength,
                    it.emission, it.emission_texture,
                    it.ior, it.specular, it.specular_texture, it.specular_color, it.specular_color_texture,
                    it.transmission, it.transmission_texture, it.thickness, it.thickness_texture,
                    it.attenuation_color, it.attenuation_distance, it.subsurface);
}

auto fields_of(OneOf<Attribute> auto& it) { return std::tie(it.name, it.components, it.values); }
auto fields_of(OneOf<MorphTarget> auto& it) { return std::tie(it.positions, it.normals, it.tangents); }
auto fields_of(OneOf<Mesh> auto& it) {
    return std::tie(it.indices, it.positions, it.normals, it.tangents, it.uvs[0], it.uvs[1], it.colors, it.access,
                    it.attributes, it.influences_per_vertex, it.influences, it.morph_targets);
}

auto fields_of(OneOf<ClusterLevel> auto& it) {
    return std::tie(it.first_cluster, it.cluster_count, it.least_error, it.greatest_coarser_error);
}
auto fields_of(OneOf<Cluster> auto& it) {
    return std::tie(it.center, it.extent, it.cone, it.detail.sphere, it.detail.error, it.coarser.sphere,
                    it.coarser.error, it.first_vertex, it.vertex_count, it.first_triangle, it.triangle_count,
                    it.first_joint, it.joint_count);
}
auto fields_of(OneOf<ClusterMesh> auto& it) {
    return std::tie(it.levels, it.clusters, it.vertices, it.positions, it.triangles, it.corners, it.palettes);
}

auto fields_of(OneOf<Light> auto& it) {
    return std::tie(it.type, it.color, it.intensity, it.position, it.direction, it.range, it.inner_angle,
                    it.outer_angle, it.shadows);
}
auto fields_of(OneOf<Camera> auto& it) {
    return std::tie(it.position, it.rotation, it.fov, it.ortho_height, it.near, it.eye_distance, it.convergence);
}
auto fields_of(OneOf<Part> auto& it) { return std::tie(it.mesh, it.material); }
auto fields_of(OneOf<Node> auto& it) {
    return std::tie(it.name, it.parent, it.transform, it.parts, it.instances, it.skin, it.morph_weights, it.light,
                    it.camera);
}
auto fields_of(OneOf<Skin> auto& it) { return std::tie(it.joints, it.inverse_binds); }
auto fields_of(OneOf<Track> auto& it) { return std::tie(it.node, it.property, it.interpolation, it.times, it.values); }
auto fields_of(OneOf<Clip> auto& it) { return std::tie(it.name, it.duration, it.tracks); }
auto fields_of(OneOf<Model> auto& it) { return std::tie(it.nodes, it.skins, it.clips); }
// clang-format on

template <typename T>
concept Record = requires(T& value) {
    fields_of(value);
};

template <typename T>
concept List = requires(T& value) {
    value.resize(0);
};

}  // namespace dewdrop::pack
