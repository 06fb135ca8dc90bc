#include "render/lens.hpp"

namespace dewdrop::render {
namespace {

/// Depths keep their full precision over 30 octaves, so the near plane can be this small a share of the farthest point.
constexpr double kNearShare = 0x1p-22;
constexpr double kDeepestShare = 0x1p-29;

}  // namespace

glm::dmat4 Lens::to_screen(const glm::dvec3& origin) const {
    const auto along = [&](const glm::dvec3& axis) { return glm::dvec4(axis, glm::dot(axis, origin - position)); };
    const glm::dvec4 one(0, 0, 0, 1);
    const glm::dvec4 ahead = along(forward());
    const glm::dvec4 w = depth_range > 0 ? one : ahead;
    return glm::transpose(glm::dmat4(principal_point.x * w + focal_lengths().x * along(axes[0]),
                                     principal_point.y * w - focal_length * along(axes[1]),
                                     depth_range > 0 ? one - (ahead - near * one) / depth_range : near * one, w));
}

View Lens::view(const glm::dvec3& origin) const {
    const bool parallel = depth_range > 0;
    const auto [high, low] = split_double(origin);
    const glm::dvec3 right = axes[0] / focal_lengths().x;
    const glm::dvec3 down = -axes[1] / focal_length;
    const auto allowed_error = float(detail_error / focal_length);
    return {.to_screen = to_screen(origin),
            .origin_high = high,
            .detail_per_metre = parallel ? 0 : allowed_error,
            .origin_low = low,
            .detail_at_eye = parallel ? allowed_error : 0,
            .eye = position - origin,
            .near = float(near),
            .forward = forward(),
            .depth_range = float(depth_range),
            .corner = (parallel ? glm::dvec3(0) : forward()) - principal_point.x * right - principal_point.y * down,
            .reach = float(reach),
            .right = right,
            .down = down,
            .pixel_size = float(1 / std::min(focal_lengths().x, focal_length)),
            .size = size};
}

bool Lens::may_see(const Bounds& box) const {
    if (box.empty() || distances_to(box).x > reach) return false;
    const glm::dmat4 rows = glm::transpose(to_screen(box.center()));
    for (const glm::dvec4& plane : {rows[0], rows[1], double(size.x) * rows[3] - rows[0],
                                    double(size.y) * rows[3] - rows[1], rows[3] - rows[2]}) {
        if (plane.w + glm::dot(glm::abs(glm::dvec3(plane)), box.size() / 2.0) < 0) return false;
    }
    return true;
}

glm::dvec2 Lens::distances_to(const Bounds& box) const {
    const double middle = glm::dot(forward(), box.center() - position);
    const double half = glm::dot(glm::abs(forward()), box.size() / 2.0);
    return {middle - half, middle + half};
}

Lens lens_of(const shading::precise::CameraModel& camera, glm::uvec2 size, const Bounds& scene) {
    Lens lens{.position = camera.position,
              .axes = {camera.axes[0], -camera.axes[1], -camera.axes[2]},
              .size = size,
              .focal_length = camera.focal_length.y,
              .principal_point = camera.principal_point,
              .pixel_aspect = camera.focal_length.x / camera.focal_length.y};
    if (camera.far > 0) lens.reach = std::min(lens.reach, camera.far);
    const double farthest = scene.empty() ? 0 : lens.distances_to(scene).y;
    // A power of two, so that the planes stay put while things move a little.
    const double depth = farthest > 0 ? std::exp2(std::ceil(std::log2(farthest * 1.01))) : 1;
    if (camera.type == shading::kParallelCamera) {
        lens.near = camera.near;
        lens.depth_range = depth;
    } else {
        lens.near = camera.near > 0 ? std::max(camera.near, depth * kDeepestShare) : depth * kNearShare;
    }
    return lens;
}

}  // namespace dewdrop::render
