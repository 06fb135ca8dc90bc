#include "worlds.hpp"

#include "core/color.hpp"
#include "support/device.hpp"
#include "support/meshes.hpp"

namespace dewdrop::test {

glm::mat4 rows_of(const Camera& camera) {
    return transpose(Transform{camera.position, camera.rotation}.matrix());
}

Image linear_picture(const Bitmap& bitmap) {
    Image image{bitmap.width, bitmap.height, 3};
    for (size_t index = 0; index < bitmap.rgba.size(); ++index) {
        if (index % 4 < 3) image.values.push_back(srgb_to_linear(float(bitmap.rgba[index]) / 255));
    }
    return image;
}

Image picture_of(const Tensor& color, size_t view) {
    Bitmap bitmap{uint32_t(color.shape()[3]), uint32_t(color.shape()[2])};
    const size_t bytes = size_t{4} * bitmap.width * bitmap.height;
    const std::vector<uint8_t> all = values_of<uint8_t>(color);
    bitmap.rgba.assign(all.data() + view * bytes, all.data() + (view + 1) * bytes);
    return linear_picture(bitmap);
}

Object shape(std::string name, const Primitive& primitive, const Transform& transform, const Material& material) {
    return {.name = std::move(name),
            .shape = primitive,
            .material = std::make_shared<Material>(material),
            .transform = transform};
}

std::shared_ptr<const Model> lumpy_model(uint32_t rings) {
    const Mesh mesh = lumpy_ball(rings);
    return std::make_shared<Model>(Model{{{.parts = {{std::make_shared<Mesh>(mesh), std::make_shared<Material>()}}}}});
}

std::shared_ptr<const Bitmap> checks(const glm::u8vec4& first, const glm::u8vec4& second) {
    constexpr uint32_t side = 16;
    Bitmap bitmap{side, side};
    for (uint32_t texel = 0; texel < side * side; ++texel) {
        const glm::u8vec4& color = (texel % side / 8 + texel / side / 8) % 2 == 0 ? first : second;
        bitmap.rgba.insert(bitmap.rgba.end(), {color.r, color.g, color.b, color.a});
    }
    return std::make_shared<const Bitmap>(bitmap);
}

Worlds::Worlds() {
    scene.camera.position = {0, 2.5, 5};
    scene.camera.target = {0, 0.5, 0};
    scene.environment.color = glm::vec3(0.2f);
    scene.lights = {{.intensity = 2, .direction = glm::normalize(glm::vec3(1, -2, -1))}};
    scene.objects = {shape("floor", {.type = PrimitiveType::plane, .size = glm::dvec3(40)}, {}),
                     shape("crate", {}, {{-1, 0.5, 0}}, {.color = {0.8f, 0.2f, 0.1f, 1}}),
                     shape("ball", {.type = PrimitiveType::sphere}, {{1, 0.5, 0.5}}, {.color = {0.1f, 0.3f, 0.8f, 1}})};
    scene.render.display.tone_map = ToneMap::none;
    options.renderer.validate = use_validation();
    options.renderer.on_warning = [this](const std::string& message) { warnings += message + '\n'; };
}

glm::dquat Worlds::any_rotation() {
    return normalize(glm::dquat{uniform(-1, 1), uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)});
}

Camera Worlds::any_camera() {
    Camera camera{.position = somewhere(1) + glm::dvec3(0, 2, 5)};
    camera.look_at(somewhere(1));
    return camera;
}

}  // namespace dewdrop::test
