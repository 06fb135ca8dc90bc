#include <algorithm>
#include <array>
#include <set>

#include <ImfChannelList.h>
#include <ImfConvert.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include "core/fail.hpp"
#include "io/image/codecs.hpp"
#include "scene/name_list.hpp"

namespace dewdrop {
namespace {

using ChannelNames = std::vector<std::string>;

/// `prefix` is empty, or a layer's name and a dot.
ChannelNames standard_channels(uint32_t count, const std::string& prefix) {
    if (count == 1) return {prefix + "Y"};
    ChannelNames names{prefix + "R", prefix + "G", prefix + "B", prefix + "A"};
    names.resize(count);
    return names;
}

ChannelNames channels_to_read(const Imf::ChannelList& channels, const std::string& prefix) {
    for (uint32_t count = 4; count > 0; --count) {
        ChannelNames names = standard_channels(count, prefix);
        if (std::ranges::all_of(names, [&](const std::string& name) { return channels.findChannel(name); })) {
            return names;
        }
    }
    ChannelNames names;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        if (std::string_view(channel.name()).starts_with(prefix)) names.emplace_back(channel.name());
    }
    if (!prefix.empty() && names.size() <= 4) return names;
    if (names.size() != 1) fail("it has no R, G and B channels; save the layer that you want as a file of its own");
    return names;
}

void add_slices(Imf::FrameBuffer& buffer, const Image& image, const ChannelNames& names, const Imath::Box2i& window) {
    const size_t pixel_bytes = image.channels * sizeof(float);
    for (size_t channel = 0; channel < names.size(); ++channel) {
        buffer.insert(names[channel], Imf::Slice::Make(Imf::FLOAT, &image.values[channel], window, pixel_bytes,
                                                       pixel_bytes * image.width));
    }
}

Image black_image(const Imath::Box2i& window, size_t channels) {
    const int64_t width = int64_t{window.max.x} - window.min.x + 1;
    const int64_t height = int64_t{window.max.y} - window.min.y + 1;
    check_image_size(width, height);
    return {static_cast<uint32_t>(width), static_cast<uint32_t>(height), static_cast<uint32_t>(channels),
            std::vector<float>(width * height * channels)};
}

Image read_plain_channels(Imf::InputFile& file, const std::string& prefix = "") {
    const Imath::Box2i window = file.header().dataWindow();
    const ChannelNames names = channels_to_read(file.header().channels(), prefix);
    Image image = black_image(window, names.size());
    Imf::FrameBuffer buffer;
    add_slices(buffer, image, names, window);
    file.setFrameBuffer(buffer);
    file.readPixels(window.min.y, window.max.y);
    return image;
}

/// Only the library's interface for halves rebuilds colour from its subsampled chroma.
Image read_luminance_and_chroma(Imf::IStream& stream) {
    stream.seekg(0);
    Imf::RgbaInputFile file(stream);
    const Imath::Box2i window = file.dataWindow();
    Image image = black_image(window, (file.channels() & Imf::WRITE_A) != 0 ? 4 : 3);
    std::vector<Imf::Rgba> pixels(size_t{image.width} * image.height);
    file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, image.width);
    file.readPixels(window.min.y, window.max.y);
    for (size_t i = 0; i < pixels.size(); ++i) {
        const std::array<float, 4> rgba{pixels[i].r, pixels[i].g, pixels[i].b, pixels[i].a};
        std::copy_n(rgba.begin(), image.channels, &image.values[i * image.channels]);
    }
    return image;
}

/// The file holds the pixels of its data window, which may be a part of the picture or reach past it.
Image in_display_window(Image data, const Imf::Header& header) {
    const Imath::Box2i &from = header.dataWindow(), &to = header.displayWindow();
    if (from == to) return data;
    Image image = black_image(to, data.channels);
    const int left = std::max(from.min.x, to.min.x), right = std::min(from.max.x, to.max.x);
    for (int y = std::max(from.min.y, to.min.y); left <= right && y <= std::min(from.max.y, to.max.y); ++y) {
        std::copy_n(data.at(left - from.min.x, y - from.min.y), size_t{data.channels} * (right - left + 1),
                    image.at(left - to.min.x, y - to.min.y));
    }
    return image;
}

/// From other primaries, such as those of ACES, to Rec. 709. White stays white, by Bradford's adaptation.
void convert_primaries(Image& image, const Imf::Chromaticities& primaries) {
    const Imath::M44f to_cones(0.8951f, -0.7502f, 0.0389f, 0, 0.2664f, 1.7135f, -0.0685f, 0, -0.1614f, 0.0367f, 1.0296f,
                               0, 0, 0, 0, 1);
    const Imath::M44f theirs = Imf::RGBtoXYZ(primaries, 1) * to_cones, ours = Imf::RGBtoXYZ({}, 1) * to_cones;
    const Imath::V3f white(1);
    const Imath::M44f matrix = theirs * Imath::M44f().setScale((white * ours) / (white * theirs)) * ours.inverse();
    for (size_t first = 0; first < image.values.size(); first += image.channels) {
        float* rgb = &image.values[first];
        const Imath::V3f converted = Imath::V3f(rgb[0], rgb[1], rgb[2]) * matrix;
        std::copy_n(converted.getValue(), 3, rgb);
    }
}

/// `read` is given the file and its stream. What the library throws becomes an Error.
template <typename Read>
Image read_exr(std::string_view bytes, const Read& read) try {
    Imf::StdISStream stream;
    stream.str(std::string(bytes));
    Imf::InputFile file(stream);
    return in_display_window(read(file, stream), file.header());
} catch (const Error&) {
    throw;
} catch (const std::exception& error) {
    fail("damaged EXR: {}", error.what());
}

}  // namespace

Image decode_exr(std::string_view bytes) {
    return read_exr(bytes, [](Imf::InputFile& file, Imf::IStream& stream) {
        const Imf::Header& header = file.header();
        const bool has_chroma = header.channels().findChannel("RY") && !header.channels().findChannel("R");
        Image image = has_chroma ? read_luminance_and_chroma(stream) : read_plain_channels(file);
        if (image.channels >= 3 && Imf::hasChromaticities(header) &&
            Imf::chromaticities(header) != Imf::Chromaticities())
            convert_primaries(image, Imf::chromaticities(header));
        return image;
    });
}

Image decode_exr_layer(std::string_view bytes, const std::string& layer) {
    return read_exr(bytes, [&](Imf::InputFile& file, Imf::IStream& /*stream*/) {
        std::set<std::string> layers;
        file.header().channels().layers(layers);
        if (!layers.contains(layer)) {
            NameList known;
            for (const std::string& name : layers) known.add(name);
            fail("there is no layer \"{}\"; it has {}", layer, known.text());
        }
        return read_plain_channels(file, layer + '.');
    });
}

std::string encode_exr(const Image& image, const std::map<std::string, Image>& layers) {
    Imf::Header header(static_cast<int>(image.width), static_cast<int>(image.height));
    header.zipCompressionLevel() = 1;  // Floats barely shrink further with more effort.
    Imf::FrameBuffer buffer;
    std::vector<std::vector<uint32_t>> integers;
    const auto add = [&](const Image& layer, const std::string& prefix) {
        const ChannelNames names = standard_channels(layer.channels, prefix);
        const Imf::PixelType type = layer.holds_integers ? Imf::UINT : Imf::FLOAT;
        for (const std::string& name : names) header.channels().insert(name, Imf::Channel(type));
        if (!layer.holds_integers) return add_slices(buffer, layer, names, header.dataWindow());
        std::vector<uint32_t>& whole = integers.emplace_back();
        for (const float value : layer.values) whole.push_back(Imf::floatToUint(value));
        const size_t pixel_bytes = layer.channels * sizeof(uint32_t);
        for (size_t channel = 0; channel < names.size(); ++channel) {
            buffer.insert(names[channel], Imf::Slice::Make(type, &whole[channel], header.dataWindow(), pixel_bytes,
                                                           pixel_bytes * layer.width));
        }
    };
    add(image, "");
    for (const auto& [name, layer] : layers) add(layer, name + '.');

    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);  // Its destructor finishes the stream.
        file.setFrameBuffer(buffer);
        file.writePixels(static_cast<int>(image.height));
    }
    return stream.str();
}

}  // namespace dewdrop
