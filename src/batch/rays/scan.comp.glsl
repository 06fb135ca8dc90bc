// One thread per ray of a lidar. The rays of a group all belong to one sensor.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "batch/rays/casting.glsl"

void main() {
    LidarImages lidar = parameters.lidar;
    const uint groups = (lidar.ray_count + gl_WorkGroupSize.x - 1u) / gl_WorkGroupSize.x;
    const uint view = LINEAR_GROUP / groups, ray = LINEAR_GROUP % groups * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
    if (view >= parameters.view_count || ray >= lidar.ray_count) return;
    const uint sensor = parameters.first_view + view;
    enter_slot(sensor / lidar.sensor_count);
    this_view = 0u;

    const mat4x3 pose = pose_in(kLidarPoses, sensor % lidar.sensor_count);
    const vec3 direction = normalize(mat3(pose) * vector_in(kLidarDirections, ray));
    const RayHit hit = cast_segment(RaySegment(pose[3], direction, lidar.near, lidar.far, 0), false, 0.5);
    float away = 0;
    uint id = 0u;
    vec3 normal = vec3(0);
    if (hit.triangle != kNoIndex) {
        BodyTriangle triangle = triangle_of(hit);
        away = hit.distance;
        id = triangle.own.ids.x;
        normal = faceforward(triangle.front, direction, triangle.front);
    }
    const uint index = view * lidar.ray_count + ray;
    lidar.distances.at[index] = away;
    lidar.ids.at[index] = id;
    write_vector(lidar.normals, index, normal);
}
