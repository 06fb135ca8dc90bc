#include "shading/camera_model.hpp"

#include <numbers>
#include <optional>

#include "core/fail.hpp"
#include "scene/validation/validate_snapshot.hpp"

namespace dewdrop::shading {
namespace {

constexpr double kHalfTurn = std::numbers::pi;
constexpr double kWidestPinholeAngle = glm::radians(89.0);

/// The part of a picture that the camera's description is about, in pixels.
struct Region {
    glm::dvec2 low;
    glm::dvec2 high;
};

uint32_t type_of(const Camera& camera) {
    if (camera.projection == Projection::fisheye) return kFisheyeCamera;
    if (camera.projection == Projection::equirectangular) return kPanoramaCamera;
    return camera.ortho_height > 0 ? kParallelCamera : kPinholeCamera;
}

/// A calibration for another size is scaled to fit inside the picture, and centred.
Region scale_by_intrinsics(const Intrinsics& intrinsics, const glm::dvec2& size, precise::CameraModel& model) {
    const glm::dvec2 calibrated = intrinsics.width > 0 ? glm::dvec2(intrinsics.width, intrinsics.height) : size;
    const double scale = std::min(size.x / calibrated.x, size.y / calibrated.y);
    const glm::dvec2 margin = (size - scale * calibrated) / 2.0;
    model.focal_length = scale * glm::dvec2(intrinsics.fx, intrinsics.fy);
    model.principal_point = scale * (glm::dvec2(intrinsics.cx, intrinsics.cy) + 0.5) + margin;
    return {margin, size - margin};
}

Region scale_by_fov(const Camera& camera, const glm::dvec2& size, precise::CameraModel& model) {
    model.principal_point = size / 2.0;
    if (model.type == kPanoramaCamera) {
        model.focal_length = size / glm::dvec2(2 * kHalfTurn, kHalfTurn);
        return {glm::dvec2(0), size};
    }
    const double angle = glm::radians(camera.fov);
    const double image_height = model.type == kParallelCamera  ? camera.ortho_height
                                : model.type == kFisheyeCamera ? angle
                                                               : 2 * std::tan(angle / 2);
    const double rows = camera.aspect > 0 ? std::min(size.y, size.x / camera.aspect) : size.y;
    model.focal_length = glm::dvec2(rows / image_height);
    return {glm::dvec2(0), size};
}

/// The radius of the ideal image at which the radial distortion stops growing outward, if it does within the lens.
std::optional<double> find_fold(const precise::CameraModel& model) {
    constexpr int kSteps = 1024;
    precise::CameraModel radial = model;
    radial.tangential = {0, 0};
    double last = 0, last_distorted = 0;
    for (int step = 1; step <= kSteps; ++step) {
        const double radius = model.type == kFisheyeCamera ? model.image_radius * step / kSteps
                                                           : std::tan(kWidestPinholeAngle * step / kSteps);
        const precise::DistortedPoint point = precise::distort(radial, {radius, 0});
        // A pole of the rational model is passed between two steps, and shows only as a jump backward.
        if (!(point.stretch.x > 0 && point.place.x > last_distorted)) return last;
        last = radius;
        last_distorted = point.place.x;
    }
    return std::nullopt;
}

/// Whether a pixel has a ray, with no fold between that and the axis. Tangential terms can make one that find_fold()
/// does not see.
bool is_reached(const precise::CameraModel& model, const glm::dvec2& pixel) {
    constexpr int kSteps = 32;
    const precise::ImagePoint ideal = precise::ideal_point_at(model, pixel);
    for (int step = 1; step < kSteps && ideal.is_in_image; ++step) {
        if (!(jacobian_determinant(distort(model, ideal.place * (double(step) / kSteps))) > 0)) return false;
    }
    return ideal.is_in_image;
}

void check_invertible(const precise::CameraModel& model, const Region& region) {
    constexpr int kPointsPerSide = 16;
    for (int step = 0; step <= kPointsPerSide; ++step) {
        const glm::dvec2 along = glm::mix(region.low, region.high, double(step) / kPointsPerSide);
        for (const glm::dvec2& pixel : {glm::dvec2(along.x, region.low.y), glm::dvec2(along.x, region.high.y),
                                        glm::dvec2(region.low.x, along.y), glm::dvec2(region.high.x, along.y)}) {
            if (is_reached(model, pixel)) continue;
            fail(
                "the camera's distortion cannot be inverted: it folds back before the edge of a {:.4g}x{:.4g} picture, "
                "so no ray reaches pixel ({:.0f}, {:.0f}); check the coefficients' order, and that the intrinsics are "
                "for this size",
                region.high.x + region.low.x, region.high.y + region.low.y, pixel.x, pixel.y);
        }
    }
}

/// A fisheye's calibration says nothing of the dark corners, so it need only hold up to the nearest edge.
void check_fisheye_fold(const precise::CameraModel& model, const Region& region) {
    const glm::dvec2 room = glm::min(model.principal_point - region.low, region.high - model.principal_point);
    const glm::dvec2 rim = precise::distort(model, {model.image_radius, 0}).place.x * model.focal_length;
    if (model.image_radius < kHalfTurn / 2 && rim.x < room.x && rim.y < room.y) {
        fail(
            "the camera's distortion cannot be inverted: it folds back {:.0f} degrees from the axis, inside the "
            "picture; check that the coefficients are a fisheye's k1, k2, k3 and k4",
            glm::degrees(model.image_radius));
    }
}

void add_distortion(const Distortion& distortion, const Region& region, precise::CameraModel& model) {
    const bool is_fisheye = model.type == kFisheyeCamera;
    model.is_distorted = 1;
    model.radial = {distortion.k1, distortion.k2, distortion.k3, is_fisheye ? distortion.k4 : 0};
    model.rational = {is_fisheye ? 0 : distortion.k4, distortion.k5, distortion.k6};
    model.tangential = {distortion.p1, distortion.p2};
    const std::optional<double> fold = find_fold(model);
    model.image_radius = fold.value_or(is_fisheye ? model.image_radius : std::tan(kWidestPinholeAngle));
    if (!is_fisheye) check_invertible(model, region);
    if (is_fisheye && fold) check_fisheye_fold(model, region);
}

}  // namespace

precise::CameraModel model_of(const Camera& camera, const glm::dvec2& size) {
    validate(camera);
    if (!(size.x > 0 && size.y > 0 && std::isfinite(size.x + size.y)))
        fail("a camera's picture cannot be {}x{} pixels", size.x, size.y);
    const glm::dmat3 axes = glm::mat3_cast(glm::normalize(camera.rotation));
    precise::CameraModel model{.axes = {axes[0], -axes[1], -axes[2]},
                               .position = camera.position,
                               .type = type_of(camera),
                               .image_radius = std::numeric_limits<float>::max(),
                               .near = std::max(camera.near, 0.0),
                               .far = camera.far};
    if (model.type == kFisheyeCamera) model.image_radius = camera.intrinsics ? kHalfTurn : glm::radians(camera.fov) / 2;
    const Region region =
        camera.intrinsics ? scale_by_intrinsics(*camera.intrinsics, size, model) : scale_by_fov(camera, size, model);
    if (camera.distortion != Distortion()) add_distortion(camera.distortion, region, model);
    return model;
}

double aperture_radius(const Camera& camera, const glm::dvec2& size) {
    if (camera.f_number == 0 || type_of(camera) != kPinholeCamera) return 0;
    const double focal_length = camera.sensor_height * model_of(camera, size).focal_length.y / size.y;
    return focal_length / camera.f_number / 2;
}

CameraModel relative_to(const precise::CameraModel& camera, const glm::dvec3& origin) {
    return {.axes = camera.axes,
            .position = camera.position - origin,
            .type = camera.type,
            .focal_length = camera.focal_length,
            .principal_point = camera.principal_point,
            .radial = camera.radial,
            .rational = camera.rational,
            .tangential = camera.tangential,
            .is_distorted = camera.is_distorted,
            .image_radius = float(camera.image_radius),
            .near = float(camera.near),
            .far = float(camera.far)};
}

glm::dvec2 slopes_in_view(const Camera& camera, double aspect) {
    constexpr double kWidestAngle = glm::radians(50.0);
    // Distortion is left out, since the picture's size, which decides whether it can be inverted, is not known here.
    Camera ideal = camera;
    ideal.distortion = {};
    glm::dvec2 size(aspect, 1);
    if (camera.intrinsics && camera.intrinsics->width == 0)
        size = glm::max(2.0 * glm::dvec2(camera.intrinsics->cx, camera.intrinsics->cy) + 1.0, 1.0);
    const precise::CameraModel model = model_of(ideal, size);
    if (model.type == kParallelCamera) return glm::dvec2(0);
    const glm::dvec2 room = glm::max(glm::min(model.principal_point, size - model.principal_point), size / 8.0);
    const glm::dvec2 extent = room / model.focal_length;
    if (model.type == kPinholeCamera) return extent;
    // The corners of the view must lie inside a fisheye's circle.
    return glm::tan(glm::min(extent, std::min(kWidestAngle, model.image_radius / std::numbers::sqrt2)));
}

}  // namespace dewdrop::shading
