#include "io/pack/checks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error_context.hpp"
#include "io/image/codecs.hpp"
#include "io/pack/layout.hpp"
#include "scene/lighting/light_shape.hpp"
#include "scene/validation/finite.hpp"
#include "scene/validation/validate.hpp"
#include "scene/validation/validate_snapshot.hpp"

namespace dewdrop::pack {
namespace {

/// As in glTF. Renderers keep an entry for every joint up to the last that a mesh names, even if it has no skin.
constexpr uint32_t kLastJoint = UINT16_MAX;

template <typename T>
bool has_only_finite_numbers(const T& value) {
    if constexpr (Record<const T>) {
        return std::apply([](const auto&... fields) { return (has_only_finite_numbers(fields) && ...); },
                          fields_of(value));
    } else if constexpr (requires { all_finite(value); }) {
        return all_finite(value);
    } else {
        return true;
    }
}

/// Renderers put up with these, but no file should hold them.
bool is_sound(const Light& light) {
    return std::isnormal(glm::length(light.direction)) &&
           std::min({light.color.r, light.color.g, light.color.b, light.intensity, light.range}) >= 0;
}

bool is_sound(const Camera& camera) {
    return all_finite(camera.far + camera.aspect) && std::min({camera.near, camera.far, camera.aspect}) >= 0;
}

bool is_pinhole(const Camera& camera) {
    return camera.projection == Projection::perspective && !camera.intrinsics && camera.distortion == Distortion() &&
           camera.f_number == 0;
}

}  // namespace

void check(const Bitmap& bitmap) {
    check_image_size(bitmap.width, bitmap.height);
    if (bitmap.rgba.size() != rgba_bytes({bitmap.width, bitmap.height}))
        fail("an image of {}x{} has {} bytes; it needs 4 for each pixel", bitmap.width, bitmap.height,
             bitmap.rgba.size());
}

void check(const Material& material) {
    if (material.shadow_catcher)
        fail("material \"{}\" is a shadow catcher, which a pack cannot hold; set that in a scene file", material.name);
    Material bounded = material;
    bounded.attenuation_distance = std::min(material.attenuation_distance, std::numeric_limits<float>::max());
    const auto are_finite = [](const auto&... fields) { return (has_only_finite_numbers(fields) && ...); };
    if (!has_only_finite_numbers(bounded) || !std::apply(are_finite, finish_fields_of(material)))
        fail("material \"{}\" has a number that is NaN or infinite", material.name);
    if (!(material.point_size > 0 && material.line_width > 0 && all_finite(material.point_size + material.line_width)))
        fail("material \"{}\" needs a point size and a line width above 0", material.name);
    for (const auto& [texture, kind] : maps_of(material)) {
        if (texture->uv_set > 1) fail("material \"{}\" needs UV set {}, of 0 and 1", material.name, texture->uv_set);
    }
}

void check(const Mesh& mesh) {
    validate(mesh);
    for (const Influence& influence : mesh.influences) {
        if (influence.joint > kLastJoint) fail("joint index {} is over the limit of {}", influence.joint, kLastJoint);
    }
}

void check(const Model& model) {
    for (size_t index = 0; index < model.nodes.size(); ++index) {
        const Node& node = model.nodes[index];
        if (!node.light && !node.camera) continue;
        with_context(fmt::format("node \"{}\"", node.name), [&] {
            if (node.light && has_size(*node.light))
                fail("its light has a size, which a pack cannot hold; put that light in a scene file");
            if (node.camera && !is_pinhole(*node.camera))
                fail("its camera is not a plain pinhole, which is all that a pack can hold; put it in a scene file");
            if (!has_only_finite_numbers(node.light.value_or(Light())) ||
                !has_only_finite_numbers(node.camera.value_or(Camera())))
                fail("its light or camera has a number that is NaN or infinite");
            if (node.light) validate(*node.light, index);
            if (node.camera) validate(*node.camera);
            if (node.light && !is_sound(*node.light)) fail("a number of its light is out of range");
            if (node.camera && !is_sound(*node.camera)) fail("a number of its camera is out of range");
        });
    }
}

}  // namespace dewdrop::pack
