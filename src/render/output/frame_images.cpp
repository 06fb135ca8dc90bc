#include "render/output/frame_images.hpp"

#include "render/surfaces/passes.hpp"

namespace dewdrop::render {

FrameImages::FrameImages(gpu::Device& device)
    : device_(device), picture_(device, Contents::bytes, 1), radiance_(device, Contents::radiance, 4) {}

Canvas& FrameImages::pass(Pass pass) {
    return passes_.try_emplace(pass, device_, Contents::data, channel_count(pass)).first->second;
}

void FrameImages::read(const RenderOptions& options, Frame& frame) {
    if (!options.read_picture && !options.read_radiance && options.passes.empty()) return;
    device_.run([&](gpu::Commands& commands) {
        if (options.read_picture) picture_.start_reading(commands);
        if (options.read_radiance) radiance_.start_reading(commands);
        for (const Pass wanted : options.passes) pass(wanted).start_reading(commands);
    });
    if (options.read_picture) frame.picture = {options.width, options.height, picture_.read<uint8_t>()};
    if (options.read_radiance) frame.radiance = {options.width, options.height, 4, radiance_.read<float>()};
    for (const Pass wanted : options.passes) {
        frame.passes[wanted] = {options.width, options.height, channel_count(wanted), pass(wanted).read<float>()};
    }
}

}  // namespace dewdrop::render
