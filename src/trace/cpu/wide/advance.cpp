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

    void advance_plain(const SceneView& scene) { scatter_from(scene, contact_at(scene, hits_, to_viewer())); }

    void advance_opaque(const SceneView& scene) {
        std::array<Contact, kLanes> room;
        for (uint32_t lane = 0; lane < live_.size(); ++lane) {
            SET_IN_PLACE(room[lane], trace::contact_at(scene, hits_.at(lane), paths_.at(lane).direction));
            gather_emission(scene, hits_.at(lane), room[lane], batch_.path(live_[lane]));
        }
        const auto contact = [&](uint32_t lane) -> const Contact& { return room[filled(lane)]; };
        const Records<TrianglePoint> points([&](uint32_t lane) -> const TrianglePoint& { return contact(lane).point; });
        const Records<Surface> surfaces([&](uint32_t lane) -> const Surface& { return contact(lane).surface; });
        const Vec3s face_normal = Records<Contact>(contact)[&Contact::face_normal];
        scatter_from(scene, {points[&TrianglePoint::position] + face_normal * points[&TrianglePoint::clearance],
                             face_normal, surfaces[&Surface::normal], surfaces});
    }

private:
    size_t filled(uint32_t lane) const { return std::min<size_t>(lane, live_.size() - 1); }
    uint32_t live_in(uint32_t lane) const { return live_[filled(lane)]; }
    Vec3s to_viewer() const { return paths_[&Path::direction] * splat(-1); }

    void scatter_from(const SceneView& scene, const Contacts& contact) {
        const Bsdfs bsdf = make_bsdf(scene, contact, to_viewer());
        const Samplers source{each_lane([&](uint32_t lane) { return paths_.at(lane).source.seed; }),
                              each_lane([&](uint32_t lane) { return paths_.at(lane).source.reversed_index; })};
        const Words light_sets = 2 * paths_[&Path::steps] + 1;
        const Words bounce_sets = light_sets + 1;
        const Vec3s throughput = paths_[&Path::throughput];
        const std::array<Floats, 4> u = sample_set<4>(scene.sobol, source, bounce_sets);

        if (has_lights(scene.lights)) {
            const LightSamples light = sample_light(scene, contact, sample_set<3>(scene.sobol, source, light_sets),
                                                    sample_key(source, light_sets));
            const BsdfValues scattered = evaluate_bsdf(bsdf, light.direction);
            const Floats weight = light.density > 0 ? 1 / (1 + square(scattered.density / light.density)) : 1;
            store_shadows(contact, light, throughput * scattered.value * light.weight * weight);
        }

        const BsdfSamples chosen = sample_bsdf(bsdf, u);
        const Vec3s carried = throughput * chosen.weight;
        const Floats survival =
            paths_[&Path::bounces] + 1 < kFirstRouletteBounce ? 1 : min(kSurvivalGain * largest(carried), 1);
        store_paths(contact, chosen, select(u[3] < survival, carried * (1 / survival), {}));
    }

    void store_shadows(const Contacts& contact, const LightSamples& light, const Vec3s& radiance) {
        for (uint32_t lane = 0; lane < live_.size(); ++lane) {
            SET_IN_PLACE(batch_.shadows[live_[lane]],
                         ShadowRay{contact.origin[lane], light.distance[lane], light.direction[lane], radiance[lane]});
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
            path.last_normal = contact.face_normal[lane];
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
        Group(batch, live.subspan(first)).advance_opaque(scene);
}

[[gnu::flatten]] void advance_at_plain_surfaces(const SceneView& scene, PathBatch& batch,
                                                std::span<const uint32_t> live) {
    for (size_t first = 0; first < live.size(); first += kLanes) Group(batch, live.subspan(first)).advance_plain(scene);
}

}  // namespace dewdrop::trace::wide
