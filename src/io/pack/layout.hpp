#pragma once

#include <concepts>
#include <tuple>

#include <dewdrop/model.hpp>

#include "io/pack/container.hpp"
#include "scene/meshlets/meshlet_mesh.hpp"
#include "scene/textures/mip_levels.hpp"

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
constexpr SectionType kMeshletSection{{'c', 'l', 'u', 's'}, 1};

// These add fields to the section before them, and are left out where all of those have their defaults. Points and
// lines cannot be passed over, as that would leave an empty mesh.
constexpr SectionType kTopologySection{{'T', 'O', 'P', 'O'}, 1};
constexpr SectionType kMeshNameSection{{'n', 'a', 'm', 'e'}, 1};
constexpr SectionType kMinFilterSection{{'f', 'i', 'l', 't'}, 1};
constexpr SectionType kSizeSection{{'s', 'i', 'z', 'e'}, 1};
constexpr SectionType kFrameSection{{'f', 'r', 'a', 'm'}, 1};
constexpr SectionType kLinksSection{{'l', 'i', 'n', 'k'}, 1};

// These came with version 2 of the pack. Like those above, they add fields to the section before them.
constexpr SectionType kFinishSection{{'F', 'I', 'N', 'I'}, 1};
constexpr SectionType kLooksSection{{'L', 'O', 'O', 'K'}, 1};

/// The field that a track changes.
struct TrackField {
    uint32_t clip = 0;
    uint32_t track = 0;
    std::string field;
    std::string material;
};

struct ModelLooks {
    std::vector<uint32_t> hidden_nodes;
    std::vector<Variant> variants;
    std::vector<TrackField> track_fields;
};

/// What a node's camera sees at most.
struct CameraFrame {
    uint32_t node = 0;
    double far = 0;
    double aspect = 0;
};

struct LinkedNode {
    uint32_t node = 0;
    RobotLink link;
};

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
template <> inline constexpr std::array kChoices<MinFilter>{
    MinFilter::linear_mipmap_linear, MinFilter::linear_mipmap_nearest, MinFilter::nearest_mipmap_linear,
    MinFilter::nearest_mipmap_nearest, MinFilter::linear, MinFilter::nearest};
template <> inline constexpr std::array kChoices<SizeUnit>{SizeUnit::pixels, SizeUnit::metres};
template <> inline constexpr std::array kChoices<Topology>{Topology::triangles, Topology::lines, Topology::points};
template <> inline constexpr std::array kChoices<AlphaMode>{AlphaMode::opaque, AlphaMode::mask, AlphaMode::blend};
template <> inline constexpr std::array kChoices<LightType>{LightType::directional, LightType::point, LightType::spot};
template <> inline constexpr std::array kChoices<Property>{
    Property::position, Property::rotation, Property::scale, Property::morph_weights, Property::visible,
    Property::light, Property::camera, Property::material};
template <> inline constexpr std::array kChoices<Interpolation>{
    Interpolation::step, Interpolation::linear, Interpolation::cubic};
template <> inline constexpr std::array kChoices<LinkMotion>{
    LinkMotion::fixed, LinkMotion::turning, LinkMotion::sliding};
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

auto fields_of(OneOf<MeshletLevel> auto& it) {
    return std::tie(it.first_meshlet, it.meshlet_count, it.least_error, it.greatest_coarser_error);
}
auto fields_of(OneOf<Meshlet> auto& it) {
    return std::tie(it.center, it.extent, it.cone, it.detail.sphere, it.detail.error, it.coarser.sphere,
                    it.coarser.error, it.first_vertex, it.vertex_count, it.first_triangle, it.triangle_count,
                    it.first_joint, it.joint_count);
}
auto fields_of(OneOf<MeshletMesh> auto& it) {
    return std::tie(it.levels, it.meshlets, it.vertices, it.positions, it.triangles, it.corners, it.palettes);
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

auto fields_of(OneOf<CameraFrame> auto& it) { return std::tie(it.node, it.far, it.aspect); }
auto fields_of(OneOf<Mimic> auto& it) { return std::tie(it.leader, it.multiplier, it.offset); }
auto fields_of(OneOf<RobotLink> auto& it) {
    return std::tie(it.joint, it.motion, it.axis, it.value, it.low, it.high, it.mimic);
}
auto fields_of(OneOf<LinkedNode> auto& it) { return std::tie(it.node, it.link); }
auto size_fields_of(OneOf<Material> auto& it) { return std::tie(it.point_size, it.line_width, it.size_unit); }
auto min_filter_fields_of(OneOf<Material> auto& it) {
    return std::tie(it.color_texture.min_filter, it.metallic_roughness_texture.min_filter, it.normal_texture.min_filter,
                    it.occlusion_texture.min_filter, it.emission_texture.min_filter, it.specular_texture.min_filter,
                    it.specular_color_texture.min_filter, it.transmission_texture.min_filter,
                    it.thickness_texture.min_filter);
}
auto finish_fields_of(OneOf<Material> auto& it) {
    return std::tie(it.clearcoat, it.clearcoat_texture, it.clearcoat_roughness, it.clearcoat_roughness_texture,
                    it.clearcoat_normal_texture, it.clearcoat_normal_scale,
                    it.sheen_color, it.sheen_color_texture, it.sheen_roughness, it.sheen_roughness_texture,
                    it.anisotropy, it.anisotropy_rotation, it.anisotropy_texture,
                    it.iridescence, it.iridescence_texture, it.iridescence_ior,
                    it.iridescence_thickness, it.iridescence_thickness_texture, it.iridescence_thinnest,
                    it.dispersion, it.diffuse_transmission, it.diffuse_transmission_texture,
                    it.diffuse_transmission_color, it.diffuse_transmission_color_texture,
                    it.clearcoat_texture.min_filter, it.clearcoat_roughness_texture.min_filter,
                    it.clearcoat_normal_texture.min_filter, it.sheen_color_texture.min_filter,
                    it.sheen_roughness_texture.min_filter, it.anisotropy_texture.min_filter,
                    it.iridescence_texture.min_filter, it.iridescence_thickness_texture.min_filter,
                    it.diffuse_transmission_texture.min_filter, it.diffuse_transmission_color_texture.min_filter);
}
auto fields_of(OneOf<Variant::Change> auto& it) { return std::tie(it.node, it.part, it.material); }
auto fields_of(OneOf<Variant> auto& it) { return std::tie(it.name, it.changes); }
auto fields_of(OneOf<TrackField> auto& it) { return std::tie(it.clip, it.track, it.field, it.material); }
auto fields_of(OneOf<ModelLooks> auto& it) { return std::tie(it.hidden_nodes, it.variants, it.track_fields); }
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
