#pragma once

#include "trace/cpu/path_tracer.hpp"
#include "trace/photon/photon_maps.hpp"

namespace dewdrop::trace {

struct PhotonOptions {
    uint32_t photons = 0;  ///< See TraceOptions.
    bool progressive = false;
};

/// Photon mapping after Jensen. Direct light and specular paths are ray traced, caustics are read from their own map,
/// and each sample's bounce is a final gather ray into the global map. Every few samples get new maps.
class PhotonMapper : public CpuPathTracer {
public:
    /// `scene` and `lights` must outlive it.
    PhotonMapper(const CpuRays& rays, const TraceScene& scene, const LightTables& lights, const PhotonOptions& options)
        : CpuPathTracer(rays), scene_(scene), lights_(lights), options_(options) {}

    void start(const PathSettings& settings, PixelList pixels) override;
    uint32_t prepare(uint32_t first_sample) override;
    void report(FrameStats& stats) const override;

private:
    struct Walk;

    void finish_paths(CpuRays& rays, PathBatch& batch) const override;
    void visit(const Intersection& hit, Path& path, Walk& walk, ShadowRay& shadow) const;
    bool gather_from_global_map(const Contact& contact, Bsdf& bsdf, Path& path, const Walk& walk) const;
    void gather_caustics(const Contact& contact, const Bsdf& bsdf, Path& path, const Walk& walk) const;

    const TraceScene& scene_;
    const LightTables& lights_;
    PhotonOptions options_;

    std::optional<ProjectionMap> toward_casters_;
    std::optional<ProjectionMap> toward_scene_;
    uint32_t pass_ = kNone;
    CausticMap caustics_;
    GlobalMap global_;
    double mapping_ms_ = 0;
};

}  // namespace dewdrop::trace
