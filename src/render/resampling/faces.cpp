#include "render/resampling/faces.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "render/resampling/resampling.h"

namespace dewdrop::render {
namespace {

/// Pixels that differ more than this from squares would show in round particles and in ambient occlusion.
constexpr double kMostPixelStretch = 1.02;
constexpr uint32_t kGridCells = 32;
/// As a slope: how far a cube's face is drawn past its edges, so that ambient occlusion leaves no seam.
constexpr double kGuardBand = 0.15;
/// Texels around a face, for the filter and for the bulge of the picture's outline between the grid's points.
constexpr double kBorder = 3;
constexpr double kLongestSide = 16384;
/// A very wide lens would need a vast pinhole view, which is drawn coarser instead.
constexpr double kMostTexelsPerPixel = 8;

/// A face's right, down and forward, in the camera's axes.
glm::dmat3 axes_of_side(uint32_t side) {
    const glm::dvec3 forward = glm::dmat3(side % 2 == 0 ? 1 : -1)[(side / 2 + 2) % 3];
    const glm::dvec3 down = side < 4 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1);
    return {glm::cross(down, forward), down, forward};
}

/// The directions of a grid of points that reaches to the edges of the picture or of its circle, in the camera's axes.
class DirectionGrid {
public:
    DirectionGrid(shading::precise::CameraModel camera, glm::uvec2 size) {
        camera.axes = glm::dmat3(1);
        glm::dvec2 low(0), high(size);
        if (camera.type == shading::kFisheyeCamera) {
            const glm::dvec2 rim = distort(camera, {camera.image_radius, 0}).place.x * camera.focal_length;
            low = glm::clamp(camera.principal_point - rim, low, high);
            high = glm::clamp(camera.principal_point + rim, low, high);
        }
        for (uint32_t index = 0; index < directions_.size(); ++index) {
            const glm::dvec2 share = glm::dvec2(glm::uvec2(index % kPoints, index / kPoints)) / double{kGridCells};
            directions_[index] = ray_through_pixel(camera, glm::mix(low, high, share)).direction;
        }
    }

    std::span<const glm::dvec3> directions() const { return directions_; }

    std::array<glm::dvec3, 4> corners_of(uint32_t cell) const {
        const uint32_t first = cell / kGridCells * kPoints + cell % kGridCells;
        return {directions_[first], directions_[first + 1], directions_[first + kPoints],
                directions_[first + kPoints + 1]};
    }

private:
    static constexpr uint32_t kPoints = kGridCells + 1;
    std::array<glm::dvec3, size_t{kPoints} * kPoints> directions_;
};

/// The part of a face that is needed, in slopes from its axis.
struct Window {
    glm::dvec2 low{std::numeric_limits<double>::infinity()};
    glm::dvec2 high{-std::numeric_limits<double>::infinity()};

    void include(const glm::dvec2& slopes) {
        low = glm::min(low, slopes);
        high = glm::max(high, slopes);
    }
    bool empty() const { return low.x > high.x; }
};

glm::dvec2 slopes_of(const glm::dvec3& direction) {
    return glm::dvec2(direction) / std::max(direction.z, 1e-6);
}

Face make_face(const shading::precise::CameraModel& camera, uint32_t side, const Window& window, double focal_length) {
    const glm::dvec2 extent = window.high - window.low;
    focal_length = std::min(focal_length, (kLongestSide - 2 * kBorder - 2) / std::max(extent.x, extent.y));
    // The axis lies as it does in the camera's own pixels, so near it a texel is a pixel and resampling blurs nothing.
    const glm::dvec2 center = glm::ceil(kBorder - window.low * focal_length) + glm::fract(camera.principal_point);
    return {side,
            {.axes = camera.axes * axes_of_side(side),
             .position = camera.position,
             .type = shading::kPinholeCamera,
             .focal_length = glm::dvec2(focal_length),
             .principal_point = center,
             .near = camera.near,
             .far = camera.far},
            glm::uvec2(glm::min(glm::ceil(center + window.high * focal_length + kBorder), kLongestSide))};
}

Face plan_pinhole_face(const shading::precise::CameraModel& camera, glm::uvec2 size, const DirectionGrid& grid) {
    const double own_focal_length = std::max(camera.focal_length.x, camera.focal_length.y);
    double sharpest = own_focal_length;
    Window window;
    for (uint32_t cell = 0; cell < kGridCells * kGridCells; ++cell) {
        const std::array<glm::dvec3, 4> corners = grid.corners_of(cell);
        for (const glm::dvec3& corner : corners) window.include(slopes_of(corner));
        // Pincushion distortion magnifies the edges.
        const glm::dvec2 stretch = distort(camera, slopes_of(corners[0])).stretch * camera.focal_length;
        sharpest = std::max({sharpest, stretch.x, stretch.y});
    }
    const glm::dvec2 extent = window.high - window.low;
    const double affordable = std::sqrt(kMostTexelsPerPixel * size.x * size.y / std::max(extent.x * extent.y, 1e-30));
    constexpr double kUnnoticedBlur = 1.1;
    return make_face(camera, 0, window, std::min(std::max(own_focal_length, sharpest / kUnnoticedBlur), affordable));
}

/// Whether any direction within a cell may be read from a side, though none of its corners is.
bool may_touch(const std::array<glm::dvec3, 4>& corners, const glm::dvec3& forward) {
    const double span = std::max(glm::distance(corners[0], corners[3]), glm::distance(corners[1], corners[2]));
    return std::ranges::any_of(corners, [&](const glm::dvec3& corner) {
        return glm::dot(corner, forward) + span >=
               std::max({std::abs(corner.x), std::abs(corner.y), std::abs(corner.z)});
    });
}

std::vector<Face> plan_cube_faces(const shading::precise::CameraModel& camera, const DirectionGrid& grid) {
    // A side that the picture only grazes between the grid's points is left to its neighbours' guard bands.
    constexpr uint32_t kAllFaces = (1U << kFaceCount) - 1;
    uint32_t sides = 0;
    for (const glm::dvec3& direction : grid.directions()) sides |= 1U << face_toward(direction, kAllFaces);

    std::array<Window, kFaceCount> windows;
    for (; sides != 0; sides &= sides - 1) {
        const int side = std::countr_zero(sides);
        const glm::dmat3 axes = axes_of_side(side);
        for (uint32_t cell = 0; cell < kGridCells * kGridCells; ++cell) {
            const std::array<glm::dvec3, 4> corners = grid.corners_of(cell);
            if (!may_touch(corners, axes[2])) continue;
            for (const glm::dvec3& corner : corners)
                windows[side].include(glm::clamp(slopes_of(corner * axes), -1.0, 1.0));
        }
    }
    std::vector<Face> faces;
    for (uint32_t side = 0; side < kFaceCount; ++side) {
        const Window& window = windows[side];
        if (window.empty()) continue;
        const glm::dvec2 margin = glm::min((window.high - window.low) / 2.0, kGuardBand);
        faces.push_back(make_face(camera, side, {window.low - margin, window.high + margin},
                                  std::max(camera.focal_length.x, camera.focal_length.y)));
    }
    return faces;
}

}  // namespace

bool needs_resampling(const shading::precise::CameraModel& camera) {
    const glm::dvec2 focal = camera.focal_length;
    return camera.is_distorted != 0 || sees_around(camera) ||
           std::max(focal.x / focal.y, focal.y / focal.x) > kMostPixelStretch;
}

std::vector<Face> plan_faces(const shading::precise::CameraModel& camera, glm::uvec2 size) {
    const DirectionGrid grid(camera, size);
    return sees_around(camera) ? plan_cube_faces(camera, grid) : std::vector{plan_pinhole_face(camera, size, grid)};
}

}  // namespace dewdrop::render
