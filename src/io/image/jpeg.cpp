#include <memory>
#include <utility>

#include <turbojpeg.h>

#include "core/fail.hpp"
#include "io/image/codecs.hpp"

namespace dewdrop {
namespace {

constexpr int kJpegQuality = 92;

using JpegHandle = std::unique_ptr<void, decltype(&tjDestroy)>;

/// The decoder warns both of harmless oddities and of missing data; only the second spoils the picture.
void check_jpeg(const JpegHandle& handle, int status) {
    if (status == 0) return;
    const bool is_warning = tjGetErrorCode(handle.get()) == TJERR_WARNING;
    const std::string_view message = tjGetErrorStr2(handle.get());
    if (!is_warning || message.find("remature end") != std::string_view::npos) fail("damaged JPEG: {}", message);
}

std::vector<uint8_t> over_white(std::vector<uint8_t> rgba) {
    for (size_t pixel = 0; pixel < rgba.size(); pixel += 4) {
        for (size_t channel = pixel; channel < pixel + 3; ++channel) {
            rgba[channel] = UINT8_MAX - (UINT8_MAX - rgba[channel]) * rgba[pixel + 3] / UINT8_MAX;
        }
    }
    return rgba;
}

/// With no colour profile, each ink takes away its share of one primary. Adobe's programs store the inks inverted.
void cmyk_to_rgba(std::vector<uint8_t>& pixels, std::string_view file) {
    constexpr std::string_view kAdobeMarker(
        "\xff\xee\x00\x0e"
        "Adobe",
        9);
    const uint8_t inversion = file.find(kAdobeMarker) == std::string_view::npos ? UINT8_MAX : 0;
    for (size_t pixel = 0; pixel < pixels.size(); pixel += 4) {
        const int light = std::exchange(pixels[pixel + 3], UINT8_MAX) ^ inversion;
        for (size_t i = pixel; i < pixel + 3; ++i)
            pixels[i] = ((pixels[i] ^ inversion) * light + UINT8_MAX / 2) / UINT8_MAX;
    }
}

}  // namespace

Bitmap decode_jpeg(std::string_view bytes) {
    const JpegHandle handle(tjInitDecompress(), tjDestroy);
    const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
    int width = 0, height = 0, subsampling = 0, color_space = 0;
    const int status =
        tjDecompressHeader3(handle.get(), data, bytes.size(), &width, &height, &subsampling, &color_space);
    if (subsampling >= 0) check_jpeg(handle, status);  // It can decode kinds of subsampling that it has no name for.
    const bool is_cmyk = color_space == TJCS_CMYK || color_space == TJCS_YCCK;
    check_image_size(width, height);

    Bitmap bitmap{static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
    bitmap.rgba.resize(size_t{bitmap.width} * bitmap.height * 4);
    check_jpeg(handle, tjDecompress2(handle.get(), data, bytes.size(), bitmap.rgba.data(), width, 0, height,
                                     is_cmyk ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS));
    if (is_cmyk) cmyk_to_rgba(bitmap.rgba, bytes);
    return bitmap;
}

std::string encode_jpeg(const Bitmap& bitmap) {
    const JpegHandle handle(tjInitCompress(), tjDestroy);
    const int width = static_cast<int>(bitmap.width);
    const int height = static_cast<int>(bitmap.height);
    unsigned long size = tjBufSize(width, height, TJSAMP_444);
    std::string bytes(size, '\0');
    auto* data = reinterpret_cast<uint8_t*>(bytes.data());
    if (tjCompress2(handle.get(), over_white(bitmap.rgba).data(), width, 0, height, TJPF_RGBA, &data, &size, TJSAMP_444,
                    kJpegQuality, TJFLAG_NOREALLOC) != 0) {
        fail("cannot encode a JPEG: {}", tjGetErrorStr2(handle.get()));
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace dewdrop
