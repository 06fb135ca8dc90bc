// The entry points inline all that they call, so that no inline function compiled for AVX2 is left for the linker to
// choose for other callers.
#include "trace/cpu/wide/advance.hpp"

#include "trace/cpu/wide/bsdf.hpp"
#include "trace/cpu/wide/lights.hpp"

namespace dewdrop::trace::wide {
namespace {

/// Up to eight of a batch's live paths. Spare lanes repeat the last.
class Group {
public:
    Group(PathBatch& batch, std::span<const uint32_t> live)
        : batch_(batch),
          live_(live.first(std::min<size_t>(live.size(), kLanes))),
          paths_([&](uint32_t lane) -> const Path& { return batch.path(live_in(lane)); }),
          hits_([&](uint32_t lane) -> const Intersection& { return batch.hits[live_in(lane)]; }) {}

    void advance_untextured(const SceneView& scene) {
        scatter_from<make_bsdf>(scene, contact_at(scene, hits_, to_viewer()));
    }

    template <auto MakeBsdf>
    void advance_opaque(const SceneView& scene) {
        std::array<Contact, kLanes> room;
        for (uint32_t lane = 0; lane < live_.size(); ++lane) {
            SET_IN_PLACE(room[lane], trace::contact_at(scene, hits_.at(lane), paths_.at(lane).direction));
            gather_emission(scene, hits_.at(lane), room[lane], batch_.path(live_[lane]));
        }
        const auto contact = [&](uint32_t lane) -> const Contact& { return room[filled(lane)]; };
        const Records<TrianglePoint> points([&](uint32_t lane) -> const TrianglePoint& { return contact(lane).point; });
        const Records<shading::Surface> surfaces([&](uint32_t lane) -> const auto& { return contact(lane).surface; });
        const Vec3s face_normal = Records<Contact>(contact)[&Contact::face_normal];
        scatter_from<MakeBsdf>(
            scene, {points[&TrianglePoint::position] + face_normal * points[&TrianglePoint::clearance], face_normal,
                    surfaces[&shading::Surface::normal], surfaces, Records<Contact>(contact)[&Contact::smooth_normal]});
    }

private:
    size_t filled(uint32_t lane) const { return std::min<size_t>(lane, live_.size() - 1); }
    uint32_t live_in(uint32_t lane) const { return live_[filled(lane)]; }
    Vec3s to_viewer() const { return paths_[&Path::direction] * splat(-1); }

    template <auto MakeBsdf>
    void scatter_from(const SceneView& scene, const Contacts& contact) {
        auto bsdf = MakeBsdf(scene, contact, to_viewer());
        const Sampler source{each_lane([&](uint32_t lane) { return paths_.at(lane).source.seed; }),
                             each_lane([&](uint32_t lane) { return paths_.at(lane).source.reversed_index; })};
        const Words light_sets = 2 * paths_[&Path::steps] + 1;
        const Words bounce_sets = light_sets + 1;
        const Vec3s throughput = paths_[&Path::throughput];
        const std::array<Floats, 4> u = sample_set<4>(scene.sobol, source, bounce_sets);

        if (has_lights(scene.lights)) {
            const LightSample light =
                sample_light(scene, {contact.origin, contact.smooth_normal},
                             sample_set<3>(scene.sobol, source, light_sets), sample_key(source, light_sets));
            const Floats rise = dot(light.direction, contact.face_normal);
            const Mask grazes = (rise < kGrazingCosine) & (dot(light.direction, contact.smooth_normal) > 0) &
                                (dot(contact.face_normal, contact.smooth_normal) < kFlatCosine);
            const Mask is_beneath = grazes & (rise <= 0);
            bsdf.face_normal = pick(is_beneath, contact.smooth_normal, contact.face_normal);
            const BsdfValue scattered = evaluate_bsdf(bsdf, light.direction);
            bsdf.face_normal = contact.face_normal;
            const Floats weight =
                (light.density > 0) & ~is_beneath ? power_heuristic(light.density, scattered.density) : 1;
            store_shadows(contact, light, throughput * scattered.value * light.weight * weight);
            if (any_lane(grazes)) lift_shadows(scene, contact, grazes);
        }

        const BsdfSamples chosen = sample_bsdf(bsdf, u);
        const Vec3s carried = throughput * chosen.weight;
        const Floats survival =
            paths_[&Path::bounces] + 1 < kFirstRouletteBounce ? 1 : min(kSurvivalGain * largest(carried), 1);
        store_paths(contact, chosen, pick(u[3] < survival, carried * (1 / survival), {}));
    }

    void store_shadows(const Contacts& contact, const LightSample& light, const Vec3s& radiance) {
        for (uint32_t lane = 0; lane < live_.size(); ++lane) {
            SET_IN_PLACE(batch_.shadows[live_[lane]],
                         ShadowRay{contact.origin[lane], light.distance[lane], light.direction[lane], radiance[lane]});
        }
    }

    void lift_shadows(const SceneView& scene, const Contacts& contact, Mask lanes) {
        for (uint32_t lane = 0; lane < live_.size(); ++lane) {
            if (lanes[lane] == 0) continue;
            lift_off_facet(scene, hits_.at(lane), contact.face_normal[lane], contact.smooth_normal[lane],
                           batch_.shadows[live_[lane]]);
        }
    }

    void store_paths(const Contacts& contact, const BsdfSamples& chosen, const Vec3s& throughput) {
        for (uint32_t lane = 0; lane < live_.size(); ++lane) {
            Path& path = batch_.path(live_[lane]);
            path.origin = contact.origin[lane];
            path.near = 0;
            path.direction = chosen.direction[lane];
            path.source_triangle = hits_.at(lane).triangle;
            path.source_instance = hits_.at(lane).instance;
            path.throughput = throughput[lane];
            path.last_normal = contact.smooth_normal[lane];
            path.last_density = chosen.density[lane];
            path.is_sharp &= chosen.density[lane] == 0;
            ++path.bounces;
            ++path.steps;
        }
    }

    PathBatch& batch_;
    std::span<const uint32_t> live_;
    Records<Path> paths_;
    Records<Intersection> hits_;
};

}  // namespace

[[gnu::flatten]] void advance_at_opaque_surfaces(const SceneView& scene, PathBatch& batch,
                                                 std::span<const uint32_t> live) {
    for (size_t first = 0; first < live.size(); first += kLanes)
        Group(batch, live.subspan(first)).advance_opaque<make_bsdf>(scene);
}

[[gnu::flatten]] void advance_at_finished_surfaces(const SceneView& scene, PathBatch& batch,
                                                   std::span<const uint32_t> live) {
    for (size_t first = 0; first < live.size(); first += kLanes)
        Group(batch, live.subspan(first)).advance_opaque<make_finished_bsdf>(scene);
}

[[gnu::flatten]] void advance_at_untextured_surfaces(const SceneView& scene, PathBatch& batch,
                                                     std::span<const uint32_t> live) {
    for (size_t first = 0; first < live.size(); first += kLanes)
        Group(batch, live.subspan(first)).advance_untextured(scene);
}

}  // namespace dewdrop::trace::wide
