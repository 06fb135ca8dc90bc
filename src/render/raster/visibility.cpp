#include "render/raster/visibility.hpp"

#include <utility>

#include "depth_pyramid.comp.hpp"

namespace dewdrop::render {

void Visibility::resize(glm::uvec2 size) {
    if (size == size_) return;
    size_ = {};
    history_.reset();
    words_ = {};
    words_ = device_.allocate(sizeof(uint64_t) * size.x * size.y);
    const uint32_t texels = pyramid_level_start(gpu::groups_for(size, kPyramidTileSize), kPyramidLevels);
    for (gpu::Buffer& pyramid : pyramids_) pyramid = device_.allocate(sizeof(uint32_t) * texels);
    size_ = size;
}

void Visibility::draw(gpu::Commands& commands, MeshletRasterizer& rasterizer, const SceneSummary& scene,
                      RasterPass pass, bool with_see_through, const Lens& lens, const glm::dvec3& origin) {
    const bool culling = rasterizer.settings().culling;
    const std::optional<Lens> history = std::exchange(history_, culling ? std::optional(lens) : std::nullopt);
    const bool two_phases = culling && history;
    std::swap(pyramids_[0], pyramids_[1]);

    View view = lens.view(origin);
    if (two_phases) view.to_history = history->to_screen(origin);
    pass.views = {&view, 1};
    pass.visibility = words_.address();
    pass.old_pyramid = pyramids_[1].address();
    pass.pyramid = pyramids_[0].address();

    const auto draw_phase = [&](uint32_t occlusion) {
        pass.occlusion = occlusion;
        rasterizer.draw(commands, pass, scene.by_raster(with_see_through));
    };
    commands.fill(words_, 0);
    draw_phase(two_phases ? kOcclusionOld : kOcclusionNone);
    if (!culling) return;

    // The second phase adds little, so this pyramid also serves the next draw.
    commands.dispatch({spirv::depth_pyramid_comp},
                      PyramidParameters{pass.visibility, pass.pyramid, size_, scene.geometry.depth_mask},
                      {gpu::groups_for(size_, kPyramidTileSize), 1});
    commands.barrier();
    if (two_phases) draw_phase(kOcclusionRevealed);
}

}  // namespace dewdrop::render
