#pragma once

#include <map>
#include <string>

#include <dewdrop/camera.hpp>

namespace dewdrop::test {

constexpr glm::uvec2 kLensPictureSize(96, 64);

/// One of each kind, by name, for a picture of kLensPictureSize. All stand at the origin, tilted and rolled.
inline std::map<std::string, Camera> every_lens() {
    std::map<std::string, Camera> cameras{
        {"off centre", {.intrinsics = Intrinsics{80, 81, 40.2, 36.7}}},
        {"oblong pixels", {.intrinsics = Intrinsics{70, 100, 47.5, 31.5}}},
        {"barrel", {.intrinsics = Intrinsics{70, 70, 49, 30}, .distortion = {-0.25, 0.08, 0.01, -0.005}}},
        {"pincushion", {.fov = 50, .distortion = {0.3, 0.1, 0, 0, 0.02, 0.05}}},
        {"circular fisheye", {.fov = 220, .projection = Projection::fisheye}},
        {"calibrated fisheye",
         {.projection = Projection::fisheye, .intrinsics = Intrinsics{34, 35, 46, 33}, .distortion = {0.03, -0.004}}},
        {"panorama", {.projection = Projection::equirectangular}}};
    for (auto& [name, camera] : cameras) camera.rotation = glm::normalize(glm::dquat(1, 0.1, 0.2, -0.15));
    return cameras;
}

}  // namespace dewdrop::test
