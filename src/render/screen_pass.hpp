#pragma once

#include "gpu/device.hpp"
#include "render/frame.h"

namespace dewdrop::render {

inline uint64_t pixel_count(glm::uvec2 size) {
    return uint64_t{size.x} * size.y;
}

/// Makes `buffer` hold a Value for each pixel.
template <typename Value>
gpu::Address reserve_pixels(gpu::Device& device, gpu::Buffer& buffer, glm::uvec2 size) {
    device.reserve(buffer, sizeof(Value) * pixel_count(size));
    return buffer.address();
}

/// Which of each 2x2 pixels a half-size map is at. Samples take turns.
inline glm::uvec2 half_size_corner(uint32_t sample_number) {
    return glm::uvec2(sample_number, sample_number + sample_number / 2) % 2u;
}

inline glm::uvec3 groups_over(glm::uvec2 size) {
    return {gpu::groups_for(size.x, kScreenGroupWidth), gpu::groups_for(size.y, kScreenGroupHeight), 1};
}

/// For a kernel that reads the G-buffer, and no geometry.
inline gpu::Constants gbuffer_features(const FrameData& frame) {
    return {frame.gbuffer.finishes != 0 ? kFeatureFinishes : 0};
}

/// Runs a kernel for each pixel, then a barrier.
inline void for_each_pixel(gpu::Commands& commands, const gpu::Kernel& kernel, gpu::Parameters parameters,
                           glm::uvec2 size) {
    commands.dispatch(kernel, parameters, groups_over(size));
    commands.barrier();
}

}  // namespace dewdrop::render
