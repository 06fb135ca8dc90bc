#include "trace/photon/photon_mapper.hpp"

#include "trace/stopwatch.hpp"

namespace dewdrop::trace {
namespace {

constexpr uint32_t kSamplesPerPass = 16;
constexpr uint32_t kPhotonsPerSite = 12;
/// A caustic varies little within a pixel and is slow to estimate, so after the first few samples only one in this
/// many reads the map.
constexpr uint32_t kSamplesPerCausticEstimate = 8;
/// The widest that a caustic is blurred, as a share of the picture's height.
constexpr float kWidestCausticBlur = 0.02f;
/// With fewer bounces than this, the map's own must be counted exactly.
constexpr uint32_t kAmpleBounces = 16;

bool all_cast_shadows(const LightTables& lights) {
    const auto casts = [](const auto& light) { return light.casts_shadows != 0; };
    return std::ranges::all_of(lights.points, casts) && std::ranges::all_of(lights.suns, casts);
}

void remove_diffuse(Bsdf& bsdf) {
    if (shows_finish(bsdf)) bsdf.finish.chance = min(bsdf.finish.chance / max(1 - diffuse_chance(bsdf), 1e-30f), 1.0f);
    const float specular_chance = bsdf.opaque.specular_chance * (1 - bsdf.glass_chance);
    bsdf.glass_chance /= max(bsdf.glass_chance + specular_chance, 1e-30f);
    bsdf.opaque.diffuse = vec3(0);
    bsdf.opaque.diffuse_chance = 0;
    bsdf.opaque.specular_chance = specular_chance > 0 ? 1 : 0;
}

}  // namespace

/// What a path from the camera has been through.
struct PhotonMapper::Walk {
    float caustic_weight = 1;
    float metres = 0;
    float footprint = 0;        ///< Square metres over which its bounces have spread it.
    bool has_caustics = false;  ///< The last surface that spread it got its caustics from the map,
    bool is_caustic = false;    ///< and it has met only casters since, so any light that it finds is counted already.
};

void PhotonMapper::start(const PathSettings& settings, PixelList pixels) {
    CpuPathTracer::start(settings, pixels);
    mapping_ms_ = 0;
    pass_ = kNone;
    if (settings.result != kOutputRadiance) return;
    const PhotonTargets targets = find_targets(scene_, rays(), settings);
    const auto project = [&](std::optional<ProjectionMap>& projection, std::vector<Sphere> spheres) {
        // By radius is halfway between giving all photons the same power and giving all targets the same number.
        std::vector<float> shares;
        shares.reserve(spheres.size() + targets.seen.size());
        for (const Sphere& sphere : spheres) shares.push_back(sphere.radius);
        const float widest = shares.empty() ? 0 : std::ranges::max(shares);
        for (const Sphere& sphere : targets.seen) {
            const auto dwarfs = [&](const Sphere& other) {
                return other.radius > 2 * sphere.radius && glm::distance(other.center, sphere.center) < other.radius;
            };
            if (std::ranges::none_of(spheres, dwarfs)) continue;
            spheres.push_back(sphere);
            shares.push_back(2 * widest);
        }
        projection.emplace(rays().view(), lights_, targets.scene, std::move(spheres), shares);
    };
    project(toward_casters_, targets.casters);
    project(toward_scene_, {targets.scene});
}

uint32_t PhotonMapper::prepare(uint32_t first_sample) {
    const uint32_t pass = first_sample / kSamplesPerPass;
    if (pass != pass_ && settings().bounces > 1 && settings().result == kOutputRadiance) {
        const Stopwatch timer;
        pass_ = pass;
        // Slowly enough for the noise to vanish along with the blur (Knaus and Zwicker 2011).
        const float shrink = options_.progressive ? 1 / std::cbrt(static_cast<float>(pass + 1)) : 1;
        const uint32_t pixels = settings().width * settings().height;
        const auto count = [&](uint32_t suited) { return options_.photons > 0 ? options_.photons : suited; };
        const auto shoot = [&](const ProjectionMap& projection, PhotonKind kind, uint32_t wanted,
                               uint32_t most_bounces) {
            return shoot_photons(rays(), projection, {kind, wanted, most_bounces, settings().seed, pass});
        };
        const uint32_t caustic_count = count(std::clamp(2 * pixels, 1U << 15, 1U << 21));
        caustics_ = {shoot(*toward_casters_, PhotonKind::caustic, caustic_count, settings().bounces - 1), shrink};
        if (all_cast_shadows(lights_)) {
            const uint32_t global_count = count(std::clamp(pixels, 1U << 16, 1U << 19));
            const Photons sites =
                shoot(*toward_scene_, PhotonKind::site, global_count / kPhotonsPerSite, settings().bounces - 2);
            global_ = {shoot(*toward_scene_, PhotonKind::global, global_count, settings().bounces - 2), sites.places,
                       shrink};
        }
        mapping_ms_ += timer.milliseconds();
    }
    return kSamplesPerPass - first_sample % kSamplesPerPass;
}

/// Takes the diffuse part out of `bsdf` if the map can stand in for it.
bool PhotonMapper::gather_from_global_map(const Contact& contact, Bsdf& bsdf, Path& path, const Walk& walk) const {
    if (walk.footprint == 0 || diffuse_chance(bsdf) == 0) return false;
    if (path.bounces != 1 && settings().bounces < kAmpleBounces) return false;
    const std::optional<vec3> irradiance =
        global_.irradiance({contact.point.position, contact.face_normal}, walk.footprint);
    if (!irradiance) return false;
    gather(path, path.throughput * bsdf.opaque.diffuse * *irradiance / kPi);
    remove_diffuse(bsdf);
    return true;
}

void PhotonMapper::gather_caustics(const Contact& contact, const Bsdf& bsdf, Path& path, const Walk& walk) const {
    if (walk.caustic_weight == 0 || caustics_.size() == 0) return;
    const float picture_height = settings().height * metres_per_pixel(settings(), walk.metres);
    gather(path, path.throughput * walk.caustic_weight *
                     caustics_.radiance({contact.point.position, contact.face_normal}, bsdf,
                                        kWidestCausticBlur * picture_height, settings().bounces - path.bounces - 1));
}

void PhotonMapper::visit(const Intersection& hit, Path& path, Walk& walk, ShadowRay& shadow) const {
    const SceneView& scene = rays().view();
    if (!walk.is_caustic) gather_sized_lights(scene, hit, path);
    if (sees_background(scene, settings(), path, hit)) {
        if (!walk.is_caustic) leave_scene(scene, settings(), path);
        path.throughput = vec3(0);
        return;
    }
    Contact contact = contact_at(scene, hit, path.direction);
    const bool is_shown = arrive(scene, settings(), hit, contact, path);
    walk.metres += hit.distance - (path.steps > 0 ? path.near : 0);
    if (path.last_density > 0) walk.footprint = max(walk.footprint, square(hit.distance) / path.last_density);
    if (is_shown && !walk.is_caustic) gather_emission(scene, hit, contact, path);
    disperse(scene, contact, path);
    Bsdf bsdf = make_bsdf(scene, contact, -path.direction);
    if (!is_shown || path.bounces >= settings().bounces) return cross_or_end(hit, contact, bsdf, path);

    // The maps hold only what arrives on one side, so a surface that lets light through is ray traced.
    const bool casts = is_caster(bsdf);
    const bool reads_maps = !casts && receiving_normal(contact, bsdf) != vec3(0);
    const bool reads_caustics = reads_maps && !gather_from_global_map(contact, bsdf, path, walk);
    if (reads_caustics) gather_caustics(contact, bsdf, path, walk);
    if (is_black(bsdf)) {
        path.throughput = vec3(0);
        return;
    }
    if (!casts || !walk.has_caustics) shadow = connect_to_light(scene, contact, bsdf, path);

    const uint32_t bounces = path.bounces;
    scatter(scene, hit, contact, bsdf, path);
    if (path.bounces == bounces) return;
    const bool is_specular = casts || path.last_density == 0;
    walk.is_caustic = is_specular && walk.has_caustics;
    if (!is_specular) walk.has_caustics = reads_caustics;
}

void PhotonMapper::finish_paths(CpuRays& rays, PathBatch& batch) const {
    std::array<Walk, PathBatch::kCapacity> walks;
    for (uint32_t i = 0; i < batch.size(); ++i) {
        const Sampler& source = batch.paths[i].source;
        if (const uint32_t sample = reverse_bits(source.reversed_index); sample >= kSamplesPerCausticEstimate) {
            walks[i].caustic_weight =
                (sample + source.seed) % kSamplesPerCausticEstimate == 0 ? kSamplesPerCausticEstimate : 0;
        }
    }
    for (; batch.size() > 0; batch.finish_step(rays)) {
        batch.find_hits(rays);
        for (uint32_t i = 0; i < batch.size(); ++i)
            visit(batch.hits[i], batch.path(i), walks[batch.place(i)], batch.shadows[i]);
    }
}

void PhotonMapper::report(FrameStats& stats) const {
    CpuPathTracer::report(stats);
    stats.passes.push_back({"photon maps", mapping_ms_});
    stats.counts["caustic_photons"] = static_cast<double>(caustics_.size());
    stats.counts["global_photons"] = static_cast<double>(global_.photon_count());
}

}  // namespace dewdrop::trace
