#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include <dewdrop/image.hpp>

// Images to and from bytes. Errors give the cause, and leave naming the file to the caller.

namespace dewdrop {

constexpr uint64_t kMaxImagePixels = uint64_t{1} << 28;

/// Throws unless an image of this size has pixels, and not too many of them.
void check_image_size(int64_t width, int64_t height);

/// PNG, JPEG, WebP, TGA or BMP, whatever the file was called.
Bitmap decode_bitmap(std::string_view bytes);

Bitmap decode_png(std::string_view bytes);
/// RGBA from 0 to 1 with all of the file's 16 bits, and no change of colour space.
Image decode_png_samples(std::string_view bytes);
std::string encode_png(const Bitmap& bitmap);
/// 16 bits, with colour encoded as sRGB. One channel is grey.
std::string encode_png_16(const Image& image);

Bitmap decode_jpeg(std::string_view bytes);
/// JPEG has no alpha, so the picture is laid over white.
std::string encode_jpeg(const Bitmap& bitmap);

Image decode_exr(std::string_view bytes);
Image decode_exr_layer(std::string_view bytes, const std::string& layer);
std::string encode_exr(const Image& image, const std::map<std::string, Image>& layers = {});

Image decode_radiance_hdr(std::string_view bytes);

bool is_opaque(const Bitmap& bitmap);

}  // namespace dewdrop
