#pragma once

#include <memory>

#include <embree3/rtcore.h>

#include "trace/accel/query.hpp"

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

private:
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
