#pragma once

#include <optional>
#include <span>
#include <vector>

#include <dewdrop/renderer.hpp>

#include "render/lighting/lights.h"
#include "render/raster/meshlet_rasterizer.hpp"
#include "render/shadows/shadow_lenses.hpp"

namespace dewdrop::render {

/// A light's maps in the atlas.
struct MapRange {
    uint32_t first = 0;
    uint32_t count = 0;
};

/// Every shadow map, in one buffer. A map is drawn only if its lens has changed or something in it has moved.
///
/// A cascade in which something moves is likely to be drawn again in the next frame, so it gets only the casters that
/// shade what the camera sees through it. Any other gets all, and then lasts while the camera turns.
class ShadowAtlas {
public:
    ShadowAtlas(gpu::Device& device, WarningHandler on_warning) : device_(device), on_warning_(std::move(on_warning)) {}

    /// Forgets the maps that may show any of these boxes.
    void invalidate(std::span<const Bounds> changes);
    void invalidate_all() { has_all_changed_ = true; }

    /// Gives each light its maps. `in_view` says which lights reach anything that the camera sees.
    std::vector<MapRange> plan(std::span<const Light> lights, const std::vector<bool>& in_view,
                               const CascadeTarget& target, const RenderOptions& options);

    /// How many of the planned maps are to be drawn.
    size_t stale_count() const { return stale_.size(); }
    void draw(gpu::Commands& commands, MeshletRasterizer& rasterizer, const SceneSummary& scene) const;
    /// Call once the drawing has been submitted. If it turns out to have left something out, invalidate all.
    void mark_drawn();

    void attach(LightSet& lights) const;

private:
    struct Map {
        Lens lens;
        uint32_t first_texel = 0;
        bool in_view = false;
        std::optional<Receivers> receivers;  ///< If set, it holds only what shades these.
        bool drawn = false;
    };

    std::vector<size_t> choose_casters(std::span<const Light> lights);
    bool is_disturbed(const Lens& lens) const;
    void adopt(std::vector<Map> maps, const glm::dvec3& origin);

    gpu::Device& device_;
    WarningHandler on_warning_;
    bool has_warned_ = false;
    std::vector<Map> maps_;
    std::vector<size_t> stale_;
    std::vector<Bounds> changes_;  ///< These two are since the last plan.
    bool has_all_changed_ = false;
    gpu::Buffer texels_;
    gpu::Buffer records_;
    gpu::Buffer receivers_;  ///< One for each map.
};

}  // namespace dewdrop::render
