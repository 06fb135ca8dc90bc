#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include <embree3/rtcore.h>

#include "accel/query.hpp"

namespace dewdrop::trace {

/// A Geometry's merged shape in Embree, at its default settings: the oracle in tests and the peer in benchmarks.
class EmbreeScene {
public:
    EmbreeScene(RTCDevice device, const Geometry& geometry, RTCSceneFlags flags = RTC_SCENE_FLAG_NONE)
        : scene_(rtcNewScene(device), rtcReleaseScene), positions_(geometry.positions) {
        // Embree reads sixteen bytes of the last vertex.
        positions_.emplace_back(0);
        RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, positions_.data(), 0,
                                   sizeof(vec3), geometry.positions.size());
        rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, geometry.triangles.data(), 0,
                                   sizeof(Triangle), geometry.triangles.size());
        rtcCommitGeometry(mesh);
        rtcAttachGeometry(scene_.get(), mesh);
        rtcReleaseGeometry(mesh);
        rtcSetSceneFlags(scene_.get(), flags);
    }

    void build() { rtcCommitScene(scene_.get()); }

    Intersection closest(const Query& query) const {
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        RTCRayHit found;
        found.ray = ray_of(query);
        found.hit.geomID = found.hit.primID = RTC_INVALID_GEOMETRY_ID;
        found.hit.u = found.hit.v = 0;
        rtcIntersect1(scene_.get(), &context, &found);
        return {found.ray.tfar, found.hit.u, found.hit.v, found.hit.primID, kNone};
    }

    bool any(const Query& query) const {
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        RTCRay ray = ray_of(query);
        rtcOccluded1(scene_.get(), &context, &ray);
        return ray.tfar < 0;
    }

    /// Through rtcIntersect1M or rtcOccluded1M. Writes each ray's distance, or for `any_hit` whether it is blocked.
    void trace_stream(std::span<const Query> queries, bool any_hit, Bundle bundle, float* results) const {
        RTCIntersectContext context = context_for(bundle);
        std::array<RTCRayHit, 1024> stream;
        for (size_t first = 0; first < queries.size(); first += stream.size()) {
            const auto count = static_cast<uint32_t>(std::min(stream.size(), queries.size() - first));
            for (uint32_t i = 0; i < count; ++i) {
                stream[i].ray = ray_of(queries[first + i]);
                stream[i].hit.geomID = RTC_INVALID_GEOMETRY_ID;
            }
            any_hit ? rtcOccluded1M(scene_.get(), &context, &stream[0].ray, count, sizeof(RTCRayHit))
                    : rtcIntersect1M(scene_.get(), &context, stream.data(), count, sizeof(RTCRayHit));
            for (uint32_t i = 0; i < count; ++i) *results++ = any_hit ? stream[i].ray.tfar < 0 : stream[i].ray.tfar;
        }
    }

    /// The same through rtcIntersect8 or rtcOccluded8.
    void trace_packets(std::span<const Query> queries, bool any_hit, Bundle bundle, float* results) const {
        constexpr size_t kWidth = 8;
        RTCIntersectContext context = context_for(bundle);
        for (size_t first = 0; first < queries.size(); first += kWidth) {
            const size_t count = std::min(kWidth, queries.size() - first);
            alignas(32) std::array<int, kWidth> valid{};
            RTCRayHit8 packet;
            RTCRay8& rays = packet.ray;
            for (size_t i = 0; i < kWidth; ++i) {
                const Query& query = queries[first + std::min(i, count - 1)];
                valid[i] = i < count ? -1 : 0;
                std::tie(rays.org_x[i], rays.org_y[i], rays.org_z[i], rays.tnear[i]) =
                    std::tie(query.origin.x, query.origin.y, query.origin.z, query.near);
                std::tie(rays.dir_x[i], rays.dir_y[i], rays.dir_z[i], rays.tfar[i]) =
                    std::tie(query.direction.x, query.direction.y, query.direction.z, query.far);
                rays.time[i] = 0;
                rays.flags[i] = rays.id[i] = 0;
                rays.mask[i] = packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
            }
            any_hit ? rtcOccluded8(valid.data(), scene_.get(), &context, &rays)
                    : rtcIntersect8(valid.data(), scene_.get(), &context, &packet);
            for (size_t i = 0; i < count; ++i) *results++ = any_hit ? rays.tfar[i] < 0 : rays.tfar[i];
        }
    }

private:
    static RTCIntersectContext context_for(Bundle bundle) {
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        if (bundle == Bundle::coherent) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
        return context;
    }

    static RTCRay ray_of(const Query& query) {
        const vec3& from = query.origin;
        const vec3& along = query.direction;
        return {from.x, from.y, from.z, query.near, along.x, along.y, along.z, 0, query.far, kNone, 0, 0};
    }

    std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_;
    std::vector<vec3> positions_;
};

inline std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> make_embree_device() {
    return {rtcNewDevice(nullptr), rtcReleaseDevice};
}

}  // namespace dewdrop::trace
