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

}  // namespace

std::vector<Lens> eye_lenses(const Lens& middle, const Camera& camera, Stereo stereo) {
    if (stereo == Stereo::off) return {middle};
    if (camera.ortho_height > 0) fail("stereo needs a perspective camera; give it a fov in place of ortho_height");
    if (!(camera.convergence > 0 && camera.eye_distance >= 0 && std::isfinite(camera.eye_distance))) {
        fail("stereo needs a convergence above 0 and an eye_distance of at least 0; they are {} and {}",
             camera.convergence, camera.eye_distance);
    }
    std::vector<Lens> eyes;
    for (const double side : {-0.5, 0.5}) {
        if (stereo == (side < 0 ? Stereo::right_eye : Stereo::left_eye)) continue;
        Lens& eye = eyes.emplace_back(middle);
        eye.position += middle.axes[0] * (side * camera.eye_distance);
        eye.principal_point.x += middle.focal_length * side * camera.eye_distance / camera.convergence;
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
    for (const render::Lens& lens : render::eye_lenses(render::camera_lens(camera, size, {}), camera, stereo)) {
        const bool is_right = !views.empty() || stereo == Stereo::right_eye;
        views.push_back({stereo == Stereo::off ? Eye::middle
                         : is_right            ? Eye::right
                                               : Eye::left,
                         camera, is_right ? picture_size - size : glm::uvec2(0), size, lens.focal_length,
                         lens.principal_point});
        views.back().camera.position = lens.position;
    }
    return views;
}

}  // namespace dewdrop
