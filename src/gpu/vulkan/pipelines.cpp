#include "gpu/vulkan/pipelines.hpp"

#include <algorithm>

namespace dewdrop::gpu {
namespace {

/// The subgroup size as constant 0, then the shader's own.
class Specialization {
public:
    Specialization(uint32_t subgroup_size, const Constants& constants) : values_{subgroup_size} {
        std::ranges::copy(constants, values_.begin() + 1);
        for (uint32_t id = 0; id < kCount; ++id)
            entries_[id] = vk::SpecializationMapEntry{id, uint32_t(id * sizeof(uint32_t)), sizeof(uint32_t)};
    }
    vk::SpecializationInfo info() const { return {kCount, entries_.data(), sizeof(values_), values_.data()}; }

private:
    static constexpr uint32_t kCount = std::tuple_size_v<Constants> + 1;
    std::array<uint32_t, kCount> values_;
    std::array<vk::SpecializationMapEntry, kCount> entries_;
};

}  // namespace

Pipelines::Pipelines(const Context& context, const std::array<vk::DescriptorSetLayout, 2>& sets)
    : context_(context),
      layout_(
          context.device.createPipelineLayout({.setLayoutCount = uint32_t(sets.size()), .pSetLayouts = sets.data()})) {}

vk::Pipeline Pipelines::get(const Kernel& kernel) {
    const std::tuple key(kernel.code.data(), kernel.constants);
    auto found = kernels_.find(key);
    if (found == kernels_.end()) found = kernels_.emplace(key, create(kernel)).first;
    return *found->second;
}

vk::Pipeline Pipelines::get(const TriangleDraw& draw) {
    const std::tuple key(draw.vertex_code.data(), draw.fragment_code.data(), draw.constants, draw.cull_back_faces);
    auto found = draws_.find(key);
    if (found == draws_.end()) found = draws_.emplace(key, create(draw)).first;
    return *found->second;
}

void Pipelines::forget(Spirv code) {
    std::erase_if(kernels_, [&](const auto& entry) { return std::get<0>(entry.first) == code.data(); });
    std::erase_if(draws_, [&](const auto& entry) {
        return std::get<0>(entry.first) == code.data() || std::get<1>(entry.first) == code.data();
    });
}

vk::raii::Pipeline Pipelines::create(const Kernel& kernel) const {
    const vk::raii::ShaderModule shader = load(kernel.code);
    const Specialization values(context_.subgroup_size, kernel.constants);
    const vk::SpecializationInfo specialization = values.info();
    const vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo size{.requiredSubgroupSize = context_.subgroup_size};
    return context_.device.createComputePipeline(
        nullptr, {.stage = {.pNext = context_.can_require_subgroup_size ? &size : nullptr,
                            .stage = vk::ShaderStageFlagBits::eCompute,
                            .module = *shader,
                            .pName = "main",
                            .pSpecializationInfo = &specialization},
                  .layout = *layout_});
}

vk::raii::Pipeline Pipelines::create(const TriangleDraw& draw) const {
    const vk::raii::ShaderModule vertex = load(draw.vertex_code);
    const vk::raii::ShaderModule fragment = load(draw.fragment_code);
    const Specialization values(context_.subgroup_size, draw.constants);
    const vk::SpecializationInfo specialization = values.info();
    const auto stage = [&](vk::ShaderStageFlagBits kind, const vk::raii::ShaderModule& shader) {
        return vk::PipelineShaderStageCreateInfo{
            .stage = kind, .module = *shader, .pName = "main", .pSpecializationInfo = &specialization};
    };
    const std::array stages{stage(vk::ShaderStageFlagBits::eVertex, vertex),
                            stage(vk::ShaderStageFlagBits::eFragment, fragment)};

    const vk::PipelineRenderingCreateInfo no_attachments;
    const vk::PipelineVertexInputStateCreateInfo no_vertex_input;
    const vk::PipelineInputAssemblyStateCreateInfo assembly{.topology = vk::PrimitiveTopology::eTriangleList};
    const vk::PipelineViewportStateCreateInfo viewport{.viewportCount = 1, .scissorCount = 1};
    const vk::PipelineRasterizationStateCreateInfo raster{
        .cullMode = draw.cull_back_faces ? vk::CullModeFlagBits::eBack : vk::CullModeFlagBits::eNone,
        .frontFace = vk::FrontFace::eCounterClockwise,
        .lineWidth = 1};
    const vk::PipelineMultisampleStateCreateInfo one_sample;
    const vk::PipelineDepthStencilStateCreateInfo no_depth;
    const vk::PipelineColorBlendStateCreateInfo no_blending;
    const std::array states{vk::DynamicState::eViewport, vk::DynamicState::eScissor};
    const vk::PipelineDynamicStateCreateInfo dynamic{.dynamicStateCount = states.size(),
                                                     .pDynamicStates = states.data()};
    return context_.device.createGraphicsPipeline(nullptr, {.pNext = &no_attachments,
                                                            .stageCount = stages.size(),
                                                            .pStages = stages.data(),
                                                            .pVertexInputState = &no_vertex_input,
                                                            .pInputAssemblyState = &assembly,
                                                            .pViewportState = &viewport,
                                                            .pRasterizationState = &raster,
                                                            .pMultisampleState = &one_sample,
                                                            .pDepthStencilState = &no_depth,
                                                            .pColorBlendState = &no_blending,
                                                            .pDynamicState = &dynamic,
                                                            .layout = *layout_});
}

vk::raii::ShaderModule Pipelines::load(Spirv code) const {
    return context_.device.createShaderModule({.codeSize = code.size_bytes(), .pCode = code.data()});
}

}  // namespace dewdrop::gpu
