#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace dewdrop {

/// Linear floating-point pixels, top row first, channels interleaved.
struct Image {
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t channels = 0;  ///< 1 to 4: one value, two, RGB or RGBA.
    std::vector<float> values;
    bool holds_integers = false;  ///< The values are whole and not negative, and an EXR stores them as integers.

    /// The first channel of a pixel, which must be inside the image.
    float* at(uint32_t x, uint32_t y) { return &values[(size_t{y} * width + x) * channels]; }
    const float* at(uint32_t x, uint32_t y) const { return &values[(size_t{y} * width + x) * channels]; }
};

/// 8-bit RGBA pixels, top row first. Colours are sRGB-encoded and not multiplied by alpha.
struct Bitmap {
    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<uint8_t> rgba;
};

// These throw an Error that names the file if it cannot be read or written. Saving makes folders as needed.

/// Reads EXR or Radiance HDR as it is, and PNG, JPEG or WebP decoded from sRGB.
Image load_image(const std::filesystem::path& path);

/// Reads PNG, JPEG, WebP, TGA or BMP.
Bitmap load_bitmap(const std::filesystem::path& path);

/// Writes a 32-bit float EXR, or a 16-bit PNG encoded as sRGB, by the extension. A failure leaves any older file
/// intact.
void save_image(const std::filesystem::path& path, const Image& image);

/// Writes one EXR with more images of the same size in it, as layers with these names.
void save_layers(const std::filesystem::path& path, const Image& image, const std::map<std::string, Image>& layers);

/// Reads one layer of an EXR. Throws if none has the name, and lists those that there are.
Image load_layer(const std::filesystem::path& path, const std::string& name);

/// Writes PNG or JPEG, by the extension. A failure leaves any older file intact.
void save_bitmap(const std::filesystem::path& path, const Bitmap& bitmap);

}  // namespace dewdrop
