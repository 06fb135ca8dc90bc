// The specular part is skipped when no lane has one. That changes no lane's result, so a path's light does not depend
// on which others it is shaded with.
#pragma once

#include "accel/in_place.hpp"
#include "trace/cpu/wide/contact.hpp"
#include "trace/transport/bsdf.h"

namespace dewdrop::trace::wide {

/// Of opaque surfaces.
struct Bsdfs {
    Real3x3 frame;
    Vec3s face_normal;
    Brdf brdf;
};

struct BsdfSamples {
    Vec3s direction;
    Floats density;
    Vec3s weight;
};

inline Bsdfs make_bsdf(const SceneView& scene, const Contacts& contact, const Vec3s& to_viewer) {
    const auto surface = contact.surfaces.gather<Surface>();
    const Mask shines = has_specular(surface);
    Bsdfs bsdf;
    bsdf.face_normal = contact.face_normal;
    if (any_lane(shines)) {
        const Vec3s turned = reflecting_normal(contact.normal, contact.face_normal, to_viewer);
        bsdf.frame = basis_around(pick(shines, turned, contact.normal));
        const Vec3s view = local_view(bsdf.frame, to_viewer);
        const Real2 albedo = ggx_albedo(scene.ggx_albedo, view.z, surface.roughness);
        SET_IN_PLACE(bsdf.brdf, make_brdf(surface, view, make_lobes(surface, albedo), splat(1)));
    } else {
        bsdf.frame = basis_around(contact.normal);
        SET_IN_PLACE(bsdf.brdf, lambertian_brdf(surface));
    }
    return bsdf;
}

inline Mask sides_agree(const Bsdfs& bsdf, const Vec3s& local, const Vec3s& world) {
    return (local.z > 0) & (dot(world, bsdf.face_normal) > 0);
}

inline BsdfValue evaluate_bsdf(const Bsdfs& bsdf, const Vec3s& to_light) {
    const Vec3s light = to_light * bsdf.frame;
    const Mask agree = sides_agree(bsdf, light, to_light);
    const BsdfValue values = evaluate_brdf(bsdf.brdf, light);
    return {pick(agree, values.value, {}), agree ? values.density : 0};
}

inline BsdfSamples sample_bsdf(const Bsdfs& bsdf, const std::array<Floats, 4>& u) {
    const BrdfSample chosen = sample_brdf(bsdf.brdf, {u[0], u[1]}, u[2]);
    const Vec3s direction = bsdf.frame * chosen.direction;
    const BsdfValue parts = evaluate_brdf(bsdf.brdf, chosen.direction);
    const Vec3s weight =
        pick(chosen.is_mirrored, chosen.mirror_weight,
             pick(bsdf.brdf.specular_chance == 0, bsdf.brdf.diffuse, parts.value * (1 / parts.density)));
    const Mask leaves = sides_agree(bsdf, chosen.direction, direction) & (chosen.is_mirrored | (parts.density > 0));
    return {direction, chosen.is_mirrored ? 0 : parts.density, pick(leaves, weight, {})};
}

/// Of opaque surfaces with a Finish.
struct FinishedBsdfs : Bsdfs {
    FinishBrdf finish;
};

inline FinishedBsdfs make_finished_bsdf(const SceneView& scene, const Contacts& contact, const Vec3s& to_viewer) {
    auto surface = contact.surfaces.gather<Surface>();
    surface.normal = reflecting_normal(contact.normal, contact.face_normal, to_viewer);
    surface.finish.coat_normal = reflecting_coat_normal(surface.finish, contact.face_normal, to_viewer);
    const FinishLobes lobes = make_finish_lobes(scene.ggx_albedo, surface, to_viewer, splat(1));
    const Real3x3 frame = basis_around(surface.normal);
    const Brdf base = make_brdf(surface, local_view(frame, to_viewer), lobes.base, splat(1));
    return {{frame, contact.face_normal, base}, make_finish_brdf(lobes, brdf_albedo(base))};
}

inline BsdfValue evaluate_bsdf(const FinishedBsdfs& bsdf, const Vec3s& to_light) {
    const Bsdfs& base = bsdf;
    return with_finish(bsdf.finish, bsdf.face_normal, evaluate_bsdf(base, to_light), to_light);
}

inline BsdfSamples sample_bsdf(const FinishedBsdfs& bsdf, const std::array<Floats, 4>& u) {
    const Floats chance = bsdf.finish.chance;
    Floats u_part = u[2];
    const Mask takes_finish = choose_first(u_part, chance);
    const BrdfSample finish = sample_finish(bsdf.finish, bsdf.face_normal, {u[0], u[1]}, u_part);
    const BrdfSample base = sample_brdf(bsdf.brdf, {u[0], u[1]}, u_part);

    const Vec3s direction = pick(takes_finish, finish.direction, bsdf.frame * base.direction);
    const Mask is_mirrored = takes_finish ? finish.is_mirrored : base.is_mirrored;
    const Mask is_kept = takes_finish ? ~finish.is_lost : sides_agree(bsdf, base.direction, direction);
    const BsdfValue parts = evaluate_bsdf(bsdf, direction);
    const Vec3s mirror_weight = pick(takes_finish, finish.mirror_weight, base.mirror_weight * (1 / (1 - chance)));
    const Vec3s weight = pick(is_mirrored, mirror_weight, parts.value * (1 / parts.density));
    return {direction, is_mirrored ? 0 : parts.density,
            pick(is_kept & (is_mirrored | (parts.density > 0)), weight, {})};
}

}  // namespace dewdrop::trace::wide
