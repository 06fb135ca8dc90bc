#pragma once

#include "gpu/vulkan/parameter_stream.hpp"
#include "gpu/vulkan/pipelines.hpp"

namespace dewdrop::gpu {

/// Records one run at a time, submits it behind the pending uploads, and times its sections.
class Recorder {
public:
    Recorder(const Context& context, Allocator& allocator, const TextureArray& textures, Uploads& uploads);

    RunTimes run(const std::function<void(Commands&)>& record);
    /// Sends the pending uploads and waits. It may be called while a run is being recorded.
    void flush_uploads() { submit(false); }
    Pipelines& pipelines() { return pipelines_; }

private:
    friend class Commands;

    /// Returns the milliseconds spent waiting.
    double submit(bool with_work);
    void bind(vk::PipelineBindPoint point, vk::Pipeline pipeline, Parameters parameters);
    void barrier();
    /// Call before a command that reads or writes anything outside a compute shader.
    void catch_up();
    void write_timestamp();
    std::vector<PassTime> read_sections() const;

    const Context& context_;
    const TextureArray& textures_;
    Uploads& uploads_;
    ParameterStream parameters_;
    Pipelines pipelines_;
    vk::raii::CommandPool pool_;
    vk::raii::CommandBuffer upload_commands_;
    vk::raii::CommandBuffer work_;
    vk::raii::Fence finished_;
    vk::raii::QueryPool timestamps_;
    std::vector<std::string> sections_;
    // A barrier between kernels alone is several microseconds quicker than one for every stage.
    bool only_kernels_ = true;  ///< Since the last barrier.
    bool other_stages_lag_ = false;
};

}  // namespace dewdrop::gpu
