#include "gpu/vulkan/recorder.hpp"

#include <chrono>
#include <utility>

#include "core/fail.hpp"

namespace dewdrop::gpu {
namespace {

constexpr uint32_t kMaxSections = 255;
constexpr double kNanosecondsPerMillisecond = 1e6;

vk::raii::CommandBuffer allocate_commands(const Context& context, const vk::raii::CommandPool& pool) {
    return std::move(context.device.allocateCommandBuffers({.commandPool = *pool, .commandBufferCount = 1})[0]);
}

void begin_recording(const vk::raii::CommandBuffer& commands) {
    commands.reset();
    commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
}

void memory_barrier(const vk::raii::CommandBuffer& commands, vk::PipelineStageFlags2 also_before = {}) {
    const vk::MemoryBarrier2 barrier{
        .srcStageMask = vk::PipelineStageFlagBits2::eAllCommands,
        .srcAccessMask = vk::AccessFlagBits2::eMemoryWrite,
        .dstStageMask = vk::PipelineStageFlagBits2::eAllCommands | also_before,
        .dstAccessMask = vk::AccessFlagBits2::eMemoryRead | vk::AccessFlagBits2::eMemoryWrite};
    commands.pipelineBarrier2({.memoryBarrierCount = 1, .pMemoryBarriers = &barrier});
}

}  // namespace

Recorder::Recorder(const Context& context, Allocator& allocator, const TextureArray& textures, Uploads& uploads)
    : context_(context),
      textures_(textures),
      uploads_(uploads),
      parameters_(context, allocator),
      pipelines_(context, {textures.layout(), parameters_.layout()}),
      pool_(context.device.createCommandPool({.flags = vk::CommandPoolCreateFlagBits::eResetCommandBuffer,
                                              .queueFamilyIndex = context.queue_families.front()})),
      upload_commands_(allocate_commands(context, pool_)),
      work_(allocate_commands(context, pool_)),
      finished_(context.device.createFence({})),
      timestamps_(
          context.device.createQueryPool({.queryType = vk::QueryType::eTimestamp, .queryCount = kMaxSections + 1})) {}

RunTimes Recorder::run(const std::function<void(Commands&)>& record) {
    sections_.clear();
    parameters_.clear();
    only_kernels_ = true;
    other_stages_lag_ = false;
    begin_recording(work_);
    work_.resetQueryPool(*timestamps_, 0, kMaxSections + 1);
    write_timestamp();
    Commands commands(*this);
    record(commands);
    memory_barrier(work_, vk::PipelineStageFlagBits2::eHost);
    work_.end();

    parameters_.send(uploads_);
    const double waiting_ms = submit(true);
    return {read_sections(), waiting_ms};
}

double Recorder::submit(bool with_work) {
    begin_recording(upload_commands_);
    uploads_.record(upload_commands_);
    memory_barrier(upload_commands_);
    upload_commands_.end();

    const std::array buffers{*upload_commands_, *work_};
    context_.device.resetFences(*finished_);
    context_.queue.submit(vk::SubmitInfo{.commandBufferCount = with_work ? 2u : 1u, .pCommandBuffers = buffers.data()},
                          *finished_);
    const auto start = std::chrono::steady_clock::now();
    std::ignore = context_.device.waitForFences(*finished_, VK_TRUE, UINT64_MAX);
    const std::chrono::duration<double, std::milli> waited = std::chrono::steady_clock::now() - start;
    uploads_.clear();
    return waited.count();
}

void Recorder::bind(vk::PipelineBindPoint point, vk::Pipeline pipeline, Parameters parameters) {
    work_.bindPipeline(point, pipeline);
    // In two calls, since lavapipe copies every set of a call that has an offset, and that of the textures is
    // megabytes.
    work_.bindDescriptorSets(point, pipelines_.layout(), 0, textures_.set(), {});
    work_.bindDescriptorSets(point, pipelines_.layout(), 1, parameters_.set(), parameters_.add(parameters));
}

void Recorder::barrier() {
    other_stages_lag_ = std::exchange(only_kernels_, true);
    if (!other_stages_lag_) return memory_barrier(work_);
    using Access = vk::AccessFlagBits2;
    const vk::MemoryBarrier2 between_kernels{.srcStageMask = vk::PipelineStageFlagBits2::eComputeShader,
                                             .srcAccessMask = Access::eShaderStorageWrite,
                                             .dstStageMask = vk::PipelineStageFlagBits2::eComputeShader,
                                             .dstAccessMask = Access::eShaderStorageRead | Access::eShaderStorageWrite};
    work_.pipelineBarrier2({.memoryBarrierCount = 1, .pMemoryBarriers = &between_kernels});
}

void Recorder::catch_up() {
    if (std::exchange(other_stages_lag_, false)) memory_barrier(work_);
    only_kernels_ = false;
}

void Recorder::write_timestamp() {
    if (context_.timestamp_bits == 0) return;
    work_.writeTimestamp2(vk::PipelineStageFlagBits2::eAllCommands, *timestamps_, sections_.size());
}

std::vector<PassTime> Recorder::read_sections() const {
    if (sections_.empty() || context_.timestamp_bits == 0) return {};
    const uint32_t count = sections_.size() + 1;
    const std::vector<uint64_t> ticks =
        timestamps_
            .getResults<uint64_t>(0, count, count * sizeof(uint64_t), sizeof(uint64_t),
                                  vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait)
            .second;
    const uint64_t valid_bits = UINT64_MAX >> (64 - context_.timestamp_bits);
    std::vector<PassTime> times;
    for (size_t index = 0; index < sections_.size(); ++index) {
        const double nanoseconds =
            double((ticks[index + 1] - ticks[index]) & valid_bits) * context_.limits.timestampPeriod;
        times.push_back({sections_[index], nanoseconds / kNanosecondsPerMillisecond});
    }
    return times;
}

void Commands::dispatch(const Kernel& kernel, Parameters parameters, glm::uvec3 groups) {
    recorder_.bind(vk::PipelineBindPoint::eCompute, recorder_.pipelines_.get(kernel), parameters);
    recorder_.work_.dispatch(groups.x, groups.y, groups.z);
}

void Commands::dispatch_indirect(const Kernel& kernel, Parameters parameters, const Buffer& groups, uint64_t offset) {
    recorder_.catch_up();
    recorder_.bind(vk::PipelineBindPoint::eCompute, recorder_.pipelines_.get(kernel), parameters);
    recorder_.work_.dispatchIndirect(groups.allocation().buffer, groups.allocation().offset + offset);
}

void Commands::draw(const TriangleDraw& draw, Parameters parameters) {
    recorder_.catch_up();
    const vk::raii::CommandBuffer& work = recorder_.work_;
    const vk::Rect2D area{.extent = {draw.viewport.x, draw.viewport.y}};
    const Allocation& arguments = draw.arguments.allocation();
    work.beginRendering({.renderArea = area, .layerCount = 1});
    recorder_.bind(vk::PipelineBindPoint::eGraphics, recorder_.pipelines_.get(draw), parameters);
    work.setViewport(0, vk::Viewport{.width = float(draw.viewport.x), .height = float(draw.viewport.y), .maxDepth = 1});
    work.setScissor(0, area);
    work.bindIndexBuffer(draw.indices.allocation().buffer, draw.indices.allocation().offset, vk::IndexType::eUint32);
    work.drawIndexedIndirect(arguments.buffer, arguments.offset + draw.arguments_offset, 1, 0);
    work.endRendering();
}

void Commands::fill(const Buffer& buffer, uint32_t word) {
    fill(buffer, word, 0, buffer.size());
}

void Commands::fill(const Buffer& buffer, uint32_t word, uint64_t offset, uint64_t size) {
    if (size == 0) return;
    recorder_.catch_up();
    recorder_.work_.fillBuffer(buffer.allocation().buffer, buffer.allocation().offset + offset, size, word);
}

void Commands::copy(const Buffer& from, const Buffer& to, uint64_t size, uint64_t to_offset) {
    if (size == 0) return;
    recorder_.catch_up();
    recorder_.work_.copyBuffer(from.allocation().buffer, to.allocation().buffer,
                               vk::BufferCopy{from.allocation().offset, to.allocation().offset + to_offset, size});
}

void Commands::barrier() {
    recorder_.barrier();
}

void Commands::end_section(std::string_view name) {
    if (recorder_.sections_.size() == kMaxSections) fail("too many timed sections for one run of the device");
    recorder_.sections_.emplace_back(name);
    recorder_.write_timestamp();
}

}  // namespace dewdrop::gpu
