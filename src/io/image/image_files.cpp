#include <memory>

#include <stb_image.h>
#include <webp/decode.h>

#include "core/color.hpp"
#include "core/error_context.hpp"
#include "core/fail.hpp"
#include "core/files.hpp"
#include "io/image/codecs.hpp"

namespace dewdrop {
namespace {

constexpr std::string_view kPngMagic = "\x89PNG";
constexpr std::string_view kJpegMagic = "\xff\xd8";
constexpr std::string_view kWebpMagic = "RIFF";
constexpr std::string_view kExrMagic = "v/1\x01";
constexpr std::string_view kHdrMagic = "#?";

Bitmap decode_webp(std::string_view bytes) {
    const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
    int width = 0, height = 0;
    if (!WebPGetInfo(data, bytes.size(), &width, &height)) fail("damaged WebP");
    check_image_size(width, height);
    std::vector<uint8_t> rgba(int64_t{width} * height * 4);
    if (!WebPDecodeRGBAInto(data, bytes.size(), rgba.data(), rgba.size(), width * 4)) fail("damaged WebP");
    return {static_cast<uint32_t>(width), static_cast<uint32_t>(height), std::move(rgba)};
}

Bitmap decode_with_stb(std::string_view bytes) {
    const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
    const int size = static_cast<int>(std::min<size_t>(bytes.size(), INT32_MAX));
    int width = 0, height = 0;
    if (bytes.starts_with(kHdrMagic) || !stbi_info_from_memory(data, size, &width, &height, nullptr)) {
        fail("it is not a PNG, JPEG, WebP, TGA or BMP image");
    }
    check_image_size(width, std::abs(int64_t{height}));  // A BMP that starts at the top has a negative height.
    const std::unique_ptr<uint8_t, decltype(&stbi_image_free)> rgba(
        stbi_load_from_memory(data, size, &width, &height, nullptr, 4), stbi_image_free);
    if (!rgba) fail("damaged image");
    return {static_cast<uint32_t>(width),
            static_cast<uint32_t>(height),
            {rgba.get(), rgba.get() + int64_t{width} * height * 4}};
}

Image decode_samples(std::string_view bytes) {
    if (bytes.starts_with(kPngMagic)) return decode_png_samples(bytes);
    const Bitmap bitmap = decode_bitmap(bytes);
    Image image{bitmap.width, bitmap.height, 4, {bitmap.rgba.begin(), bitmap.rgba.end()}};
    for (float& value : image.values) value /= UINT8_MAX;
    return image;
}

Image decode_image(std::string_view bytes) {
    if (bytes.starts_with(kExrMagic)) return decode_exr(bytes);
    if (bytes.starts_with(kHdrMagic)) return decode_radiance_hdr(bytes);
    Image image = decode_samples(bytes);
    for (size_t i = 0; i < image.values.size(); ++i) {
        if (i % 4 != 3) image.values[i] = srgb_to_linear(image.values[i]);
    }
    return image;
}

void check_sample_count(uint32_t width, uint32_t height, uint32_t channels, size_t count) {
    check_image_size(width, height);
    if (channels < 1 || channels > 4 || count != size_t{width} * height * channels) {
        fail("an image of {}x{} with {} channels cannot hold {} values", width, height, channels, count);
    }
}

}  // namespace

void check_image_size(int64_t width, int64_t height) {
    if (width < 1 || height < 1 || static_cast<uint64_t>(width) > kMaxImagePixels / height) {
        fail("its size is {}x{}; an image has from 1 to {} pixels", width, height, kMaxImagePixels);
    }
}

bool is_opaque(const Bitmap& bitmap) {
    for (size_t i = 3; i < bitmap.rgba.size(); i += 4) {
        if (bitmap.rgba[i] != UINT8_MAX) return false;
    }
    return true;
}

Bitmap decode_bitmap(std::string_view bytes) {
    if (bytes.starts_with(kPngMagic)) return decode_png(bytes);
    if (bytes.starts_with(kJpegMagic)) return decode_jpeg(bytes);
    if (bytes.starts_with(kWebpMagic)) return decode_webp(bytes);
    return decode_with_stb(bytes);
}

Image load_image(const std::filesystem::path& path) {
    const std::string bytes = read_file(path);
    return with_context(path, [&] { return decode_image(bytes); });
}

Bitmap load_bitmap(const std::filesystem::path& path) {
    const std::string bytes = read_file(path);
    return with_context(path, [&] { return decode_bitmap(bytes); });
}

void save_image(const std::filesystem::path& path, const Image& image) {
    write_file(path, with_context(path, [&] {
                   check_sample_count(image.width, image.height, image.channels, image.values.size());
                   const std::string extension = lowercase_extension(path);
                   if (extension == ".exr") return encode_exr(image);
                   if (extension == ".png") return encode_png_16(image);
                   fail("linear images are written as .exr, or as .png of 16 bits");
               }));
}

void save_layers(const std::filesystem::path& path, const Image& image, const std::map<std::string, Image>& layers) {
    constexpr size_t kLongestName = 250;
    write_file(path, with_context(path, [&] {
                   if (lowercase_extension(path) != ".exr") fail("layers are written as .exr");
                   check_sample_count(image.width, image.height, image.channels, image.values.size());
                   for (const auto& [name, layer] : layers) {
                       if (name.empty() || name.size() > kLongestName)
                           fail("a layer needs a name of 1 to {} bytes", kLongestName);
                       if (layer.width != image.width || layer.height != image.height) {
                           fail("layer \"{}\" is {}x{}; it must be {}x{} as the image is", name, layer.width,
                                layer.height, image.width, image.height);
                       }
                       check_sample_count(layer.width, layer.height, layer.channels, layer.values.size());
                   }
                   return encode_exr(image, layers);
               }));
}

Image load_layer(const std::filesystem::path& path, const std::string& name) {
    const std::string bytes = read_file(path);
    return with_context(path, [&] {
        if (!bytes.starts_with(kExrMagic)) fail("it is not an EXR, so it has no layers");
        return decode_exr_layer(bytes, name);
    });
}

void save_bitmap(const std::filesystem::path& path, const Bitmap& bitmap) {
    write_file(path, with_context(path, [&] {
                   check_sample_count(bitmap.width, bitmap.height, 4, bitmap.rgba.size());
                   const std::string extension = lowercase_extension(path);
                   if (extension == ".png") return encode_png(bitmap);
                   if (extension == ".jpg" || extension == ".jpeg") return encode_jpeg(bitmap);
                   fail("pictures are written as .png or .jpg");
               }));
}

}  // namespace dewdrop
