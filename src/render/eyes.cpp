#include "render/eyes.hpp"

#include <numeric>

#include "core/fail.hpp"

namespace dewdrop {
namespace render {
namespace {

/// The least squared distance between the points (i, i * step) of a lattice that wraps at `count`.
uint32_t closest_pair(uint32_t count, uint32_t step) {
    uint32_t closest = UINT32_MAX;
    for (uint32_t x = 1; x < count && x * x < closest; ++x) {
        const uint32_t y = std::min(x * step % count, count - x * step % count);
        closest = std::min(closest, x * x + y * y);
    }
    return closest;
}

/// Metres to the right of the camera at which each eye is, left before right.
std::vector<double> eye_offsets(const Camera& camera, Stereo stereo) {
    if (stereo == Stereo::off) return {0};
    if (camera.ortho_height > 0) fail("stereo needs a perspective camera; give it a fov in place of ortho_height");
    if (camera.projection == Projection::equirectangular)
        fail(
            "stereo needs a perspective or a fisheye camera: a panorama has no one direction to set the eyes apart in");
    if (!(camera.convergence > 0 && camera.eye_distance >= 0 && std::isfinite(camera.eye_distance))) {
        fail("stereo needs a convergence above 0 and an eye_distance of at least 0; they are {} and {}",
             camera.convergence, camera.eye_distance);
    }
    const double half = camera.eye_distance / 2;
    if (stereo == Stereo::left_eye || stereo == Stereo::right_eye) return {stereo == Stereo::left_eye ? -half : half};
    return {-half, half};
}

}  // namespace

std::vector<shading::precise::CameraModel> eye_models(const shading::precise::CameraModel& middle, const Camera& camera,
                                                      Stereo stereo) {
    std::vector<shading::precise::CameraModel> eyes;
    for (const double offset : eye_offsets(camera, stereo)) {
        shading::precise::CameraModel& eye = eyes.emplace_back(middle);
        if (offset == 0) continue;
        eye.position += middle.axes[0] * offset;
        if (!sees_around(middle)) eye.principal_point.x += middle.focal_length.x * offset / camera.convergence;
    }
    return eyes;
}

std::vector<glm::dvec2> sample_offsets(uint32_t count) {
    uint32_t best = 1;
    for (uint32_t step = 2; step <= count / 2; ++step) {
        if (std::gcd(step, count) == 1 && closest_pair(count, step) > closest_pair(count, best)) best = step;
    }
    // The only lattices of four or six points are diagonals, along which an edge would get no smoothing.
    const bool shuffles = best == 1 && count % 2 == 0;
    std::vector<glm::dvec2> offsets;
    for (uint32_t index = 0; index < count; ++index) {
        const uint32_t row = shuffles ? (2 * index + 1) % (count + 1) : index * best % count;
        offsets.push_back((glm::dvec2(index, row) + 0.5) / double(count) - 0.5);
    }
    return offsets;
}

}  // namespace render

glm::uvec2 eye_size(glm::uvec2 picture_size, Stereo stereo) {
    const glm::uvec2 parts(stereo == Stereo::side_by_side ? 2 : 1, stereo == Stereo::over_under ? 2 : 1);
    if (picture_size % parts != glm::uvec2(0)) {
        fail("a {}x{} picture cannot be split evenly between two eyes; make its {} even", picture_size.x,
             picture_size.y, parts.x == 2 ? "width" : "height");
    }
    return picture_size / parts;
}

std::vector<EyeView> eye_views(const Camera& camera, glm::uvec2 picture_size, Stereo stereo) {
    const glm::uvec2 size = eye_size(picture_size, stereo);
    std::vector<EyeView> views;
    for (const shading::precise::CameraModel& model :
         render::eye_models(shading::model_of(camera, size), camera, stereo)) {
        const bool is_right = !views.empty() || stereo == Stereo::right_eye;
        Camera moved = camera;
        moved.position = model.position;
        if (moved.intrinsics) {
            const glm::dvec2 center = model.principal_point - 0.5;
            moved.intrinsics = {model.focal_length.x, model.focal_length.y, center.x, center.y, size.x, size.y};
        }
        views.push_back({stereo == Stereo::off ? Eye::middle
                         : is_right            ? Eye::right
                                               : Eye::left,
                         moved, is_right ? picture_size - size : glm::uvec2(0), size, model.focal_length.y,
                         model.principal_point});
    }
    return views;
}

}  // namespace dewdrop
