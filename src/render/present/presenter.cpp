#include <dewdrop/presenter.hpp>

#include "compose.comp.hpp"
#include "core/fail.hpp"
#include "image/overlay/overlay_access.hpp"
#include "render/output/read_back.hpp"
#include "render/present/compose.h"
#include "render/screen_pass.hpp"

namespace dewdrop {

class Presenter::Implementation {
public:
    Implementation(const Device& device, const PresenterOptions& options)
        : scene_(gpu_scene::DeviceAccess::scene_of(device)), background_(options.background) {
        const auto lock = scene_->lock();
        swapchain_ = scene_->device().make_swapchain({options.make_surface, options.vsync});
    }
    ~Implementation() {
        const auto lock = scene_->lock();
        swapchain_.reset();
    }
    Implementation(const Implementation&) = delete;
    Implementation& operator=(const Implementation&) = delete;

    /// `fills_window` is for the first pane, since the window may have been resized since the program asked.
    bool present(std::span<const Pane> panes, const glm::uvec2& window_size, const Overlay* overlay,
                 bool fills_window) {
        if (panes.size() > render::kMostPanes)
            fail("a window shows at most {} panes, not {}", render::kMostPanes, panes.size());
        std::vector<render::KeptPicture> pictures;
        for (const Pane& pane : panes) pictures.push_back(picture_of(pane.frame));
        const glm::uvec2 size = acquire(window_size);
        if (size.x == 0) return false;

        const auto lock = scene_->lock();
        scene_->device().reserve(window_, sizeof(uint32_t) * size.x * size.y);
        render::ComposeParameters parameters{.window = window_.address(),
                                             .size = size_ = size,
                                             .background = background_,
                                             .is_bgra = swapchain_->is_bgra()};
        for (const Pane& pane : panes) {
            const auto& [pixels, own_size] = pictures[parameters.pane_count];
            const Rectangle area = fills_window ? Rectangle{.size = size} : pane.area, clip = pane.clip.value_or(area);
            const glm::vec4 shown(max(area.corner, clip.corner), min(area.corner + area.size, clip.corner + clip.size));
            parameters.panes[parameters.pane_count++] = {pixels.address(), own_size, area.corner,
                                                         glm::vec2(own_size) / area.size,
                                                         any(isnan(shown)) ? glm::vec4(0) : shown};
        }
        gpu::Buffer tiles, texels;
        if (overlay) {
            parameters.overlay_size = overlay->size();
            parameters.overlay_tiles = (tiles = upload(image::OverlayAccess::tiles_of(*overlay))).address();
            parameters.overlay_texels = (texels = upload(image::OverlayAccess::texels_of(*overlay))).address();
        }
        const gpu::Submission composed = scene_->device().submit([&](gpu::Commands& commands) {
            render::for_each_pixel(commands, {spirv::compose_comp}, parameters, size);
        });
        // The one before has long run, and this brings up what the validation layers said of it.
        if (const auto earlier = std::exchange(composed_, composed)) earlier->wait();
        return swapchain_->present(window_);
    }

    Bitmap read() const {
        if (!composed_) return {};
        const auto lock = scene_->lock();
        Bitmap picture{size_.x, size_.y, scene_->device().download<uint8_t>(window_)};
        picture.rgba.resize(size_t{4} * size_.x * size_.y);
        for (size_t red = 0; swapchain_->is_bgra() && red < picture.rgba.size(); red += 4)
            std::swap(picture.rgba[red], picture.rgba[red + 2]);
        return picture;
    }

private:
    template <typename Value>
    gpu::Buffer upload(const std::vector<Value>& values) {
        gpu::Buffer buffer = scene_->device().allocate(sizeof(Value) * values.size(), gpu::Memory::transient);
        scene_->device().write(buffer, std::as_bytes(std::span(values)));
        return buffer;
    }

    render::KeptPicture picture_of(const Frame* frame) {
        if (!frame) fail("a pane has no frame");
        if (auto kept = render::picture_on(*scene_, frame->on_device.get())) return *kept;
        const Frame read_back = frame->on_device && frame->picture.rgba.empty() ? frame->on_device->read() : Frame();
        const Bitmap& picture = frame->picture.rgba.empty() ? read_back.picture : frame->picture;
        if (picture.rgba.empty() || picture.rgba.size() != size_t{4} * picture.width * picture.height)
            fail("a frame has no picture to present; draw it with read_picture");
        const auto lock = scene_->lock();
        return {upload(picture.rgba), {picture.width, picture.height}};
    }

    /// Returns the image's size, or 0.
    glm::uvec2 acquire(const glm::uvec2& window_size) {
        // A swapchain that no longer fits, or a lost surface, shows only when it is used.
        for (int attempt = 0; attempt < 2; ++attempt) {
            auto lock = scene_->lock();
            const glm::uvec2 size = swapchain_->fit(window_size);
            lock.unlock();
            if (size.x > 0 && swapchain_->acquire()) return size;
        }
        return {0, 0};
    }

    std::shared_ptr<gpu_scene::GpuScene> scene_;
    glm::vec3 background_;
    std::unique_ptr<gpu::Swapchain> swapchain_;
    gpu::Buffer window_;
    glm::uvec2 size_{0};
    std::optional<gpu::Submission> composed_;
};

Presenter::Presenter(const Device& device, const PresenterOptions& options)
    : implementation_(std::make_unique<Implementation>(device, options)) {}
Presenter::~Presenter() = default;
Presenter::Presenter(Presenter&&) noexcept = default;
Presenter& Presenter::operator=(Presenter&&) noexcept = default;

bool Presenter::present(const Frame& frame, const glm::uvec2& window_size, const Overlay* overlay) {
    return implementation_->present(std::array{Pane{&frame}}, window_size, overlay, true);
}

bool Presenter::present(std::span<const Pane> panes, const glm::uvec2& window_size, const Overlay* overlay) {
    return implementation_->present(panes, window_size, overlay, false);
}

bool Presenter::present_stereo(const Frame& left, const Frame& right, const glm::uvec2& window_size,
                               const Overlay* overlay) {
    return present(left, window_size, overlay) && present(right, window_size, overlay);
}

Bitmap Presenter::read() const {
    return implementation_->read();
}

}  // namespace dewdrop
