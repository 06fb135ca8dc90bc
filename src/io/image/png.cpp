#include <cstdlib>
#include <memory>

#include <spng.h>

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

    const PngContext context(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    spng_ihdr header{bitmap.width, bitmap.height, 8,
                     static_cast<uint8_t>(opaque ? SPNG_COLOR_TYPE_TRUECOLOR : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA)};
    check_png(spng_set_ihdr(context.get(), &header));
    check_png(spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1));
    // One fixed filter and the lightest compression: several times quicker than the defaults, and little larger.
    check_png(spng_set_option(context.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
    check_png(spng_set_option(context.get(), SPNG_IMG_COMPRESSION_LEVEL, 1));
    check_png(spng_encode_image(context.get(), samples.data(), samples.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));

    size_t size = 0;
    int status = SPNG_OK;
    const std::unique_ptr<void, decltype(&std::free)> bytes(spng_get_png_buffer(context.get(), &size, &status),
                                                            std::free);
    check_png(status);
    return {static_cast<const char*>(bytes.get()), size};
}

}  // namespace dewdrop
