#include "io/scene_file/sections.hpp"

namespace dewdrop::scene_file {
namespace {

constexpr Range kFieldOfView{0, 179, true};

std::vector<CameraKey> read_camera_path(const Value& list) {
    std::vector<CameraKey> keys;
    for (const Value& table : list.items()) {
        CameraKey key{table["time"].number(), table["position"].vector<3>()};
        table["target"].read(key.target);
        table["fov"].read(key.fov, kFieldOfView);
        if (!keys.empty() && key.time <= keys.back().time) table["time"].fail("it must be later than the key before");
        keys.push_back(key);
    }
    return keys;
}

}  // namespace

void read_camera(const Value& table, Assets& /*assets*/, Scene& scene) {
    SceneCamera& camera = scene.camera;
    table["node"].read(camera.node);
    table["position"].read(camera.position);
    table["target"].read(camera.target);
    table["rotation"].read(camera.rotation);
    if (table["up"]) camera.up = table["up"].direction();
    table["fov"].read(camera.fov, kFieldOfView);
    table["ortho_height"].read(camera.ortho_height, kNotNegative);
    table["near"].read(camera.near, kNotNegative);
    table["eye_distance"].read(camera.eye_distance, kNotNegative);
    table["convergence"].read(camera.convergence, kPositive);
    camera.on_terrain = read_on_terrain(table, scene, false);
    table["orbit"].read(camera.orbit);
    camera.path = read_camera_path(table["path"]);
    if (camera.target && camera.target == camera.position) table["target"].fail("it is at the camera's position");
    if (camera.target && camera.rotation) table["rotation"].fail("give a target or a rotation, not both");
}

}  // namespace dewdrop::scene_file
