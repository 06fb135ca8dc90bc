#pragma once

#include <span>
#include <vector>

#include <dewdrop/light.hpp>

#include "trace/transport/scene_view.h"

namespace dewdrop::trace {

struct TraceScene;

/// The arrays behind a LightsView.
struct LightTables {
    LightTables() = default;
    LightTables(const TraceScene& scene, std::span<const Light> lights, const Environment& environment);

    /// See TraceScene::view.
    template <typename Place>
    LightsView view(const Place& place) const {
        LightsView result = constants;
        result.environment.texels = {place(texels)};
        result.environment.row_bounds = {place(row_bounds)};
        result.environment.column_bounds = {place(column_bounds)};
        result.nodes = {place(nodes)};
        result.emitter_leaves = {place(emitter_leaves)};
        result.points = {place(points)};
        result.shapes = {place(shapes)};
        result.suns = {place(suns)};
        result.sun_bounds = {place(sun_bounds)};
        return result;
    }

    LightsView constants{};
    float mean_sky_radiance = 0;
    float sky_peak_share = 0;  ///< Of the environment's power, what comes from texels far brighter than its mean.
    std::vector<vec3> texels;
    std::vector<float> row_bounds;
    std::vector<float> column_bounds;
    std::vector<LightNode> nodes;
    std::vector<uint32_t> emitter_leaves;
    std::vector<PointLight> points;
    std::vector<LightShape> shapes;
    std::vector<Sun> suns;
    std::vector<float> sun_bounds;
};

/// Shares the samples of distant lights between the suns and an environment image, by the irradiance of each. Only
/// the image's peaks count, since bounces find the rest just as well.
void share_distant_samples(float from_suns, float from_image, float peak_share, LightsView& lights);

/// Fills `bounds`, which is one longer than `weights`, for `sample_interval`. Returns the weights' sum.
double fill_intervals(std::span<const float> weights, std::span<float> bounds);

}  // namespace dewdrop::trace
