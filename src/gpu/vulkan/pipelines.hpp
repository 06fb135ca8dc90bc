#pragma once

#include <map>

#include "gpu/vulkan/context.hpp"

namespace dewdrop::gpu {

/// Makes each pipeline when it is first asked for, and keeps it until told to forget its code. All have one layout.
class Pipelines {
public:
    Pipelines(const Context& context, const std::array<vk::DescriptorSetLayout, 2>& sets);

    vk::PipelineLayout layout() const { return *layout_; }
    vk::Pipeline get(const Kernel& kernel);
    vk::Pipeline get(const TriangleDraw& draw);
    void forget(Spirv code);

private:
    vk::raii::Pipeline create(const Kernel& kernel) const;
    vk::raii::Pipeline create(const TriangleDraw& draw) const;
    vk::raii::ShaderModule load(Spirv code) const;

    const Context& context_;
    vk::raii::PipelineLayout layout_;
    std::map<std::tuple<const uint32_t*, Constants>, vk::raii::Pipeline> kernels_;
    std::map<std::tuple<const uint32_t*, const uint32_t*, Constants, bool>, vk::raii::Pipeline> draws_;
};

}  // namespace dewdrop::gpu
