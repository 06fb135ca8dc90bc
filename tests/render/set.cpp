#include "set.hpp"

#include "support/shared_device.hpp"

namespace dewdrop::test {

Material matte(const glm::vec3& color) {
    return {.color = {color, 1}, .specular = 0};
}

Material unlit(const glm::vec3& color, float alpha) {
    return {.color = {color, alpha}, .alpha_mode = alpha < 1 ? AlphaMode::blend : AlphaMode::opaque, .unlit = true};
}

Mesh box(const glm::dvec3& size) {
    return make_mesh({.size = size});
}

Mesh ball(double radius) {
    return make_mesh({.type = PrimitiveType::sphere, .radius = radius});
}

Mesh floor_of(double side) {
    return make_mesh({.type = PrimitiveType::plane, .size = glm::dvec3(side)});
}

Mesh card(double width, double height) {
    const glm::vec2 half(width / 2, height / 2);
    return {.indices = {0, 1, 2, 0, 2, 3},
            .positions = {{-half.x, -half.y, 0}, {half.x, -half.y, 0}, {half.x, half.y, 0}, {-half.x, half.y, 0}},
            .uvs = {std::vector<glm::vec2>{{0, 1}, {1, 1}, {1, 0}, {0, 0}}}};
}

Set::Set()
    : renderer({.on_warning = [this](const std::string& text) { warnings.push_back(text); },
                .shared_device = shared_device()}) {}

void Set::add(Mesh mesh, Material material, const Transform& transform) {
    add({.mesh = std::make_shared<const Mesh>(std::move(mesh)),
         .material = std::make_shared<const Material>(std::move(material)),
         .transforms = {transform.matrix()}});
}

void Set::add(Drawable drawable) {
    DrawableList list = snapshot.drawables ? *snapshot.drawables : DrawableList();
    drawable.object_id = list.size() + 1;
    list.push_back(std::make_shared<const Drawable>(std::move(drawable)));
    snapshot.drawables = std::make_shared<const DrawableList>(std::move(list));
}

void Set::look(const glm::dvec3& from, const glm::dvec3& at, double fov) {
    snapshot.camera.position = from;
    snapshot.camera.fov = fov;
    snapshot.camera.look_at(at);
}

Image Set::pass(Pass pass) {
    RenderOptions with_pass = options;
    with_pass.passes = {pass};
    return renderer.render(snapshot, with_pass).passes.at(pass);
}

glm::dvec2 Set::project(const glm::dvec3& point) const {
    const Camera& camera = snapshot.camera;
    const glm::dvec3 local = glm::inverse(camera.rotation) * (point - camera.position);
    const double height =
        camera.ortho_height > 0 ? camera.ortho_height : -2 * local.z * std::tan(glm::radians(camera.fov) / 2);
    return glm::dvec2(options.width, options.height) / 2.0 + glm::dvec2(local.x, -local.y) * (options.height / height);
}

glm::dvec3 Set::ray_through(uint32_t x, uint32_t y) const {
    const double step = 2 * std::tan(glm::radians(snapshot.camera.fov) / 2) / options.height;
    return snapshot.camera.rotation *
           glm::dvec3((x + 0.5 - options.width / 2.0) * step, (options.height / 2.0 - y - 0.5) * step, -1);
}

glm::vec3 Set::seen_at(const Image& image, const glm::dvec3& point) const {
    const glm::dvec2 place = project(point);
    if (place.x < 0 || place.y < 0 || place.x >= image.width || place.y >= image.height)
        throw std::out_of_range("the point is out of view");
    return color_at(image, place.x, place.y);
}

glm::vec3 color_at(const Image& image, uint32_t x, uint32_t y) {
    glm::vec3 color(0);
    std::copy_n(image.at(x, y), std::min(image.channels, 3u), &color.x);
    return color;
}

void for_each_pixel(const Image& image, const std::function<void(uint32_t x, uint32_t y)>& visit) {
    for (uint32_t index = 0; index < image.width * image.height && !testing::Test::HasFatalFailure(); ++index)
        visit(index % image.width, index / image.width);
}

std::pair<float, float> range_of(const Image& image, uint32_t channel) {
    std::pair<float, float> range(INFINITY, -INFINITY);
    for (size_t index = channel; index < image.values.size(); index += image.channels) {
        if (std::isnan(image.values[index])) return {NAN, NAN};
        range = {std::min(range.first, image.values[index]), std::max(range.second, image.values[index])};
    }
    return range;
}

double share_differing(const Image& one, const Image& other, float tolerance) {
    size_t count = 0;
    for (size_t index = 0; index < one.values.size(); ++index) {
        const float first = one.values[index], second = other.values.at(index);
        count += !(std::abs(first - second) <= tolerance * std::max(std::abs(first), std::abs(second)));
    }
    return double(count) / one.values.size();
}

glm::dvec2 centroid(const Image& image, uint32_t channel) {
    glm::dvec2 sum(0);
    for_each_pixel(
        image, [&](uint32_t x, uint32_t y) { sum += glm::dvec2(x + 0.5, y + 0.5) * double(image.at(x, y)[channel]); });
    return sum / sum_of(image, channel);
}

double sum_of(const Image& image, uint32_t channel) {
    double sum = 0;
    for (size_t index = channel; index < image.values.size(); index += image.channels) sum += image.values[index];
    return sum;
}

}  // namespace dewdrop::test
