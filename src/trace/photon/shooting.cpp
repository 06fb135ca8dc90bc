#include "trace/photon/shooting.hpp"

#include <tbb/parallel_for.h>

namespace dewdrop::trace {
namespace {

/// Veach's correction: how much more a shading normal takes of light from `direction` than the face does.
float shading_gain(const vec3& normal, const Contact& contact, const vec3& direction) {
    constexpr float kLeastCosine = 0.02f;
    return max(std::abs(dot(direction, normal)), kLeastCosine) /
           max(std::abs(dot(direction, contact.face_normal)), kLeastCosine);
}

/// A tilted normal's lobes leave out directions from which the face can be seen, so some are chosen about the face.
BsdfSample sample_for_photon(const Contact& contact, const Bsdf& bsdf, vec3 u) {
    if (!has_spread(bsdf) || dot(bsdf.frame[2], contact.face_normal) >= kFlatCosine) return sample_bsdf(bsdf, u);
    const float face_chance = mix(0.05f, 0.4f, diffuse_chance(bsdf));
    BsdfSample chosen{basis_around(contact.face_normal) * sample_cosine(u), 1, vec3(1)};
    if (!choose_first(u.z, face_chance)) chosen = sample_bsdf(bsdf, u);
    if (chosen.density == 0) {
        chosen.weight /= 1 - face_chance;
    } else {
        chosen.density = mix(evaluate_bsdf(bsdf, chosen.direction).density,
                             max(dot(chosen.direction, contact.face_normal), 1e-6f) / kPi, face_chance);
    }
    return chosen;
}

/// Scatters light rather than sight. The reflection model is not symmetric, so a rough surface is evaluated as it is
/// seen from the new direction.
BsdfSample scatter_photon(const SceneView& scene, const Intersection& hit, const Contact& contact, const Bsdf& bsdf,
                          const vec3& toward_source, const vec3& u) {
    BsdfSample chosen = sample_for_photon(contact, bsdf, u);
    if (chosen.crosses_pane || chosen.weight == vec3(0)) return chosen;
    const float leaving_cosine = dot(chosen.direction, contact.face_normal);
    if (chosen.density == 0) {
        if (leaving_cosine < 0) chosen.weight *= square(bsdf.eta);
        chosen.weight *= shading_gain(bsdf.frame[2], contact, toward_source) /
                         shading_gain(bsdf.frame[2], contact, chosen.direction);
        return chosen;
    }
    Contact far_side = leaving_cosine > 0 ? contact : contact_at(scene, hit, -chosen.direction);
    far_side.optics.ior = contact.optics.ior;  // Which is that of the photon's colour.
    const Bsdf seen = make_bsdf(scene, far_side, chosen.direction);
    const float arriving_cosine = max(dot(toward_source, contact.face_normal), 1e-3f);
    chosen.weight =
        evaluate_bsdf(seen, toward_source).value * (std::abs(leaving_cosine) / (arriving_cosine * chosen.density));
    return chosen;
}

void trace_photon(CpuRays& rays, const EmittedPhoton& emitted, const Sampler& sampler, const Volley& volley,
                  Photons& landed) {
    const SceneView& scene = rays.view();
    Path path = make_path(emitted.origin, emitted.direction, sampler);
    path.source_triangle = emitted.source_triangle;
    path.source_instance = emitted.source_instance;
    path.is_sharp = false;  // So that it passes particles.
    while (is_alive(path) && path.bounces <= volley.most_bounces) {
        const Intersection hit = rays.closest(path, false);
        if (hit.triangle == kNone) return;
        Contact contact = contact_at(scene, hit, path.direction);
        disperse(scene, contact, path);
        const Bsdf bsdf = make_bsdf(scene, contact, -path.direction);
        path.throughput *= medium_transmittance(scene, path.medium, hit.distance - path.near);
        const float fading = path.bounces == 0 && emitted.light ? range_fade(*emitted.light, square(hit.distance)) : 1;
        const bool lands =
            volley.kind == PhotonKind::caustic ? path.bounces > 0 && !is_caster(bsdf) : diffuse_chance(bsdf) > 0;
        if (lands) {
            landed.places.push_back({contact.point.position, contact.face_normal});
            // Caustics are read through the surface's own lobes, and the other maps as plain irradiance.
            const vec3& normal = contact.surface.normal;
            float gain = dot(normal, path.direction) < 0 ? shading_gain(normal, contact, path.direction) : 0;
            if (volley.kind == PhotonKind::caustic) gain = 1;
            landed.photons.push_back(
                {emitted.power * path.throughput * (fading * gain), -path.direction, path.bounces});
        }

        const vec4 u = sample_set(scene.sobol, sampler, bounce_set(path));
        const BsdfSample chosen = scatter_photon(scene, hit, contact, bsdf, -path.direction, u);
        if (volley.kind == PhotonKind::caustic && chosen.density > 0 && !is_caster(bsdf)) return;
        follow(hit, contact, bsdf, chosen, path);
        if (!chosen.crosses_pane) path.throughput *= fading;
        // Russian roulette keeps the photons' powers alike.
        const float survival = min(largest(path.throughput), 1.0f);
        if (!(u.w < survival)) return;
        path.throughput /= survival;
    }
}

}  // namespace

Photons shoot_photons(const CpuRays& rays, const ProjectionMap& projection, const Volley& volley) {
    Photons all;
    if (projection.empty()) return all;
    constexpr uint32_t kBatch = 256;
    constexpr uint32_t kMostShotsEach = 8;
    // Far from the sequences of the pixels.
    const uint32_t sequence = kNone - 3 * volley.pass - static_cast<uint32_t>(volley.kind);
    uint32_t shot = 0;
    const auto shoot = [&](uint32_t count) {
        std::vector<Photons> batches((count + kBatch - 1) / kBatch);
        tbb::parallel_for(size_t{0}, batches.size(), [&](size_t batch) {
            CpuRays own_rays = rays;
            for (uint32_t i = 0; i < kBatch; ++i) {
                const Sampler sampler = make_sampler(volley.seed, sequence, shot + batch * kBatch + i);
                const EmittedPhoton emitted = projection.emit(sampler);
                if (largest(emitted.power) > 0) trace_photon(own_rays, emitted, sampler, volley, batches[batch]);
            }
        });
        shot += batches.size() * kBatch;
        for (const Photons& batch : batches) {
            all.places.insert(all.places.end(), batch.places.begin(), batch.places.end());
            all.photons.insert(all.photons.end(), batch.photons.begin(), batch.photons.end());
        }
    };
    // A trial says how many shots it takes.
    shoot(volley.wanted / 32 + 1);
    const double needed = all.photons.empty() ? volley.wanted / 4.0
                                              : 1.0 * volley.wanted * shot / static_cast<double>(all.photons.size());
    shoot(static_cast<uint32_t>(std::clamp<double>(needed - shot, 0, kMostShotsEach * volley.wanted)));
    for (Photon& photon : all.photons) photon.power /= static_cast<float>(shot);
    return all;
}

}  // namespace dewdrop::trace
