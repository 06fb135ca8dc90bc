#include "render/surfaces/passes.hpp"

#include <algorithm>

#include "passes.comp.hpp"
#include "render/points/point_rasterizer.hpp"

namespace dewdrop::render {

static_assert(size_t(Pass::motion) + 1 == kPassCount);

uint32_t channel_count(Pass pass) {
    constexpr std::array<uint32_t, kPassCount> counts{1, 3, 3, 3, 3, 1, 1, 1, 2};
    return counts.at(size_t(pass));
}

bool needs_light(std::span<const Pass> passes) {
    return std::ranges::any_of(passes, [](Pass pass) { return pass >= Pass::diffuse && pass <= Pass::shadow; });
}

void Passes::clear(gpu::Commands& commands, uvec2 size, std::span<const Pass> wanted) {
    for (const Pass pass : wanted) {
        gpu::Buffer& image = images_[size_t(pass)];
        device_.reserve(image, sizeof(float) * channel_count(pass) * pixel_count(size));
        commands.fill(image, 0);
    }
    commands.barrier();
}

void Passes::draw(gpu::Commands& commands, FrameData frame, const SceneSummary& scene, std::span<const Pass> wanted) {
    for (const Pass pass : wanted) frame.passes[size_t(pass)] = images_[size_t(pass)].address();
    const KernelSource source{"surfaces/passes.comp.glsl", spirv::passes_comp};
    for_each_pixel(commands, scene.kernel(source, Reads::surfaces, {needs_light(wanted), 0, frame.resampling != 0}),
                   frame, frame.picture_size);
    add_points_to_passes(commands, frame, scene, needs_light(wanted));
    commands.end_section("passes");
}

}  // namespace dewdrop::render
