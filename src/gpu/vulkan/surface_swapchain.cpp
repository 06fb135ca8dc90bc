#include "gpu/vulkan/surface_swapchain.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "gpu/vulkan/allocator.hpp"
#include "gpu/vulkan/errors.hpp"
#include "gpu/vulkan/textures.hpp"

namespace dewdrop::gpu {
namespace {

/// A window that is hidden may never give an image back.
constexpr uint64_t kAcquireNanoseconds = 1'000'000'000;

/// Pixels are copied, so it does not matter whether the format says that they are sRGB.
constexpr std::array kBgraFormats{vk::Format::eB8G8R8A8Unorm, vk::Format::eB8G8R8A8Srgb};
constexpr std::array kRgbaFormats{vk::Format::eR8G8B8A8Unorm, vk::Format::eR8G8B8A8Srgb};

bool takes_bytes(const vk::SurfaceFormatKHR& surface) {
    return surface.colorSpace == vk::ColorSpaceKHR::eSrgbNonlinear &&
           std::ranges::count(kBgraFormats, surface.format) + std::ranges::count(kRgbaFormats, surface.format) > 0;
}

}  // namespace

SurfaceSwapchain::SurfaceSwapchain(const Context& context, Timeline& timeline, SwapchainOptions options)
    : context_(context),
      timeline_(timeline),
      options_(std::move(options)),
      pool_(context.device.createCommandPool({.flags = vk::CommandPoolCreateFlagBits::eResetCommandBuffer,
                                              .queueFamilyIndex = context.queue_families.front()})),
      acquired_(context.device.createFence({})) {
    if (!context.can_present)
        fail("{} cannot present: either it was opened without DeviceOptions::presents, or its driver has no swapchains",
             context.info.name);
    if (!options_.make_surface || !open_surface()) fail("the window gave no Vulkan surface");
}

SurfaceSwapchain::~SurfaceSwapchain() {
    std::ignore = context_.device.getDispatcher()->vkQueueWaitIdle(*context_.queue);
}

bool SurfaceSwapchain::open_surface() {
    drop_images();
    surface_ = nullptr;
    const vk::raii::Instance& instance = context_.instance.handle();
    void* made = options_.make_surface(VkInstance(*instance));
    if (!made) return false;
    surface_ = vk::raii::SurfaceKHR(instance, static_cast<VkSurfaceKHR>(made));
    if (!context_.physical->getSurfaceSupportKHR(context_.queue_families.front(), *surface_) ||
        !(context_.physical->getSurfaceCapabilitiesKHR(*surface_).supportedUsageFlags &
          vk::ImageUsageFlagBits::eTransferDst))
        fail("{} cannot present to this window; choose the device that drives its display", context_.info.name);
    const std::vector<vk::SurfaceFormatKHR> formats = context_.physical->getSurfaceFormatsKHR(*surface_);
    const auto found = std::ranges::find_if(formats, takes_bytes);
    if (found == formats.end()) fail("this window takes no sRGB pictures of 8 bits a channel");
    format_ = *found;
    health_ = Health::out_of_date;
    return true;
}

void SurfaceSwapchain::drop_images() {
    if (!slots_.empty()) context_.queue.waitIdle();
    slots_.clear();
    swapchain_ = nullptr;
}

void SurfaceSwapchain::build(const vk::SurfaceCapabilitiesKHR& limits) {
    drop_images();
    using enum vk::PresentModeKHR;
    const std::vector<vk::PresentModeKHR> modes = context_.physical->getSurfacePresentModesKHR(*surface_);
    vk::PresentModeKHR mode = eFifo;
    for (const vk::PresentModeKHR quicker : {eImmediate, eMailbox}) {
        if (!options_.vsync && std::ranges::count(modes, quicker) > 0) mode = quicker;
    }
    // The lowest bit is the opaque one, where there is that.
    const auto alphas = uint32_t(limits.supportedCompositeAlpha);
    swapchain_ = context_.device.createSwapchainKHR(
        {.surface = *surface_,
         .minImageCount =
             std::clamp(3u, limits.minImageCount, limits.maxImageCount > 0 ? limits.maxImageCount : UINT32_MAX),
         .imageFormat = format_.format,
         .imageColorSpace = format_.colorSpace,
         .imageExtent = {size_.x, size_.y},
         .imageArrayLayers = 1,
         .imageUsage = vk::ImageUsageFlagBits::eTransferDst,
         .preTransform = limits.currentTransform,
         .compositeAlpha = vk::CompositeAlphaFlagBitsKHR(alphas & -alphas),
         .presentMode = mode,
         .clipped = true});
    for (const vk::Image image : swapchain_.getImages()) {
        auto commands = context_.device.allocateCommandBuffers({.commandPool = *pool_, .commandBufferCount = 1});
        slots_.push_back({image, std::move(commands[0]), context_.device.createSemaphore({})});
    }
    health_ = Health::good;
}

template <typename Action>
bool SurfaceSwapchain::attempt(const Action& action) {
    return with_clear_errors([&] {
        try {
            return action();
        } catch (const vk::OutOfDateKHRError&) {
            health_ = Health::out_of_date;
        } catch (const vk::SurfaceLostKHRError&) {
            health_ = Health::lost;
        }
        return false;
    });
}

glm::uvec2 SurfaceSwapchain::fit(const glm::uvec2& window_size) {
    const bool has_images =
        window_size.x > 0 && window_size.y > 0 && attempt([&] {
            if (health_ == Health::lost && !open_surface()) return false;
            const vk::SurfaceCapabilitiesKHR limits = context_.physical->getSurfaceCapabilitiesKHR(*surface_);
            const auto size_of = [](const vk::Extent2D& extent) { return glm::uvec2(extent.width, extent.height); };
            // Under Wayland the images decide the window's size, and elsewhere it decides theirs.
            const glm::uvec2 size =
                limits.currentExtent.width != UINT32_MAX
                    ? size_of(limits.currentExtent)
                    : clamp(window_size, size_of(limits.minImageExtent), size_of(limits.maxImageExtent));
            if (size.x == 0 || size.y == 0) return false;
            if (std::exchange(size_, size) != size) health_ = Health::out_of_date;
            if (health_ != Health::good) build(limits);
            return true;
        });
    return has_images ? size_ : glm::uvec2(0);
}

bool SurfaceSwapchain::acquire() {
    return attempt([&] {
        const auto [result, index] = swapchain_.acquireNextImage(kAcquireNanoseconds, nullptr, *acquired_);
        if (result == vk::Result::eTimeout || result == vk::Result::eNotReady) return false;
        std::ignore = context_.device.waitForFences(*acquired_, true, UINT64_MAX);
        context_.device.resetFences(*acquired_);
        turn_ = index;
        timeline_.wait(slots_[turn_].number);
        // Until it is presented: an image that never was could not be had again.
        health_ = Health::out_of_date;
        return true;
    });
}

bool SurfaceSwapchain::is_bgra() const {
    return std::ranges::count(kBgraFormats, format_.format) > 0;
}

bool SurfaceSwapchain::present(const Buffer& pixels) {
    return attempt([&] {
        using enum vk::ImageLayout;
        Slot& slot = slots_[turn_];
        slot.commands.reset();
        slot.commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
        change_layout(slot.commands, slot.image, eUndefined, eTransferDstOptimal);
        slot.commands.copyBufferToImage(
            pixels.allocation().buffer, slot.image, eTransferDstOptimal,
            vk::BufferImageCopy{.bufferOffset = pixels.allocation().offset,
                                .imageSubresource = {vk::ImageAspectFlagBits::eColor, 0, 0, 1},
                                .imageExtent = {size_.x, size_.y, 1}});
        change_layout(slot.commands, slot.image, eTransferDstOptimal, ePresentSrcKHR);
        // The next picture is written to the same buffer.
        const vk::MemoryBarrier2 was_read{.srcStageMask = vk::PipelineStageFlagBits2::eCopy,
                                          .dstStageMask = vk::PipelineStageFlagBits2::eAllCommands};
        slot.commands.pipelineBarrier2({.memoryBarrierCount = 1, .pMemoryBarriers = &was_read});
        slot.commands.end();
        slot.number = timeline_.submit({&*slot.commands, 1}, nullptr, *slot.copied);
        std::ignore = context_.queue.presentKHR({.waitSemaphoreCount = 1,
                                                 .pWaitSemaphores = &*slot.copied,
                                                 .swapchainCount = 1,
                                                 .pSwapchains = &*swapchain_,
                                                 .pImageIndices = &turn_});
        health_ = Health::good;
        return true;
    });
}

}  // namespace dewdrop::gpu
