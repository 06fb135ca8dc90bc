#pragma once

#include <dewdrop/renderer.hpp>

#include "render/environment/sun.hpp"
#include "render/gi/gather_plan.hpp"
#include "render/lens.hpp"
#include "render/screen_pass.hpp"
#include "trace/gpu/gatherer.hpp"

namespace dewdrop::render {

/// What one sample of a view is gathered with.
struct GatherView {
    Lens lens;
    glm::dvec3 origin{0};  ///< Of the frame's positions.
    uint32_t bounces = 1;
    size_t face = 0;
    uint32_t sample = 0;      ///< They must come in order, from 0.
    uint32_t samples = 1;     ///< How many the picture averages.
    bool is_steady = true;    ///< All of them show one instant from one place, so they can share their sites' light.
    double farthest_air = 0;  ///< Metres to the farthest lit particle, or 0.
};

/// The light that lamps do not give directly. Rays leave from probes that are fixed in the world; what they find is
/// filtered along the surfaces, and shared with the pixels. It keeps nothing from frame to frame but the scene's trees.
class GlobalIllumination {
public:
    GlobalIllumination(GpuScene& scene, const WarningHandler& on_warning)
        : device_(scene.device()), gatherer_(scene, on_warning) {}

    /// `sun` is the part of the environment that is drawn as a directional light.
    void update(const Snapshot& snapshot, const std::optional<Sun>& sun);

    /// Starts `frame.gathered` and `frame.contacts`, and adds to the G-buffer's global light.
    void light_opaque(gpu::Commands& commands, FrameData& frame, const GatherView& view);
    /// After that, gathers for the nearest of `frame.layers`. `describe` is to put it in the G-buffer that it is given.
    void light_layer(gpu::Commands& commands, FrameData& frame, const gpu::Kernel& describe);

private:
    /// What samples share.
    struct SiteLight {
        gpu::Buffer sites;
        std::array<gpu::Buffer, 2> channels;
        SiteMap map{};
        glm::dvec2 principal_point{0};
    };
    struct Face {
        SiteLight opaque, finishes, layer;
        gpu::Buffer radiances;
    };

    SiteMap make_sites(const FrameData& frame, SiteLight& light);
    void light_sites(gpu::Commands& commands, FrameData& frame, SiteLight& light, gpu::Address refracts,
                     bool is_for_finishes = false);
    void gather(gpu::Commands& commands, FrameData frame);
    static void filter(gpu::Commands& commands, FrameData& frame);

    gpu::Device& device_;
    trace::Gatherer gatherer_;
    std::optional<Sun> sun_;
    GatherView view_;
    GatherPlan plan_;
    std::vector<Face> faces_;
    gpu::Buffer sources_, probes_, on_opaque_, on_finish_, on_layer_;
    gpu::Buffer layer_surfaces_, layer_distances_, refracts_;
};

}  // namespace dewdrop::render
