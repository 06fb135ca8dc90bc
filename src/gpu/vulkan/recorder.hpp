#pragma once

#include "gpu/vulkan/parameter_stream.hpp"
#include "gpu/vulkan/pipelines.hpp"

namespace dewdrop::gpu {

/// What a Submission refers to.
struct SubmissionState {
    /// Waits, and reads the timestamps if that has not been done.
    void finish();

    const Context& context;
    const Timeline& timeline;
    const vk::raii::QueryPool& timestamps;
    uint64_t number = 0;
    std::vector<PassTime> sections;
    std::once_flag is_timed;
};

/// Records commands, and submits them behind the pending uploads without waiting for them to run.
class Recorder {
public:
    Recorder(const Context& context, Timeline& timeline, Allocator& allocator, const TextureArray& textures,
             Uploads& uploads);

    Submission submit(const std::function<void(Commands&)>& record);
    /// Submits the pending uploads alone. It may be called while commands are being recorded.
    void flush_uploads();
    Pipelines& pipelines() { return pipelines_; }

private:
    friend class Commands;

    /// Submissions take these in turn, so the host waits only when it is this many ahead of the device.
    static constexpr size_t kSlots = 16;

    struct UploadSlot {
        vk::raii::CommandBuffer commands;
        uint64_t number = 0;  ///< Of the last submission that used it.
    };
    struct WorkSlot {
        vk::raii::CommandBuffer commands;
        vk::raii::QueryPool timestamps;
        uint64_t number = 0;
        std::weak_ptr<SubmissionState> submission;
    };

    void begin_work();
    /// Returns the submission's number.
    uint64_t send(bool with_work);
    const vk::raii::CommandBuffer& work() const { return work_slots_[work_turn_].commands; }
    void bind(vk::PipelineBindPoint point, vk::Pipeline pipeline, Parameters parameters);
    void barrier();
    /// Call before a command that reads or writes anything outside a compute shader.
    void catch_up();
    void write_timestamp();

    const Context& context_;
    Timeline& timeline_;
    Allocator& allocator_;
    const TextureArray& textures_;
    Uploads& uploads_;
    ParameterStream parameters_;
    Pipelines pipelines_;
    vk::raii::CommandPool pool_;
    std::vector<UploadSlot> upload_slots_;
    std::vector<WorkSlot> work_slots_;
    size_t work_turn_ = 0;
    std::vector<PassTime> sections_;
    // A barrier between kernels alone is several microseconds quicker than one for every stage.
    bool only_kernels_ = true;  ///< Since the last barrier.
    bool other_stages_lag_ = false;
};

}  // namespace dewdrop::gpu
