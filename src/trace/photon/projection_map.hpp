#pragma once

#include <vector>

#include "trace/photon/targets.hpp"

namespace dewdrop::trace {

struct EmittedPhoton {
    vec3 origin{0};
    vec3 direction{0, 0, 1};
    vec3 power{0};                         ///< If it were the only photon.
    const PunctualLight* light = nullptr;  ///< If it comes from one, which may have a range.
    uint32_t source_triangle = kNone;
    uint32_t source_instance = kNone;
};

/// Sends photons from every light toward some spheres. In place of a grid of cells for each light it projects the
/// spheres exactly: as cones from a point on a light, or as discs across distant light. So it misses no caster however
/// small, and serves area lights and the environment too.
class ProjectionMap {
public:
    /// `shares` says how many of the photons each target gets. `scene` and `lights` must outlive this.
    ProjectionMap(const SceneView& scene, const LightTables& lights, const Sphere& whole, std::vector<Sphere> targets,
                  std::span<const float> shares);

    bool empty() const { return source_bounds_.empty(); }
    EmittedPhoton emit(const Sampler& sampler) const;

private:
    /// The directions in which a point on a light shines.
    struct Beam {
        vec3 axis{0, 0, 1};
        float height = 2;  ///< See sample_cone.
        bool is_cosine = false;
        bool is_two_sided = false;

        vec3 sample(vec2 u, float u_side) const;
        float density(const vec3& direction) const;
    };

    static Beam beam_toward(const Sphere& target, const vec3& origin, const Beam& natural);
    std::vector<float> weigh_sources() const;
    float aim(EmittedPhoton& photon, const Beam& natural, vec4 u) const;
    EmittedPhoton from_point(const PointLight& point, const vec4& u) const;
    EmittedPhoton from_shape(const PointLight& point, const vec2& u_place, const vec4& u) const;
    EmittedPhoton from_triangle(const LightNode& leaf, const vec2& u_place, const vec4& u) const;
    EmittedPhoton from_afar(const vec3& toward_light, const vec3& irradiance, vec4 u) const;

    const SceneView& scene_;
    const LightTables& lights_;
    Sphere whole_;
    std::vector<Sphere> targets_;
    std::vector<float> target_bounds_;
    std::vector<float> source_bounds_;  ///< Over the light tree's nodes, then the suns, then the environment.
};

}  // namespace dewdrop::trace
