#pragma once

#include <list>

#include "gpu_scene/gpu_scene.hpp"
#include "render/environment/environment_light.hpp"
#include "render/frames/frame_lenses.hpp"
#include "render/frames/recorded_frame.hpp"
#include "render/frames/sample_plan.hpp"
#include "render/frames/view_state.hpp"
#include "render/gi/global_illumination.hpp"
#include "render/lighting/light_list.hpp"
#include "render/occlusion/ambient_occlusion.hpp"
#include "render/output/frame_images.hpp"
#include "render/points/point_rasterizer.hpp"
#include "render/post/blur.hpp"
#include "render/post/film.hpp"
#include "render/resampling/resampler.hpp"
#include "render/surfaces/deferred.hpp"
#include "render/surfaces/passes.hpp"
#include "render/surfaces/see_through.hpp"
#include "render/surfaces/shadow_catchers.hpp"

namespace dewdrop::render {

/// Turns frames into submissions: one for each sample of each face of each eye. Use it only with the scene's lock held.
///
/// It does not wait to see whether a queue overflows, but for a frame in which that is likely: one that is drawn
/// again, or one with far more to draw than any before it. Such a frame is drawn step by step, and is always complete.
class FrameRecorder {
public:
    FrameRecorder(std::shared_ptr<GpuScene> scene, const WarningHandler& on_warning);

    /// Makes it if need be, in place of the one that has gone unused for longest.
    ViewState& view(uint32_t number);

    RecordedFrame record(const FrameJob& job, bool is_second_try);
    /// Enlarges the queues that a frame overflowed, and forgets all shadow maps, which may lack something too.
    void recover_from(const RecordedFrame& frame);

private:
    void prepare();
    void prepare_lights(const Bounds& bounds, double clearance);
    bool has_outgrown_queues();
    void record_images();

    /// Returns false if it is known that the commands must be submitted again.
    bool submit(const std::function<void(gpu::Commands&)>& record);
    void draw_shadows(gpu::Commands& commands);
    /// Prepares another snapshot than the frame's own, and submits its shadows.
    void show(Snapshot snapshot, std::shared_ptr<const Snapshot> motion_from, bool is_bare = false);
    bool show_sample(size_t eye, uint32_t number, const SamplePlace& place);
    bool submit_eye(size_t eye);
    void draw_visibility(gpu::Commands& commands, size_t eye, size_t face, const glm::dvec2& offset, float footprint,
                         float detail_error, bool with_see_through);
    void light_surroundings(gpu::Commands& commands, const Lens& lens, size_t face, uint32_t sample, uint32_t samples);
    void light_sample(gpu::Commands& commands, size_t eye, size_t face, uint32_t number, const glm::dvec2& offset);
    void blur_sample(gpu::Commands& commands, size_t eye, size_t face, const glm::dvec2& offset);
    void draw_sample(gpu::Commands& commands, size_t eye, size_t face, uint32_t number, const glm::dvec2& offset);
    void develop(gpu::Commands& commands, size_t eye);
    void write_passes(gpu::Commands& commands, size_t eye, size_t face, std::span<const Pass> passes,
                      float detail_error, bool has_visibility);
    void draw_passes(gpu::Commands& commands, size_t eye, size_t face);

    const RenderOptions& options() const { return job_->options; }
    bool has_shutter() const { return whole_job_->snapshot->shutter && !job_->is_temporal(); }
    bool blurs() const { return has_shutter() || lenses_.aperture_radius > 0; }
    /// Whether samples show other snapshots than the frame's own.
    bool shows_others() const { return has_shutter() || has_catchers_; }
    /// Bare catchers have trees of their own, which would otherwise be built anew for each sample.
    std::optional<GlobalIllumination>& illumination() { return illuminations_.at(is_bare_ ? 1 : 0); }

    std::shared_ptr<GpuScene> gpu_scene_;
    gpu::Device& device_;
    WarningHandler on_warning_;
    bool has_warned_ = false;
    std::list<std::pair<uint32_t, ViewState>> views_;  ///< The one used last first.
    glm::dvec3 largest_load_{0};  ///< The most triangles, instances and pixels that a frame has had.

    gpu::TextureSlot albedo_table_;
    SceneKernels kernels_{device_};
    EnvironmentLight environment_{device_};
    EmitterList emitters_;
    LightList lights_{device_};
    MeshletRasterizer rasterizer_{device_};
    PointRasterizer points_{device_};
    AmbientOcclusion occlusion_{device_};
    Deferred deferred_{device_};
    std::array<std::optional<GlobalIllumination>, 2> illuminations_;  ///< Made by the first frame that needs them.
    ShadowCatchers catchers_{device_};
    SeeThrough see_through_{device_};
    ParticlePass particles_{device_};
    Passes passes_{device_};
    Resampler resampler_{device_};
    Blur blur_{device_};
    Film film_{device_};
    TemporalFilter temporal_{device_};
    FrameImages images_{device_};
    gpu::Buffer color_;

    // Of the frame being recorded.
    const FrameJob* whole_job_ = nullptr;
    const FrameJob* job_ = nullptr;  ///< That, or `shown_job_`.
    FrameJob shown_job_;
    bool has_catchers_ = false;
    bool is_bare_ = false;
    ViewState* view_ = nullptr;
    bool checks_each_step_ = false;
    SceneSummary scene_;
    FrameLenses lenses_;
    FrameData frame_{};
    ParticleReport particle_report_;
    RecordedFrame recorded_;
    double waiting_ms_ = 0;
};

}  // namespace dewdrop::render
