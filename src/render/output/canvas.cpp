#include "render/output/canvas.hpp"

#include <dewdrop/eyes.hpp>

#include "place_eye.comp.hpp"
#include "render/output/place_eye.h"

namespace dewdrop::render {
namespace {

/// For the left eye and the right, in linear light.
std::pair<mat3, mat3> anaglyph_matrices(Stereo stereo) {
    if (stereo == Stereo::anaglyph) return {mat3(1, 0, 0, 0, 0, 0, 0, 0, 0), mat3(0, 0, 0, 0, 1, 0, 0, 0, 1)};
    // Eric Dubois's least-squares fit for red-cyan glasses and an LCD, written row by row.
    return {glm::transpose(mat3(0.437, 0.449, 0.164, -0.062, -0.062, -0.024, -0.048, -0.050, -0.017)),
            glm::transpose(mat3(-0.011, -0.032, -0.007, 0.377, 0.761, 0.009, -0.026, -0.093, 1.234))};
}

}  // namespace

void Canvas::place(gpu::Commands& commands, gpu::Address image, size_t eye, const RenderOptions& options) {
    const uvec2 whole(options.width, options.height);
    bytes_ = sizeof(uint32_t) * words_per_pixel_ * pixel_count(whole);
    device_.reserve(pixels_, bytes_);
    shown_ = pixels_;

    const uvec2 size = eye_size(whole, options.stereo);
    const bool interlaced = options.stereo == Stereo::interlaced;
    PlaceParameters parameters{.from = image,
                               .to = pixels_.address(),
                               .size = size,
                               .corner = eye == 0 ? uvec2(0) : whole - size,
                               .row_length = whole.x,
                               .words_per_pixel = words_per_pixel_,
                               .first_row = interlaced ? uint32_t(eye) : 0,
                               .row_step = interlaced ? 2u : 1u};
    if (eye == 1 && (options.stereo == Stereo::anaglyph || options.stereo == Stereo::dubois)) {
        if (contents_ == Contents::data) return;
        parameters.method = contents_ == Contents::bytes ? kPlaceByMixingBytes : kPlaceByMixingRadiance;
        std::tie(parameters.from_left, parameters.from_right) = anaglyph_matrices(options.stereo);
    }
    for_each_pixel(commands, {spirv::place_eye_comp}, parameters,
                   {size.x, gpu::groups_for(size.y, parameters.row_step)});
    commands.end_section("output");
}

void Canvas::show(gpu::Commands& commands, const gpu::Buffer& image, size_t eye, const RenderOptions& options) {
    if (options.stereo != Stereo::off) return place(commands, image.address(), eye, options);
    bytes_ = sizeof(uint32_t) * words_per_pixel_ * pixel_count({options.width, options.height});
    shown_ = image;
}

}  // namespace dewdrop::render
