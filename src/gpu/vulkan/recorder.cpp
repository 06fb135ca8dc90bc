#include "gpu/vulkan/recorder.hpp"

#include <utility>

#include "core/fail.hpp"
#include "gpu/vulkan/errors.hpp"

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

void SubmissionState::finish() {
    timeline.wait(number);
    std::call_once(is_timed, [&] {
        if (context.timestamp_bits == 0) sections.clear();
        if (sections.empty()) return;
        const uint32_t count = sections.size() + 1;
        const std::vector<uint64_t> ticks = with_clear_errors([&] {
            return timestamps
                .getResults<uint64_t>(0, count, count * sizeof(uint64_t), sizeof(uint64_t),
                                      vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait)
                .second;
        });
        const uint64_t valid_bits = UINT64_MAX >> (64 - context.timestamp_bits);
        for (size_t index = 0; index < sections.size(); ++index) {
            sections[index].milliseconds = double((ticks[index + 1] - ticks[index]) & valid_bits) *
                                           context.limits.timestampPeriod / kNanosecondsPerMillisecond;
        }
    });
}

const std::vector<PassTime>& Submission::wait() const {
    state_->finish();
    state_->context.instance.check_validation();
    return state_->sections;
}

Recorder::Recorder(const Context& context, Timeline& timeline, Allocator& allocator, const TextureArray& textures,
                   Uploads& uploads)
    : context_(context),
      timeline_(timeline),
      allocator_(allocator),
      textures_(textures),
      uploads_(uploads),
      parameters_(context, allocator),
      pipelines_(context, {textures.layout(), parameters_.layout()}),
      pool_(context.device.createCommandPool({.flags = vk::CommandPoolCreateFlagBits::eResetCommandBuffer,
                                              .queueFamilyIndex = context.queue_families.front()})) {
    for (size_t slot = 0; slot < kSlots; ++slot) {
        upload_slots_.push_back({allocate_commands(context, pool_)});
        work_slots_.push_back(
            {allocate_commands(context, pool_),
             context.device.createQueryPool({.queryType = vk::QueryType::eTimestamp, .queryCount = kMaxSections + 1})});
    }
}

Submission Recorder::submit(const std::function<void(Commands&)>& record) {
    DeletionQueue& deletions = allocator_.deletions();
    deletions.collect();
    allocator_.age_spare_blocks();
    begin_work();
    WorkSlot& slot = work_slots_[work_turn_];
    deletions.set_recording(true);
    try {
        Commands commands(*this);
        record(commands);
        // This also orders the next submission's uploads after these commands.
        memory_barrier(work(), vk::PipelineStageFlagBits2::eHost);
        work().end();
        parameters_.send(uploads_);
        slot.number = send(true);
    } catch (...) {
        deletions.set_recording(false);
        throw;
    }
    deletions.set_recording(false);
    const auto state =
        std::make_shared<SubmissionState>(context_, timeline_, slot.timestamps, slot.number, std::move(sections_));
    slot.submission = state;
    return Submission(state);
}

void Recorder::begin_work() {
    work_turn_ = (work_turn_ + 1) % kSlots;
    const WorkSlot& slot = work_slots_[work_turn_];
    timeline_.wait(slot.number);
    if (const auto earlier = slot.submission.lock()) earlier->finish();

    sections_.clear();
    parameters_.clear();
    only_kernels_ = true;
    other_stages_lag_ = false;
    begin_recording(work());
    work().resetQueryPool(*slot.timestamps, 0, kMaxSections + 1);
    write_timestamp();
}

void Recorder::flush_uploads() {
    if (!uploads_.empty()) send(false);
}

uint64_t Recorder::send(bool with_work) {
    UploadSlot& slot = upload_slots_[timeline_.submitted() % kSlots];
    timeline_.wait(slot.number);
    begin_recording(slot.commands);
    uploads_.record(slot.commands);
    memory_barrier(slot.commands);
    slot.commands.end();

    const std::array buffers{*slot.commands, *work()};
    slot.number = timeline_.submit(std::span(buffers).first(with_work ? 2 : 1));
    uploads_.clear();
    return slot.number;
}

void Recorder::bind(vk::PipelineBindPoint point, vk::Pipeline pipeline, Parameters parameters) {
    work().bindPipeline(point, pipeline);
    // In two calls, since lavapipe copies every set of a call that has an offset, and that of the textures is
    // megabytes.
    work().bindDescriptorSets(point, pipelines_.layout(), 0, textures_.set(), {});
    work().bindDescriptorSets(point, pipelines_.layout(), 1, parameters_.set(), parameters_.add(parameters));
}

void Recorder::barrier() {
    other_stages_lag_ = std::exchange(only_kernels_, true);
    if (!other_stages_lag_) return memory_barrier(work());
    using Access = vk::AccessFlagBits2;
    const vk::MemoryBarrier2 between_kernels{.srcStageMask = vk::PipelineStageFlagBits2::eComputeShader,
                                             .srcAccessMask = Access::eShaderStorageWrite,
                                             .dstStageMask = vk::PipelineStageFlagBits2::eComputeShader,
                                             .dstAccessMask = Access::eShaderStorageRead | Access::eShaderStorageWrite};
    work().pipelineBarrier2({.memoryBarrierCount = 1, .pMemoryBarriers = &between_kernels});
}

void Recorder::catch_up() {
    if (std::exchange(other_stages_lag_, false)) memory_barrier(work());
    only_kernels_ = false;
}

void Recorder::write_timestamp() {
    if (context_.timestamp_bits == 0) return;
    work().writeTimestamp2(vk::PipelineStageFlagBits2::eAllCommands, *work_slots_[work_turn_].timestamps,
                           sections_.size());
}

void Commands::dispatch(const Kernel& kernel, Parameters parameters, glm::uvec3 groups) {
    recorder_.bind(vk::PipelineBindPoint::eCompute, recorder_.pipelines_.get(kernel), parameters);
    recorder_.work().dispatch(groups.x, groups.y, groups.z);
}

void Commands::dispatch_indirect(const Kernel& kernel, Parameters parameters, const Buffer& groups, uint64_t offset) {
    recorder_.catch_up();
    recorder_.bind(vk::PipelineBindPoint::eCompute, recorder_.pipelines_.get(kernel), parameters);
    recorder_.work().dispatchIndirect(groups.allocation().buffer, groups.allocation().offset + offset);
}

void Commands::draw(const TriangleDraw& draw, Parameters parameters) {
    recorder_.catch_up();
    const vk::raii::CommandBuffer& work = recorder_.work();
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
    recorder_.work().fillBuffer(buffer.allocation().buffer, buffer.allocation().offset + offset, size, word);
}

void Commands::copy(const Buffer& from, const Buffer& to, uint64_t size, uint64_t to_offset, uint64_t from_offset) {
    if (size == 0) return;
    recorder_.catch_up();
    recorder_.work().copyBuffer(
        from.allocation().buffer, to.allocation().buffer,
        vk::BufferCopy{from.allocation().offset + from_offset, to.allocation().offset + to_offset, size});
}

void Commands::barrier() {
    recorder_.barrier();
}

void Commands::end_section(std::string_view name) {
    if (recorder_.sections_.size() == kMaxSections) fail("too many timed sections for one run of the device");
    recorder_.sections_.push_back({std::string(name)});
    recorder_.write_timestamp();
}

}  // namespace dewdrop::gpu
