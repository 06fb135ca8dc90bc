#pragma once

#include <array>
#include <optional>

#include "render/lens.hpp"
#include "render/raster/meshlet_rasterizer.hpp"

namespace dewdrop::render {

/// The visibility buffer, drawn with two-phase Hi-Z occlusion culling: first what was not hidden the last time, then
/// what that guess left out wrongly. The guess changes only the time taken.
class Visibility {
public:
    explicit Visibility(gpu::Device& device) : device_(device) {}

    /// Call before the first draw of a frame.
    void resize(glm::uvec2 size);
    gpu::Address words() const { return words_.address(); }

    /// The scene gives `pass` its instances.
    void draw(gpu::Commands& commands, MeshletRasterizer& rasterizer, const SceneSummary& scene, RasterPass pass,
              bool with_see_through, const Lens& lens, const glm::dvec3& origin);

    /// The depth pyramid of the last draw, or 0 if it made none.
    gpu::Address pyramid() const { return history_ ? pyramids_[0].address() : 0; }

private:
    gpu::Device& device_;
    glm::uvec2 size_{0};
    gpu::Buffer words_;
    std::array<gpu::Buffer, 2> pyramids_;  ///< The newer first.
    std::optional<Lens> history_;          ///< Through which the newer was made.
};

}  // namespace dewdrop::render
