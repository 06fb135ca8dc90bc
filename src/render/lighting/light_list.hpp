#pragma once

#include <optional>
#include <span>
#include <vector>

#include "render/environment/sun.hpp"
#include "render/shadows/shadow_atlas.hpp"

namespace dewdrop::render {

struct LightSources {
    std::span<const Light> lights;
    std::optional<Sun> sun;
};

/// The lights that reach the view, on the device, with their clusters.
class LightList {
public:
    explicit LightList(gpu::Device& device) : device_(device) {}

    /// Also plans the lights' shadow maps. `lenses` are all that the frame is seen through.
    void update(const LightSources& sources, std::span<const Lens> lenses, const CascadeTarget& target,
                const RenderOptions& options, ShadowAtlas& shadows);

    /// Sorts the lights into the clusters of one view. It has no barrier, so that it runs while the GPU waits on
    /// culling.
    void cluster(gpu::Commands& commands, const View& view);

    const LightSet& set() const { return set_; }
    bool has_sized_lights() const { return has_sized_lights_; }

private:
    gpu::Device& device_;
    LightSet set_{};
    bool has_sized_lights_ = false;
    gpu::Buffer records_;
    gpu::Buffer spheres_;
    gpu::Buffer summaries_;
    gpu::Buffer words_;
};

}  // namespace dewdrop::render
