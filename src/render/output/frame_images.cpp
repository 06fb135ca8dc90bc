#include "render/output/frame_images.hpp"

#include "render/surfaces/passes.hpp"

namespace dewdrop::render {
namespace {

template <typename Value>
std::vector<Value> values_in(std::span<const std::byte> bytes) {
    const std::span values(reinterpret_cast<const Value*>(bytes.data()), bytes.size() / sizeof(Value));
    return {values.begin(), values.end()};
}

Frame with_images(Frame frame, const RenderOptions& options, const gpu::Pieces& pieces) {
    auto piece = pieces.begin();
    if (options.read_picture) frame.picture = {options.width, options.height, values_in<uint8_t>(*piece++)};
    if (options.read_radiance) frame.radiance = {options.width, options.height, 4, values_in<float>(*piece++)};
    for (const Pass pass : options.passes)
        frame.passes[pass] = {options.width, options.height, channel_count(pass), values_in<float>(*piece++)};
    return frame;
}

}  // namespace

FrameImages::FrameImages(gpu::Device& device)
    : device_(device), picture_(device, Contents::bytes, 1), radiance_(device, Contents::radiance, 4) {}

Canvas& FrameImages::pass(Pass pass) {
    return passes_.try_emplace(pass, device_, Contents::data, channel_count(pass)).first->second;
}

std::future<Frame> FrameImages::read(const RenderOptions& options, FrameStats stats) {
    std::vector<gpu::Extent> images;
    if (options.read_picture) images.push_back(picture_.shown());
    if (options.read_radiance) images.push_back(radiance_.shown());
    for (const Pass wanted : options.passes) images.push_back(pass(wanted).shown());
    return device_.download_later<Frame>(
        images, [options, frame = Frame{.stats = std::move(stats)}](const gpu::Pieces& pieces) {
            return with_images(frame, options, pieces);
        });
}

}  // namespace dewdrop::render
