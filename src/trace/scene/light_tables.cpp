#include "trace/scene/light_tables.hpp"

#include <numeric>

#include <tbb/parallel_for.h>

#include "core/fail.hpp"
#include "scene/lighting/light_shape.hpp"
#include "scene/unit_vector.hpp"
#include "trace/scene/light_tree.hpp"
#include "trace/scene/trace_scene.hpp"
#include "trace/transport/lights.h"

namespace dewdrop::trace {
namespace {

std::vector<vec3> environment_texels(const Image& image) {
    std::vector<vec3> texels(size_t{image.width} * image.height);
    if (texels.empty() || image.channels == 0 || image.values.size() != texels.size() * image.channels) {
        fail("the environment image's values do not match its size");
    }
    for (size_t i = 0; i < texels.size(); ++i) {
        for (int channel = 0; channel < 3; ++channel) {
            const float value = image.values[i * image.channels + (image.channels >= 3 ? channel : 0)];
            texels[i][channel] = std::isfinite(value) ? std::max(value, 0.0f) : 0;
        }
    }
    return texels;
}

float peak_share_of(const LightTables& tables) {
    constexpr float kPeakOverMean = 8;
    const EnvironmentView& sky = tables.constants.environment;
    double share = 0;
    for (size_t index = 0; index < tables.texels.size(); ++index) {
        if (average(tables.texels[index] * sky.color) <= kPeakOverMean * tables.mean_sky_radiance) continue;
        const auto row = static_cast<uint32_t>(index / sky.width);
        share += interval_width({tables.row_bounds.data()}, row) *
                 interval_width({tables.column_bounds.data()}, index + row);
    }
    return static_cast<float>(share);
}

void add_environment(const Environment& environment, LightTables& tables) {
    EnvironmentView& sky = tables.constants.environment;
    sky.color = environment.color;
    tables.mean_sky_radiance = average(sky.color);
    if (!environment.image || largest(sky.color) <= 0) return;

    const uint32_t width = sky.width = environment.image->width;
    const uint32_t height = sky.height = environment.image->height;
    sky.turns = glm::fract(environment.rotation / 360);
    tables.texels = environment_texels(*environment.image);
    tables.row_bounds.resize(height + 1);
    tables.column_bounds.resize(size_t{height} * (width + 1));
    std::vector<float> rows(height);
    tbb::parallel_for(0U, height, [&](uint32_t y) {
        // Each weight is the mean of the bilinear image over a texel, which takes in its neighbours.
        const auto blur = [](float before, float own, float after) { return (before + 6 * own + after) / 8; };
        const auto at = [&](uint32_t x, uint32_t row) {
            return average(tables.texels[size_t{row} * width + x] * sky.color);
        };
        const auto column = [&](uint32_t x) {
            return blur(at(x, y > 0 ? y - 1 : 0), at(x, y), at(x, std::min(y + 1, height - 1)));
        };
        std::vector<float> weights(width);
        for (uint32_t x = 0; x < width; ++x)
            weights[x] = blur(column((x + width - 1) % width), column(x), column((x + 1) % width));
        const double sum =
            fill_intervals(weights, std::span(tables.column_bounds).subspan(size_t{y} * (width + 1), width + 1));
        const auto height_at = [&](uint32_t edge) { return std::cos(std::numbers::pi * edge / height); };
        rows[y] = static_cast<float>(sum / width * (height_at(y) - height_at(y + 1)) / 2);
    });
    tables.mean_sky_radiance = static_cast<float>(fill_intervals(rows, tables.row_bounds));
    tables.sky_peak_share = peak_share_of(tables);
}

void add_point_light(const Light& light, const glm::dvec3& origin, LightTables& tables,
                     std::vector<LightNode>& leaves) {
    const PunctualLight point = pack_light(light, origin);
    LightNode leaf{.center = point.position,
                   .cosine_limit = -1,
                   .intensity = average(point.intensity),
                   .range = light.range > 0 ? light.range : kFarthest,
                   .triangle = kNone,
                   .index = static_cast<uint32_t>(tables.points.size())};
    if (light.type == LightType::spot) {
        leaf.axis = point.direction;
        leaf.cosine_limit = std::cos(glm::radians(light.outer_angle));
    }
    tables.points.push_back({point, light.shadows, has_size(light) ? uint32_t(tables.shapes.size()) : kNone});
    if (is_panel(light)) {
        const auto [half_width, half_height] = panel_half_axes(light);
        const bool is_disc = light.type == LightType::disc;
        tables.shapes.push_back({half_width, is_disc ? kDisc : kRectangle, half_height, leaf.index});
        leaf.radius = is_disc ? light.radius : glm::length(half_width + half_height);
        leaf.axis = point.direction;
        leaf.cosine_limit = 0;
        leaf.intensity *= dewdrop::panel_area(light);
    } else if (has_size(light)) {
        tables.shapes.push_back({vec3(light.radius), kBall, vec3(0), leaf.index});
        leaf.radius = light.radius;
    }
    leaves.push_back(leaf);
}

/// Those that shine, with the ones that paths can hit first. See LightsView.
std::vector<Light> hittable_first(std::span<const Light> lights, LightsView& counts) {
    constexpr uint32_t kMostHittableBalls = 64;
    constexpr uint32_t kMostPanels = 1024;
    std::vector<Light> ordered;
    std::ranges::copy_if(lights, std::back_inserter(ordered), [](const Light& light) {
        return average(light.color * light.intensity) > 0 && (!is_panel(light) || dewdrop::panel_area(light) > 0);
    });
    auto rest = ordered.begin();
    const auto bring_forward = [&](const auto& is_wanted) {
        const auto start = rest;
        rest = std::stable_partition(rest, ordered.end(), [&](const Light& light) {
            return light.shadows && has_size(light) && is_wanted(light);
        });
        return static_cast<uint32_t>(rest - start);
    };
    counts.hittable_panels = bring_forward(is_panel);
    if (counts.hittable_panels > kMostPanels) {
        fail("{} rectangle and disc lights cast shadows, over the limit of {}; use emissive surfaces instead",
             counts.hittable_panels, kMostPanels);
    }
    counts.hittable_suns = bring_forward([](const Light& light) { return light.type == LightType::directional; });
    counts.hittable_shapes = counts.hittable_panels + std::min(bring_forward(has_size), kMostHittableBalls);
    return ordered;
}

Sun sun_of(const Light& light) {
    const float sine = std::sin(glm::radians(light.angle / 2));
    return {-unit_or(light.direction, {0, -1, 0}), light.shadows, light.color * light.intensity,
            light.angle > 0 ? max(square(sine), kLeastSineSquared) : 0};
}

LightNode emitter_leaf(const SceneView& view, const Geometry& geometry, uint32_t triangle, uint32_t instance) {
    LightNode leaf{.range = kFarthest, .triangle = triangle, .index = instance};
    const Intersection middle{0, 1.0f / 3, 1.0f / 3, triangle, instance};
    const Placement placement = placement_of(view, middle);
    const TrianglePoint point = triangle_point(view, middle, placement.flags);
    if (point.front == vec3(0)) return leaf;
    leaf.center = point.position;
    for (vec3 corner : geometry.corners(triangle)) {
        if (instance != kNone) corner = geometry.instances[instance].to_world * vec4(corner, 1);
        leaf.radius = max(leaf.radius, glm::distance(corner, leaf.center));
    }
    const Optics& optics = view.optics.at[placement.material];
    const bool is_two_sided = (optics.flags & kDoubleSided) != 0;
    leaf.axis = is_two_sided ? vec3(0) : point.front;
    leaf.cosine_limit = is_two_sided ? -1 : 0;

    float radiance = average(optics.emission);
    if ((optics.flags & kVaryingEmission) != 0) {
        // The probes may miss a small bright spot, so no triangle is taken to be quite dark.
        constexpr uint32_t kProbes = 16;
        radiance *= 1e-3f;
        for (uint32_t probe = 0; probe < kProbes; ++probe) {
            const vec2 u(sample_set(view.sobol, make_sampler(0, triangle - placement.first_triangle, probe), 0));
            radiance += average(emission_at(view, place_on_emitter(leaf, u), placement)) / kProbes;
        }
    }
    leaf.intensity = radiance * point.area;
    return leaf;
}

std::vector<LightNode> emitter_leaves_of(const TraceScene& scene) {
    const SceneLayout& layout = scene.layout;
    const SceneView view = scene.view(kOnHost);
    std::vector<LightNode> leaves(layout.emitter_count);
    tbb::parallel_for(size_t{0}, layout.placements.size(), [&](size_t index) {
        const Placement& placement = layout.placements[index];
        if (placement.first_emitter == kNone) return;
        const uint32_t instance = index < layout.geometry.instances.size() ? index : kNone;
        tbb::parallel_for(0U, layout.triangle_counts[index], [&](uint32_t i) {
            leaves[placement.first_emitter + i] =
                emitter_leaf(view, layout.geometry, placement.first_triangle + i, instance);
        });
    });
    return leaves;
}

}  // namespace

double fill_intervals(std::span<const float> weights, std::span<float> bounds) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    double sum = 0;
    bounds[0] = 0;
    for (size_t i = 0; i < weights.size(); ++i) {
        sum += weights[i];
        bounds[i + 1] = static_cast<float>(total > 0 ? sum / total : static_cast<double>(i + 1) / weights.size());
    }
    return total;
}

LightTables::LightTables(const TraceScene& scene, std::span<const Light> lights, const Environment& environment) {
    add_environment(environment, *this);
    std::vector<LightNode> leaves = emitter_leaves_of(scene);
    std::vector<float> sun_weights;
    const size_t first_point_leaf = leaves.size();
    for (const Light& light : hittable_first(lights, constants)) {
        if (light.type == LightType::directional) {
            suns.push_back(sun_of(light));
            sun_weights.push_back(average(suns.back().irradiance));
        } else {
            add_point_light(light, scene.layout.origin, *this, leaves);
        }
    }
    LightTree tree = build_light_tree(leaves);
    nodes = std::move(tree.nodes);
    emitter_leaves = std::move(tree.leaf_nodes);
    for (LightShape& shape : shapes) shape.leaf = emitter_leaves[first_point_leaf + shape.light];

    sun_bounds.resize(suns.size() + 1);
    const auto from_suns = static_cast<float>(fill_intervals(sun_weights, sun_bounds));
    const float from_image = texels.empty() ? 0 : kPi * mean_sky_radiance;
    constants.node_count = nodes.size();
    constants.point_count = points.size();
    constants.sun_count = suns.size();
    share_distant_samples(from_suns, from_image, sky_peak_share, constants);
}

void share_distant_samples(float from_suns, float from_image, float peak_share, LightsView& lights) {
    constexpr float kLeastSunShare = 0.25f, kMostSunShare = 0.95f;
    lights.distant_irradiance = from_suns + from_image;
    lights.sun_share = from_suns > 0 ? 1 : 0;
    if (from_suns > 0 && from_image > 0)
        lights.sun_share = clamp(from_suns / (from_suns + from_image * peak_share), kLeastSunShare, kMostSunShare);
}

}  // namespace dewdrop::trace
