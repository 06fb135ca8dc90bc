// The specular part is skipped when no lane has one. That changes no lane's result, so a path's light does not depend
// on which others it is shaded with.
#pragma once

#include "trace/cpu/wide/contact.hpp"
#include "trace/cpu/wide/sampling.hpp"
#include "trace/transport/bsdf.h"

namespace dewdrop::trace::wide {

struct Bsdfs {
    Bases frame;
    Vec3s face_normal;
    Vec3s diffuse;
    Floats diffuse_chance{};
    Floats specular_chance{};
    Vec3s view;
    Floats alpha{};
    Vec3s f0;
    Vec3s f90;
};

struct BsdfValues {
    Vec3s value;
    Floats density;
};

struct BsdfSamples {
    Vec3s direction;
    Floats density;
    Vec3s weight;
};

inline Vec3s reflecting_normal(const Vec3s& normal, const Vec3s& face_normal, const Vec3s& to_viewer) {
    const Vec3s mirrored = normal * (2 * dot(normal, to_viewer)) - to_viewer;
    const Floats shortfall = min(0.5f * dot(to_viewer, face_normal), kLeastMirrorCosine) - dot(mirrored, face_normal);
    if (!any(shortfall > 0)) return normal;
    const Vec3s lifted = direction_or(mirrored + face_normal * shortfall, face_normal);
    return select(shortfall > 0, direction_or(to_viewer + lifted, face_normal), normal);
}

inline Bsdfs make_bsdf(const SceneView& scene, const Contacts& contact, const Vec3s& to_viewer) {
    const Vec3s color = contact.surfaces[&Surface::color];
    const Floats specular = contact.surfaces[&Surface::specular];
    const Floats metallic = contact.surfaces[&Surface::metallic];
    const Mask shines = (specular != 0) | (metallic != 0);
    if (!any(shines))
        return {basis_around(contact.normal), contact.face_normal, color, largest(color) > 0 ? splat(1) : 0};

    const Bases frame =
        basis_around(select(shines, reflecting_normal(contact.normal, contact.face_normal, to_viewer), contact.normal));
    Vec3s view = frame.to_local(to_viewer);
    view.z = max(view.z, 1e-4f);
    const Floats roughness = contact.surfaces[&Surface::roughness];
    std::array<vec2, kLanes> albedos;
    for (uint32_t lane = 0; lane < kLanes; ++lane) albedos[lane] = scene.ggx_albedo->at(view.z[lane], roughness[lane]);
    const Floats head_on = each_lane([&](uint32_t lane) { return albedos[lane].x; });
    const Floats grazing = each_lane([&](uint32_t lane) { return albedos[lane].y; });

    const Vec3s reflectance = contact.surfaces[&Surface::reflectance];
    const Floats lost = 1 / (head_on + grazing) - 1;
    const Vec3s coat_gain = reflectance * lost + splat(1);
    const Vec3s metal_gain = color * lost + splat(1);
    const Vec3s f0 = mix(reflectance * coat_gain, color * metal_gain, metallic);
    const Vec3s f90 = mix(coat_gain * specular, metal_gain, metallic);
    const Floats coat_albedo = largest((reflectance * head_on + specular * grazing) * coat_gain);
    const Vec3s diffuse = color * max((1 - metallic) * (1 - coat_albedo), 0);
    const Floats specular_albedo = largest(f0 * head_on + f90 * grazing);
    const Floats total = max(largest(diffuse) + specular_albedo, 1e-30f);
    return {frame,
            contact.face_normal,
            diffuse,
            largest(diffuse) / total,
            specular_albedo / total,
            view,
            (shines & (square(roughness) >= kLeastAlpha)) ? square(roughness) : 0,
            f0,
            f90};
}

inline Vec3s schlick_fresnel(const Bsdfs& bsdf, Floats cosine) {
    const Floats grazing = saturate(1 - cosine);
    return mix(bsdf.f0, bsdf.f90, square(square(grazing)) * grazing);
}

inline Mask sides_agree(const Bsdfs& bsdf, const Vec3s& local, const Vec3s& world) {
    return (local.z > 0) & (dot(world, bsdf.face_normal) > 0);
}

/// For directions above the surface.
inline BsdfValues evaluate_local(const Bsdfs& bsdf, const Vec3s& light) {
    const Floats spread = light.z * (1 / kPi);
    const BsdfValues base{bsdf.diffuse * spread, bsdf.diffuse_chance * spread};
    const Mask is_rough = bsdf.alpha > 0;
    if (!any(is_rough)) return base;

    const Vec3s halfway = direction_or(bsdf.view + light, {.z = splat(1)});
    const Floats facets =
        square(bsdf.alpha / (square(halfway.x) + square(halfway.y) + square(halfway.z * bsdf.alpha))) * (1 / kPi);
    const auto root = [&](Floats cosine) {
        return sqrt(square(cosine) * (1 - square(bsdf.alpha)) + square(bsdf.alpha));
    };
    const Floats value = facets * (0.5f / (light.z * root(bsdf.view.z) + bsdf.view.z * root(light.z))) * light.z;
    const Floats density = 0.5f * facets / (bsdf.view.z + root(bsdf.view.z));
    return {select(is_rough, base.value + schlick_fresnel(bsdf, dot(bsdf.view, halfway)) * value, base.value),
            is_rough ? base.density + bsdf.specular_chance * density : base.density};
}

inline BsdfValues evaluate_bsdf(const Bsdfs& bsdf, const Vec3s& to_light) {
    const Vec3s light = bsdf.frame.to_local(to_light);
    const Mask agree = sides_agree(bsdf, light, to_light);
    const BsdfValues values = evaluate_local(bsdf, light);
    return {select(agree, values.value, {}), agree ? values.density : 0};
}

inline BsdfSamples sample_bsdf(const Bsdfs& bsdf, const std::array<Floats, 4>& u) {
    const Mask only_diffuse = bsdf.specular_chance == 0;
    const Mask is_diffuse = only_diffuse | (u[2] < bsdf.diffuse_chance);
    Vec3s local = sample_cosine(u[0], u[1]);
    Vec3s mirror_weight;
    if (any(~is_diffuse)) {
        const Vec3s facet =
            select(bsdf.alpha > 0, sample_visible_normal(bsdf.view, bsdf.alpha, u[0], u[1]), {.z = splat(1)});
        const Floats cosine = dot(bsdf.view, facet);
        local = select(is_diffuse, local, facet * (2 * cosine) - bsdf.view);
        mirror_weight = schlick_fresnel(bsdf, cosine) * (1 / bsdf.specular_chance);
    }
    const Vec3s direction = bsdf.frame.to_world(local);
    const BsdfValues parts = evaluate_local(bsdf, local);
    const Mask is_mirrored = ~is_diffuse & (bsdf.alpha == 0);
    const Vec3s weight =
        select(is_mirrored, mirror_weight, select(only_diffuse, bsdf.diffuse, parts.value * (1 / parts.density)));
    const Mask leaves = sides_agree(bsdf, local, direction) & (is_mirrored | (parts.density > 0));
    return {direction, is_mirrored ? 0 : parts.density, select(leaves, weight, {})};
}

}  // namespace dewdrop::trace::wide
