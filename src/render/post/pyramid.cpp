#include "render/post/pyramid.hpp"

#include "halve.comp.hpp"
#include "spread.comp.hpp"

namespace dewdrop::render {
namespace {

/// The last level is the first with no side longer than this.
constexpr uint32_t kLastLevelSide = 16;

}  // namespace

PicturePyramid Pyramid::build(gpu::Commands& commands, const Picture& source) {
    PicturePyramid pyramid{{source}, 1};
    uint64_t bytes = 0;
    uvec2 size = source.size;
    do {
        size = gpu::groups_for(size, 2);
        pyramid.levels[pyramid.level_count++] = {bytes, size};
        bytes += sizeof(vec4) * pixel_count(size);
    } while (std::max(size.x, size.y) > kLastLevelSide);

    device_.reserve(texels_, bytes);
    for (uint32_t level = 1; level < pyramid.level_count; ++level) {
        Picture& smaller = pyramid.levels[level];
        smaller.texels += texels_.address();
        for_each_pixel(commands, {spirv::halve_comp}, ResampleParameters{pyramid.levels[level - 1], smaller},
                       smaller.size);
    }
    return pyramid;
}

Picture Pyramid::glow(gpu::Commands& commands, const Picture& source) {
    const PicturePyramid pyramid = build(commands, source);
    // Each octave of width gets an equal share, which falls off as the inverse square of distance, as glare in an eye
    // does.
    for (uint32_t level = pyramid.level_count - 1; level > 1; --level) {
        const auto octaves = float(pyramid.level_count - level);
        const Picture& larger = pyramid.levels[level - 1];
        for_each_pixel(commands, {spirv::spread_comp},
                       ResampleParameters{pyramid.levels[level], larger, octaves / (octaves + 1)}, larger.size);
    }
    return pyramid.levels[1];
}

}  // namespace dewdrop::render
