#include "trace/photon/projection_map.hpp"

#include <numeric>

namespace dewdrop::trace {

vec3 ProjectionMap::Beam::sample(vec2 u, float u_side) const {
    const vec3 local = is_cosine ? sample_cosine(u) : sample_cone(u, height);
    return basis_around(is_two_sided && u_side < 0.5f ? -axis : axis) * local;
}

float ProjectionMap::Beam::density(const vec3& direction) const {
    if (is_cosine)
        return is_two_sided ? std::abs(dot(axis, direction)) / (2 * kPi) : max(dot(axis, direction), 0.0f) / kPi;
    return is_in_cone(axis, height, direction) ? 1 / (2 * kPi * height) : 0;
}

ProjectionMap::Beam ProjectionMap::beam_toward(const Sphere& target, const vec3& origin, const Beam& natural) {
    const vec3 toward = target.center - origin;
    const float sine_squared = square(target.radius) / dot(toward, toward);
    if (!(sine_squared < 1)) return natural;
    const Beam cone{glm::normalize(toward), cone_height(sine_squared)};
    return cone.height < natural.height ? cone : natural;
}

ProjectionMap::ProjectionMap(const SceneView& scene, const LightTables& lights, const Sphere& whole,
                             std::vector<Sphere> targets, std::span<const float> shares)
    : scene_(scene), lights_(lights), whole_(whole), targets_(std::move(targets)), target_bounds_(targets_.size() + 1) {
    if (!(fill_intervals(shares, target_bounds_) > 0)) return;
    const std::vector<float> weights = weigh_sources();
    source_bounds_.resize(weights.size() + 1);
    if (!(fill_intervals(weights, source_bounds_) > 0)) source_bounds_.clear();
}

/// Each target shares out its photons among the sources by the power that they send toward it.
std::vector<float> ProjectionMap::weigh_sources() const {
    std::vector<float> weights(lights_.nodes.size() + lights_.suns.size() + 1);
    std::vector<double> powers;
    for (uint32_t index = 0; index < targets_.size(); ++index) {
        const Sphere& target = targets_[index];
        const double disc = std::numbers::pi * target.radius * target.radius;
        powers.clear();
        for (const LightNode& node : lights_.nodes) {
            const Beam natural{.height = node.triangle != kNone ? (1 - node.cosine_limit) / 2 : 1 - node.cosine_limit};
            const float solid_angle = 2 * kPi * beam_toward(target, node.center, natural).height;
            powers.push_back(node.first_child == 0 ? node.intensity * solid_angle : 0);
        }
        for (const Sun& sun : lights_.suns) powers.push_back(average(sun.irradiance) * disc);
        powers.push_back(4 * kPi * lights_.mean_sky_radiance * disc);

        const double total = std::accumulate(powers.begin(), powers.end(), 0.0);
        const double share = total > 0 ? interval_width({target_bounds_.data()}, index) / total : 0;
        for (size_t source = 0; source < weights.size(); ++source)
            weights[source] += static_cast<float>(powers[source] * share);
    }
    return weights;
}

/// Sets the photon's direction, and returns its density over all the targets that it could have been aimed at.
float ProjectionMap::aim(EmittedPhoton& photon, const Beam& natural, vec4 u) const {
    const FloatView bounds{target_bounds_.data()};
    const uint32_t chosen = sample_interval(bounds, 0, targets_.size(), u.z);
    photon.direction = beam_toward(targets_[chosen], photon.origin, natural).sample(u, u.w);
    float density = 0;
    for (uint32_t index = 0; index < targets_.size(); ++index) {
        density += interval_width(bounds, index) *
                   beam_toward(targets_[index], photon.origin, natural).density(photon.direction);
    }
    return density;
}

EmittedPhoton ProjectionMap::from_point(const PointLight& point, const vec4& u) const {
    const PunctualLight& light = point.source;
    const Beam natural{direction_or(light.direction, {0, -1, 0}),
                       light.cone_scale > 0 ? 1 + light.cone_offset / light.cone_scale : 2};
    EmittedPhoton photon{.origin = light.position, .light = &light};
    const float density = aim(photon, natural, u);
    if (density > 0) photon.power = light.intensity * (cone_fade(light, -photon.direction) / density);
    return photon;
}

EmittedPhoton ProjectionMap::from_shape(const PointLight& point, const vec2& u_place, const vec4& u) const {
    const PunctualLight& light = point.source;
    const LightShape& shape = lights_.shapes[point.shape];
    const bool is_ball = shape.kind == kBall;
    const Beam natural{.axis = is_ball ? sample_cone(u_place, 2) : light.direction, .height = 1, .is_cosine = true};
    const vec3 offset = is_ball ? natural.axis * shape.half_width.x : place_on_panel(shape, u_place);
    EmittedPhoton photon{.origin = light.position + offset, .light = &light};
    const float density = aim(photon, natural, u);
    // A ball's radiance is its intensity over a quarter of its area.
    const float size = is_ball ? 4 * cone_fade(light, -photon.direction) : panel_area(shape);
    if (density > 0) photon.power = light.intensity * (size * kPi * natural.density(photon.direction) / density);
    // It may lie exactly on a wall.
    if (!is_ball) photon.origin += light.direction * (kErrorAcrossPlane * largest(abs(photon.origin) + abs(offset)));
    return photon;
}

EmittedPhoton ProjectionMap::from_triangle(const LightNode& leaf, const vec2& u_place, const vec4& u) const {
    const Intersection place = place_on_emitter(leaf, u_place);
    const Placement placement = placement_of(scene_, place);
    const TrianglePoint point = triangle_point(scene_, place, placement.flags);
    const Beam natural{.axis = point.front, .height = 1, .is_cosine = true, .is_two_sided = leaf.cosine_limit < 0};
    EmittedPhoton photon{
        .origin = point.position, .source_triangle = place.triangle, .source_instance = place.instance};
    const float density = aim(photon, natural, u);
    const float cosine = natural.density(photon.direction) * (natural.is_two_sided ? 2 * kPi : kPi);
    photon.origin = leaving_point(point, photon.direction);
    if (density > 0) photon.power = emission_at(scene_, place, placement) * (point.area * cosine / density);
    return photon;
}

EmittedPhoton ProjectionMap::from_afar(const vec3& toward_light, const vec3& irradiance, vec4 u) const {
    const FloatView bounds{target_bounds_.data()};
    const uint32_t chosen = sample_interval(bounds, 0, targets_.size(), u.z);
    const vec3 through =
        targets_[chosen].center + basis_around(toward_light) * vec3(sample_disc(u) * targets_[chosen].radius, 0);
    float density = 0;
    for (uint32_t index = 0; index < targets_.size(); ++index) {
        const Sphere& target = targets_[index];
        if (index == chosen || glm::length(cross(target.center - through, toward_light)) < target.radius) {
            density += interval_width(bounds, index) / (kPi * square(target.radius));
        }
    }
    constexpr float kBeyondScene = 1.01f;
    const float to_outside = dot(whole_.center - through, toward_light) + whole_.radius * kBeyondScene;
    return {through + toward_light * to_outside, -toward_light, irradiance / density};
}

EmittedPhoton ProjectionMap::emit(const Sampler& sampler) const {
    const vec4 u_aim = sample_set(scene_.sobol, sampler, 0);
    vec4 u_light = sample_set(scene_.sobol, sampler, 1);
    const FloatView bounds{source_bounds_.data()};
    const uint32_t source = sample_interval(bounds, 0, source_bounds_.size() - 1, u_light.z);
    const EnvironmentView& sky = scene_.lights.environment;

    EmittedPhoton photon;
    if (source < lights_.nodes.size()) {
        const LightNode& leaf = lights_.nodes[source];
        if (leaf.triangle != kNone) {
            photon = from_triangle(leaf, u_light, u_aim);
        } else {
            const PointLight& point = lights_.points[leaf.index];
            photon = point.shape == kNone ? from_point(point, u_aim) : from_shape(point, u_light, u_aim);
        }
    } else if (const size_t sun = source - lights_.nodes.size(); sun < lights_.suns.size()) {
        const LightSample toward = sample_sun(scene_.lights, sun, u_light);
        photon = from_afar(toward.direction, toward.weight, u_aim);
    } else if (sky.width == 0) {
        photon = from_afar(sample_cone(u_light, 2), sky.color * (4 * kPi), u_aim);
    } else if (const EnvironmentSample seen = sample_environment(sky, u_light); seen.density > 0) {
        photon = from_afar(seen.direction, seen.radiance / seen.density, u_aim);
    }
    photon.power /= interval_width(bounds, source);
    return photon;
}

}  // namespace dewdrop::trace
