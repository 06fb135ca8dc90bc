#include <memory>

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

}  // namespace

Bitmap decode_jpeg(std::string_view bytes) {
    const JpegHandle handle(tjInitDecompress(), tjDestroy);
    const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
    int width = 0, height = 0, subsampling = 0, color_space = 0;
    check_jpeg(handle,
               tjDecompressHeader3(handle.get(), data, bytes.size(), &width, &height, &subsampling, &color_space));
    check_image_size(width, height);

    Bitmap bitmap{static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
    bitmap.rgba.resize(size_t{bitmap.width} * bitmap.height * 4);
    check_jpeg(handle, tjDecompress2(handle.get(), data, bytes.size(), bitmap.rgba.data(), width, 0, height, TJPF_RGBA,
                                     TJFLAG_LIMITSCANS));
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
