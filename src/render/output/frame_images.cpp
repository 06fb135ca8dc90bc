#include "render/output/frame_images.hpp"

#include "render/surfaces/passes.hpp"

namespace dewdrop::render {

FrameImages::FrameImages(gpu::Device& device)
    : device_(device),
      picture_(device, Contents::bytes, 1),
      radiance_(device, Contents::radiance, 4),
      precise_picture_(device, Contents::radiance, 4) {}

Canvas& FrameImages::pass(Pass pass) {
    return passes_.try_emplace(pass, device_, Contents::data, channel_count(pass)).first->second;
}

std::vector<gpu::Extent> FrameImages::wanted_by(const RenderOptions& options) {
    std::vector<gpu::Extent> images;
    if (options.read_picture) images.push_back(picture_.shown());
    if (options.read_radiance) images.push_back(radiance_.shown());
    if (options.display.precise) images.push_back(precise_picture_.shown());
    for (const Pass wanted : options.passes) images.push_back(pass(wanted).shown());
    return images;
}

}  // namespace dewdrop::render
