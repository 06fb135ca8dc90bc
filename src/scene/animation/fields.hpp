#pragma once

#include <map>
#include <string>
#include <string_view>

#include <dewdrop/model.hpp>

// The members of lights, cameras and materials that a Track can change.

namespace dewdrop {

/// Values by Track::field. Components past a field's own are 0.
using Fields = std::map<std::string, glm::dvec4, std::less<>>;

/// A node's light or camera, or the materials of one name.
struct FieldOwner {
    Property kind = Property::material;
    uint32_t node = 0;
    std::string material;

    auto operator<=>(const FieldOwner&) const = default;
};

using FieldPose = std::map<FieldOwner, Fields>;

inline bool has_fields(Property property) {
    return property >= Property::light;
}

FieldOwner owner_of(const Track& track);

/// How many numbers a field holds, or 0 if there is no such field.
size_t field_size(Property kind, std::string_view field);

/// The field must exist.
glm::dvec4 field_value(const Light& light, std::string_view field);
glm::dvec4 field_value(const Camera& camera, std::string_view field);
glm::dvec4 field_value(const Material& material, std::string_view field);

/// Values are held to their ranges, which a cubic curve may overshoot.
void set_fields(Light& light, const Fields& fields);
void set_fields(Camera& camera, const Fields& fields);
void set_fields(Material& material, const Fields& fields);

}  // namespace dewdrop
