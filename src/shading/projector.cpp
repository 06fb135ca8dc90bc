#include <dewdrop/projector.hpp>

#include "core/fail.hpp"
#include "shading/camera_model.hpp"

namespace dewdrop {
namespace {

/// From OpenCV's pixels, whose centres are whole numbers, to the model's.
constexpr double kToCorner = 0.5;

Ray ray_of(const shading::precise::CameraModel& model, const glm::dvec2& place) {
    const shading::precise::CameraRay through = ray_through_pixel(model, place);
    if (!through.is_in_image) return {.origin = through.origin, .direction = glm::dvec3(0)};
    const double rate = clip_distance_per_metre(model, through.direction);
    Ray ray{.origin = through.origin, .direction = through.direction, .near = model.near / rate};
    if (model.far > 0) ray.far = model.far / rate;
    return ray;
}

}  // namespace

struct Projector::Implementation {
    shading::precise::CameraModel model;
    glm::dvec2 size;
};

Projector::Projector(const Camera& camera, const glm::dvec2& size)
    : implementation_(std::make_shared<const Implementation>(Implementation{shading::model_of(camera, size), size})) {}

std::optional<glm::dvec2> Projector::project(const glm::dvec3& point) const {
    const shading::precise::CameraModel& model = implementation_->model;
    const shading::precise::ImagePoint seen = pixel_of_offset(model, point - model.position);
    return seen.is_in_image ? std::optional(seen.place - kToCorner) : std::nullopt;
}

std::optional<glm::dvec3> Projector::unproject(const glm::dvec2& pixel, double depth) const {
    const shading::precise::CameraModel& model = implementation_->model;
    const shading::precise::CameraRay through = ray_through_pixel(model, pixel + kToCorner);
    if (!through.is_in_image) return std::nullopt;
    return through.origin + through.direction * (depth / depth_per_metre(model, through.direction));
}

Ray Projector::ray(const glm::dvec2& pixel) const {
    return ray_of(implementation_->model, pixel + kToCorner);
}

Intrinsics Projector::intrinsics() const {
    const auto& [model, size] = *implementation_;
    const glm::dvec2 center = model.principal_point - kToCorner;
    return {model.focal_length.x, model.focal_length.y, center.x, center.y, uint32_t(size.x), uint32_t(size.y)};
}

Ray camera_ray(const Camera& camera, const glm::dvec2& point, double aspect) {
    if (camera.intrinsics && camera.intrinsics->width == 0)
        fail(
            "camera_ray() cannot tell the size that the camera's intrinsics are for; set it there, or use a Projector");
    const glm::dvec2 size(aspect, 1);
    return ray_of(shading::model_of(camera, size), point * size);
}

}  // namespace dewdrop
