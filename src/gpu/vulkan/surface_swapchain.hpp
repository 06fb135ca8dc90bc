#pragma once

#include "gpu/swapchain.hpp"
#include "gpu/vulkan/timeline.hpp"

namespace dewdrop::gpu {

class SurfaceSwapchain : public Swapchain {
public:
    /// Throws if the device cannot present to the surface.
    SurfaceSwapchain(const Context& context, Timeline& timeline, SwapchainOptions options);
    ~SurfaceSwapchain() override;
    SurfaceSwapchain(const SurfaceSwapchain&) = delete;
    SurfaceSwapchain& operator=(const SurfaceSwapchain&) = delete;

    glm::uvec2 fit(const glm::uvec2& window_size) override;
    bool acquire() override;
    bool is_bgra() const override;
    bool present(const Buffer& pixels) override;

private:
    struct Slot {
        vk::Image image;
        vk::raii::CommandBuffer commands;
        vk::raii::Semaphore copied;
        uint64_t number = 0;  ///< Of the last submission that used it.
    };
    enum class Health : uint8_t { good, out_of_date, lost };

    /// Returns false if the program gave none.
    bool open_surface();
    void build(const vk::SurfaceCapabilitiesKHR& limits);
    void drop_images();
    /// Notes a swapchain or a surface that no longer fits its window, and then returns false.
    template <typename Action>
    bool attempt(const Action& action);

    const Context& context_;
    Timeline& timeline_;
    SwapchainOptions options_;
    vk::raii::CommandPool pool_;
    vk::raii::Fence acquired_;
    vk::raii::SurfaceKHR surface_{nullptr};
    vk::raii::SwapchainKHR swapchain_{nullptr};
    std::vector<Slot> slots_;
    vk::SurfaceFormatKHR format_;
    glm::uvec2 size_{0};
    uint32_t turn_ = 0;
    Health health_ = Health::good;
};

}  // namespace dewdrop::gpu
