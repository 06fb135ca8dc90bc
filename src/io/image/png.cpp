#include <cstdlib>
#include <memory>

#include <spng.h>

#include "core/color.hpp"
#include "core/fail.hpp"
#include "io/image/codecs.hpp"

namespace dewdrop {
namespace {

using PngContext = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

void check_png(int status) {
    if (status != SPNG_OK) fail("damaged PNG: {}", spng_strerror(status));
}

template <typename Sample>
spng_ihdr read_png(std::string_view bytes, std::vector<Sample>& rgba) {
    const PngContext context(spng_ctx_new(0), spng_ctx_free);
    check_png(spng_set_png_buffer(context.get(), bytes.data(), bytes.size()));
    spng_ihdr header{};
    check_png(spng_get_ihdr(context.get(), &header));
    check_image_size(header.width, header.height);
    rgba.resize(size_t{header.width} * header.height * 4);
    check_png(spng_decode_image(context.get(), rgba.data(), rgba.size() * sizeof(Sample),
                                sizeof(Sample) == 1 ? SPNG_FMT_RGBA8 : SPNG_FMT_RGBA16, SPNG_DECODE_TRNS));
    return header;
}

std::vector<uint8_t> without_alpha(const std::vector<uint8_t>& rgba) {
    std::vector<uint8_t> rgb(rgba.size() / 4 * 3);
    for (size_t pixel = 0; pixel < rgba.size() / 4; ++pixel) std::copy_n(&rgba[pixel * 4], 3, &rgb[pixel * 3]);
    return rgb;
}

template <typename Sample>
std::string write_png(uint32_t width, uint32_t height, bool has_alpha, const std::vector<Sample>& samples) {
    const PngContext context(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    spng_ihdr header{width, height, 8 * sizeof(Sample),
                     static_cast<uint8_t>(has_alpha ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA : SPNG_COLOR_TYPE_TRUECOLOR)};
    check_png(spng_set_ihdr(context.get(), &header));
    check_png(spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1));
    // One fixed filter and the lightest compression: several times quicker than the defaults, and little larger.
    check_png(spng_set_option(context.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
    check_png(spng_set_option(context.get(), SPNG_IMG_COMPRESSION_LEVEL, 1));
    check_png(spng_encode_image(context.get(), samples.data(), samples.size() * sizeof(Sample), SPNG_FMT_PNG,
                                SPNG_ENCODE_FINALIZE));

    size_t size = 0;
    int status = SPNG_OK;
    const std::unique_ptr<void, decltype(&std::free)> bytes(spng_get_png_buffer(context.get(), &size, &status),
                                                            std::free);
    check_png(status);
    return {static_cast<const char*>(bytes.get()), size};
}

}  // namespace

Bitmap decode_png(std::string_view bytes) {
    std::vector<uint8_t> rgba;
    const spng_ihdr header = read_png(bytes, rgba);
    return {header.width, header.height, std::move(rgba)};
}

Image decode_png_samples(std::string_view bytes) {
    std::vector<uint16_t> rgba;
    const spng_ihdr header = read_png(bytes, rgba);
    Image image{header.width, header.height, 4, {rgba.begin(), rgba.end()}};
    for (float& value : image.values) value /= UINT16_MAX;
    return image;
}

std::string encode_png(const Bitmap& bitmap) {
    const bool opaque = is_opaque(bitmap);
    const std::vector<uint8_t> rgb = opaque ? without_alpha(bitmap.rgba) : std::vector<uint8_t>();
    const std::vector<uint8_t>& samples = opaque ? rgb : bitmap.rgba;

    return write_png(bitmap.width, bitmap.height, !opaque, samples);
}

std::string encode_png_16(const Image& image) {
    const size_t pixels = size_t{image.width} * image.height;
    bool has_alpha = false;
    for (size_t pixel = 0; image.channels == 4 && pixel < pixels; ++pixel) has_alpha |= image.values[4 * pixel + 3] < 1;
    std::vector<uint16_t> samples;
    samples.reserve(4 * pixels);
    // In this order, NaN becomes 0.
    const auto held = [](float value) { return std::min(std::max(0.0f, value), 1.0f); };
    for (size_t pixel = 0; pixel < pixels; ++pixel) {
        const float* values = &image.values[pixel * image.channels];
        for (uint32_t channel = 0; channel < 3; ++channel) {
            const float value = image.channels == 1 ? values[0] : channel < image.channels ? values[channel] : 0;
            samples.push_back(std::lround(UINT16_MAX * linear_to_srgb(held(value))));
        }
        if (has_alpha) samples.push_back(std::lround(UINT16_MAX * held(values[3])));
    }
    return write_png(image.width, image.height, has_alpha, samples);
}

}  // namespace dewdrop
