#include <dewdrop/renderer.hpp>

#include "render/frames/frame_queue.hpp"

namespace dewdrop {

class Renderer::Implementation {
public:
    explicit Implementation(const RendererOptions& options)
        : device(options.shared_device ? *options.shared_device : Device({options.device, options.validate})),
          frames(gpu_scene::DeviceAccess::scene_of(device), options.on_warning) {}

    Device device;
    render::FrameQueue frames;
};

Renderer::Renderer(const RendererOptions& options) : implementation_(std::make_unique<Implementation>(options)) {}
Renderer::~Renderer() = default;
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;

Frame Renderer::render(const Snapshot& snapshot, const RenderOptions& options) {
    return implementation_->frames.draw(snapshot, options);
}

std::future<Frame> Renderer::render_async(const Snapshot& snapshot, const RenderOptions& options) {
    return implementation_->frames.draw_async(snapshot, options);
}

uint64_t Renderer::memory_in_use() const {
    return implementation_->device.memory_in_use();
}

}  // namespace dewdrop
