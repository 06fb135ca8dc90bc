#pragma once

#include <vector>

#include <dewdrop/renderer.hpp>

#include "gpu/device.hpp"
#include "render/lens.hpp"

namespace dewdrop::render {

/// One trip through the rasteriser for each sample: all of an eye's picture, or one face of a resampled one.
struct EyeFace {
    Lens lens;
    Lens lens_before;        ///< In the frame that motion is measured from. Unused if it is resampled.
    gpu::Buffer resampling;  ///< Holds a Resampling; none if the lens is the eye's own.
};

/// The lenses that a frame is drawn through.
struct FrameLenses {
    /// `scene` is around all that is drawn. Throws if the camera is not valid, or does not suit the options.
    FrameLenses(gpu::Device& device, const Snapshot& snapshot, const RenderOptions& options, const Bounds& scene);
    FrameLenses() = default;

    std::vector<Lens> all() const;
    /// Moves `eyes` to a point of the aperture, which is the unit disc.
    void look_through(const glm::dvec2& point);

    glm::uvec2 size{0};  ///< Of an eye's picture.
    /// A pinhole or parallel view between the eyes. Its position is the origin of every point that shaders see.
    Lens middle;
    Lens middle_before;
    bool is_resampled = false;
    bool sees_past_middle = false;           ///< So shadows must be ready in every direction.
    std::vector<std::vector<EyeFace>> eyes;  ///< Left before right.

    double aperture_radius = 0;  ///< Metres.
    double focus_distance = 0;
    std::vector<std::vector<EyeFace>> centered_eyes;  ///< Empty without an aperture.
};

}  // namespace dewdrop::render
