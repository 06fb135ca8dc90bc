#include "scene/animation/fields.hpp"

#include <algorithm>
#include <type_traits>

#include <glm/gtc/type_ptr.hpp>

#include "scene/textures/texture_slots.hpp"
#include "scene/textures/uv_transform.hpp"

namespace dewdrop {
namespace {

constexpr double kUnlimited = 1e30;

template <typename Owner, typename Number>
struct Member {
    std::string_view name;
    const Number* (*read)(const Owner&) = nullptr;
    Number* (*write)(Owner&) = nullptr;
    int size = 0;  ///< Numbers.
    double low = 0;
    double high = 0;

    glm::dvec4 get(const Owner& owner) const {
        glm::dvec4 value(0);
        for (int i = 0; i < size; ++i) value[i] = read(owner)[i];
        return value;
    }

    void set(Owner& owner, const glm::dvec4& value) const {
        for (int i = 0; i < size; ++i) write(owner)[i] = static_cast<Number>(std::clamp(value[i], low, high));
    }
};

template <typename Value>
auto* numbers_in(Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
        return &value;
    } else {
        return glm::value_ptr(value);
    }
}

// clang-format off
#define MEMBER(member, size, low, high) \
    {#member, [](const auto& owner) { return numbers_in(owner.member); }, \
     [](auto& owner) { return numbers_in(owner.member); }, size, low, high}

constexpr Member<Light, float> kLightMembers[] = {
    MEMBER(color, 3, 0, kUnlimited),
    MEMBER(intensity, 1, 0, kUnlimited),
    MEMBER(range, 1, 0, kUnlimited),
    MEMBER(inner_angle, 1, 0, 90),
    MEMBER(outer_angle, 1, 0, 90)};

constexpr Member<Camera, double> kCameraMembers[] = {
    MEMBER(fov, 1, 1e-3, 179.9),
    MEMBER(ortho_height, 1, 1e-9, kUnlimited),
    MEMBER(near, 1, 0, kUnlimited),
    MEMBER(far, 1, 0, kUnlimited),
    MEMBER(aspect, 1, 0, kUnlimited)};

constexpr Member<Material, float> kMaterialMembers[] = {
    MEMBER(color, 4, 0, 1),
    MEMBER(alpha_cutoff, 1, 0, kUnlimited),
    MEMBER(metallic, 1, 0, 1),
    MEMBER(roughness, 1, 0, 1),
    MEMBER(normal_scale, 1, -kUnlimited, kUnlimited),
    MEMBER(occlusion_strength, 1, 0, 1),
    MEMBER(emission, 3, 0, kUnlimited),
    MEMBER(ior, 1, 1, kUnlimited),
    MEMBER(specular, 1, 0, 1),
    MEMBER(specular_color, 3, 0, kUnlimited),
    MEMBER(transmission, 1, 0, 1),
    MEMBER(thickness, 1, 0, kUnlimited),
    MEMBER(attenuation_color, 3, 0, 1),
    MEMBER(attenuation_distance, 1, 1e-9, kUnlimited),
    MEMBER(clearcoat, 1, 0, 1),
    MEMBER(clearcoat_roughness, 1, 0, 1),
    MEMBER(clearcoat_normal_scale, 1, -kUnlimited, kUnlimited),
    MEMBER(sheen_color, 3, 0, 1),
    MEMBER(sheen_roughness, 1, 0, 1),
    MEMBER(anisotropy, 1, 0, 1),
    MEMBER(anisotropy_rotation, 1, -kUnlimited, kUnlimited),
    MEMBER(iridescence, 1, 0, 1),
    MEMBER(iridescence_ior, 1, 1, kUnlimited),
    MEMBER(iridescence_thickness, 1, 0, kUnlimited),
    MEMBER(iridescence_thinnest, 1, 0, kUnlimited),
    MEMBER(dispersion, 1, 0, kUnlimited),
    MEMBER(diffuse_transmission, 1, 0, 1),
    MEMBER(diffuse_transmission_color, 3, 0, 1)};

#undef MEMBER
// clang-format on

/// It multiplies `emission`, so that the two can have keys of their own.
constexpr std::string_view kEmissionStrength = "emission_strength";

template <typename Members>
auto find_member(const Members& members, std::string_view name) {
    const auto found = std::ranges::find(members, name, [](const auto& member) { return member.name; });
    return found == std::end(members) ? nullptr : found;
}

template <typename Members>
size_t size_among(const Members& members, std::string_view name) {
    const auto member = find_member(members, name);
    return member ? member->size : 0;
}

template <typename Members, typename Owner>
void set_members(const Members& members, Owner& owner, const Fields& fields) {
    for (const auto& [name, value] : fields) {
        if (const auto member = find_member(members, name)) member->set(owner, value);
    }
}

/// Such as "color_texture.offset", taken apart.
struct TextureField {
    const MaterialSlot* slot = nullptr;  ///< Null if it names no texture.
    std::string_view part;

    explicit TextureField(std::string_view field) {
        const size_t dot = field.find('.');
        const auto* found = std::ranges::find(kMaterialSlots, field.substr(0, dot), &MaterialSlot::name);
        if (dot == std::string_view::npos || found == kMaterialSlots.end()) return;
        slot = found;
        part = field.substr(dot + 1);
    }

    size_t size() const { return part == "offset" || part == "scale" ? 2 : part == "rotation" ? 1 : 0; }
};

}  // namespace

FieldOwner owner_of(const Track& track) {
    if (track.property == Property::material) return {track.property, 0, track.material};
    return {track.property, track.node};
}

size_t field_size(Property kind, std::string_view field) {
    if (kind == Property::light) return size_among(kLightMembers, field);
    if (kind == Property::camera) return size_among(kCameraMembers, field);
    return field == kEmissionStrength ? 1 : TextureField(field).size() + size_among(kMaterialMembers, field);
}

glm::dvec4 field_value(const Light& light, std::string_view field) {
    return find_member(kLightMembers, field)->get(light);
}

glm::dvec4 field_value(const Camera& camera, std::string_view field) {
    return find_member(kCameraMembers, field)->get(camera);
}

glm::dvec4 field_value(const Material& material, std::string_view field) {
    if (field == kEmissionStrength) return {1, 0, 0, 0};
    const TextureField texture(field);
    if (!texture.slot) return glm::min(find_member(kMaterialMembers, field)->get(material), kUnlimited);
    const UvPlacement placement = placement_of((material.*texture.slot->texture).transform);
    if (texture.part == "rotation") return {glm::degrees(placement.radians), 0, 0, 0};
    return {texture.part == "offset" ? placement.offset : placement.scale, 0, 0};
}

void set_fields(Light& light, const Fields& fields) {
    set_members(kLightMembers, light, fields);
    light.inner_angle = std::min(light.inner_angle, light.outer_angle);
}

void set_fields(Camera& camera, const Fields& fields) {
    set_members(kCameraMembers, camera, fields);
    if (camera.far <= camera.near) camera.far = 0;
}

void set_fields(Material& material, const Fields& fields) {
    set_members(kMaterialMembers, material, fields);
    std::map<const MaterialSlot*, UvPlacement> placements;
    for (const auto& [name, value] : fields) {
        if (name == kEmissionStrength) material.emission *= static_cast<float>(std::max(value.x, 0.0));
        const TextureField texture(name);
        if (!texture.slot) continue;
        UvPlacement& placement =
            placements.try_emplace(texture.slot, placement_of((material.*texture.slot->texture).transform))
                .first->second;
        if (texture.part == "offset") placement.offset = value;
        if (texture.part == "scale") placement.scale = value;
        if (texture.part == "rotation") placement.radians = static_cast<float>(glm::radians(value.x));
    }
    for (const auto& [slot, placement] : placements)
        (material.*slot->texture).transform = uv_transform(placement.offset, placement.radians, placement.scale);
}

}  // namespace dewdrop
