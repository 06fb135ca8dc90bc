#include <algorithm>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include "core/fail.hpp"
#include "io/image/codecs.hpp"

namespace dewdrop {
namespace {

using ChannelNames = std::vector<std::string>;

ChannelNames standard_channels(uint32_t count) {
    if (count == 1) return {"Y"};
    ChannelNames names{"R", "G", "B", "A"};
    names.resize(count);
    return names;
}

ChannelNames channels_to_read(const Imf::ChannelList& channels) {
    for (uint32_t count = 4; count > 0; --count) {
        ChannelNames names = standard_channels(count);
        if (std::ranges::all_of(names, [&](const std::string& name) { return channels.findChannel(name); })) {
            return names;
        }
    }
    ChannelNames names;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) names.emplace_back(channel.name());
    if (names.size() != 1) fail("it has no R, G and B channels; save the layer that you want as a file of its own");
    return names;
}

Imf::FrameBuffer frame_buffer_for(const Image& image, const ChannelNames& names, const Imath::Box2i& window) {
    Imf::FrameBuffer buffer;
    const size_t pixel_bytes = image.channels * sizeof(float);
    for (size_t channel = 0; channel < names.size(); ++channel) {
        buffer.insert(names[channel], Imf::Slice::Make(Imf::FLOAT, &image.values[channel], window, pixel_bytes,
                                                       pixel_bytes * image.width));
    }
    return buffer;
}

}  // namespace

Image decode_exr(std::string_view bytes) try {
    Imf::StdISStream stream;
    stream.str(std::string(bytes));
    Imf::InputFile file(stream);
    const Imath::Box2i window = file.header().dataWindow();
    const int64_t width = int64_t{window.max.x} - window.min.x + 1;
    const int64_t height = int64_t{window.max.y} - window.min.y + 1;
    check_image_size(width, height);

    const ChannelNames names = channels_to_read(file.header().channels());
    Image image{static_cast<uint32_t>(width), static_cast<uint32_t>(height), static_cast<uint32_t>(names.size())};
    image.values.resize(width * height * names.size());
    file.setFrameBuffer(frame_buffer_for(image, names, window));
    file.readPixels(window.min.y, window.max.y);
    return image;
} catch (const Error&) {
    throw;
} catch (const std::exception& error) {
    fail("damaged EXR: {}", error.what());
}

std::string encode_exr(const Image& image) {
    Imf::Header header(static_cast<int>(image.width), static_cast<int>(image.height));
    header.zipCompressionLevel() = 1;  // Floats barely shrink further with more effort.
    const ChannelNames names = standard_channels(image.channels);
    for (const std::string& name : names) header.channels().insert(name, Imf::Channel(Imf::FLOAT));

    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);  // Its destructor finishes the stream.
        file.setFrameBuffer(frame_buffer_for(image, names, header.dataWindow()));
        file.writePixels(static_cast<int>(image.height));
    }
    return stream.str();
}

}  // namespace dewdrop
