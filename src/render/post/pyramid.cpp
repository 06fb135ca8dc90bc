#include "render/post/pyramid.hpp"

#include "gather_glow.comp.hpp"
#include "halve.comp.hpp"

namespace dewdrop::render {
namespace {

/// The last level is the first with no side longer than this.
constexpr uint32_t kLastLevelSide = 16;
constexpr uint32_t kGlowLevel = 2;

}  // namespace

PicturePyramid Pyramid::build(gpu::Commands& commands, const Picture& source) {
    PicturePyramid pyramid{{source}, 1};
    uint64_t bytes = 0;
    uvec2 size = source.size;
    do {
        size = gpu::groups_for(size, 2);
        pyramid.levels[pyramid.level_count++] = {bytes, size};
        bytes += sizeof(vec4) * pixel_count(size);
    } while (std::max(size.x, size.y) > kLastLevelSide || pyramid.level_count <= kGlowLevel);

    device_.reserve(texels_, bytes);
    for (uint32_t level = 1; level < pyramid.level_count; ++level) {
        Picture& smaller = pyramid.levels[level];
        smaller.texels += texels_.address();
        for_each_pixel(commands, {spirv::halve_comp}, HalveParameters{pyramid.levels[level - 1], smaller},
                       smaller.size);
    }
    return pyramid;
}

Picture Pyramid::glow(gpu::Commands& commands, const Picture& source) {
    const PicturePyramid pyramid = build(commands, source);
    const GlowParameters parameters{pyramid, kGlowLevel};
    for_each_pixel(commands, {spirv::gather_glow_comp}, parameters, pyramid.levels[kGlowLevel].size);
    return pyramid.levels[kGlowLevel];
}

}  // namespace dewdrop::render
