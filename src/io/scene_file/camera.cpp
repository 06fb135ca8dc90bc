#include <algorithm>

#include "io/scene_file/sections.hpp"

namespace dewdrop::scene_file {
namespace {

constexpr std::string_view kProjections[] = {"perspective", "fisheye", "equirectangular"};

Range fov_range(const SceneCamera& camera) {
    return {0, camera.projection == Projection::fisheye ? 360.0 : 179.0, true};
}

std::vector<CameraKey> read_camera_path(const Value& list, const SceneCamera& camera) {
    std::vector<CameraKey> keys;
    for (const Value& table : list.items()) {
        CameraKey& key = add_key(table, keys);
        const Value position = table["position"];
        const bool stays = !position && (camera.position || camera.attachment);
        key.position = stays ? camera.position.value_or(glm::dvec3(0)) : position.vector<3>();
        table["target"].read(key.target);
        table["rotation"].read(key.rotation);
        table["fov"].read(key.fov, fov_range(camera));
        if (key.target && key.rotation) table["rotation"].fail("give a target or a rotation, not both");
        if (key.fov && camera.intrinsics) table["fov"].fail("the intrinsics decide the field of view; leave it out");
    }
    return keys;
}

std::optional<Intrinsics> read_intrinsics(const Value& list, const Value& resolution) {
    if (!list) {
        if (resolution) resolution.fail("it is the size that `intrinsics` are for; give those, or use render.size");
        return std::nullopt;
    }
    const glm::dvec4 numbers = list.vector<4>({-1e9, 1e9});
    if (!(numbers[0] > 0 && numbers[1] > 0))
        list.fail("the focal lengths are {} and {}; expected [fx, fy, cx, cy] with fx and fy above 0", numbers[0],
                  numbers[1]);
    const glm::uvec2 size = resolution ? resolution.whole(resolution.vector<2>({1, 16384})) : glm::dvec2(0);
    return Intrinsics{numbers[0], numbers[1], numbers[2], numbers[3], size.x, size.y};
}

Distortion read_distortion(const Value& list, Projection projection) {
    if (!list) return {};
    const size_t count = list.items().size();
    if (projection == Projection::fisheye && count != 4) list.fail("expected a fisheye's [k1, k2, k3, k4]");
    if (count != 4 && count != 5 && count != 8)
        list.fail("expected [k1, k2, p1, p2], which k3, or k3, k4, k5 and k6, may follow");
    std::vector<double> k = list.numbers(count, {-1e9, 1e9});
    if (projection == Projection::fisheye) return {.k1 = k[0], .k2 = k[1], .k3 = k[2], .k4 = k[3]};
    k.resize(8);
    return {k[0], k[1], k[2], k[3], k[4], k[5], k[6], k[7]};
}

void read_lens(const Value& table, SceneCamera& camera) {
    if (const Value projection = table["projection"]) projection.read_choice(camera.projection.emplace(), kProjections);
    table["fov"].read(camera.fov, fov_range(camera));
    table["ortho_height"].read(camera.ortho_height, kNotNegative);
    camera.intrinsics = read_intrinsics(table["intrinsics"], table["resolution"]);
    camera.distortion = read_distortion(table["distortion"], camera.projection.value_or(Projection::perspective));
    table["near"].read(camera.near, kNotNegative);
    table["far"].read(camera.far, kNotNegative);
    table["eye_distance"].read(camera.eye_distance, kNotNegative);
    table["convergence"].read(camera.convergence, kPositive);
}

void read_blur(const Value& table, SceneCamera& camera) {
    table["f_number"].read(camera.f_number, kNotNegative);
    table["sensor_height"].read(camera.sensor_height, kPositive);
    table["shutter"].read(camera.shutter, {0, 3600});
    const Value focus = table["focus"];
    if (focus.is_text()) {
        camera.focus = {focus.text()};
    } else if (focus.is_table()) {
        camera.focus = read_attachment(focus);
    } else {
        focus.read(camera.focus_distance, kPositive);
    }
}

void check_lens(const Value& table, const SceneCamera& camera) {
    const bool is_parallel = camera.ortho_height > 0;
    if (is_parallel && camera.projection.value_or(Projection::perspective) != Projection::perspective)
        table["ortho_height"].fail("a fisheye or a panorama is not a parallel projection; leave it out");
    for (const char* key : {"intrinsics", "distortion"}) {
        if (table[key] && (is_parallel || camera.projection == Projection::equirectangular))
            table[key].fail("only a perspective or a fisheye camera has it; leave it out");
    }
    if (camera.f_number > 0 &&
        (is_parallel || camera.projection.value_or(Projection::perspective) != Projection::perspective))
        table["f_number"].fail("only a perspective camera has depth of field; leave it out");
    if (table["focus"] && !table["f_number"])
        table["focus"].fail("without an f_number all is sharp; add one, such as 2.8");
    if (camera.far > 0 && camera.far <= camera.near) table["far"].fail("it must be beyond `near`, or 0 for no limit");
}

SceneCamera read_one_camera(const Value& table, const Scene& scene) {
    SceneCamera camera;
    table["name"].read(camera.name);
    table["node"].read(camera.node);
    camera.attachment = read_attachment(table["attach"]);
    table["position"].read(camera.position);
    table["target"].read(camera.target);
    table["rotation"].read(camera.rotation);
    if (table["up"]) camera.up = table["up"].direction();
    for (const Value& name : table["subject"].one_or_more()) camera.subject.push_back(name.text());
    read_lens(table, camera);
    read_blur(table, camera);
    camera.on_terrain = read_on_terrain(table, scene, false);
    table["orbit"].read(camera.orbit);
    camera.path = read_camera_path(table["path"], camera);

    check_lens(table, camera);
    if (camera.target && camera.target == camera.position) table["target"].fail("it is at the camera's position");
    if (camera.target && camera.rotation) table["rotation"].fail("give a target or a rotation, not both");
    if (camera.attachment && camera.on_terrain)
        table["on_terrain"].fail("an attached camera goes where its object does");
    return camera;
}

}  // namespace

void read_cameras(const Value& tables, Assets& /*assets*/, Scene& scene) {
    const std::vector<Value> entries = tables.one_or_more();
    if (entries.empty()) return;
    std::vector<SceneCamera> cameras;
    for (const Value& table : entries) {
        SceneCamera camera = read_one_camera(table, scene);
        if (entries.size() > 1 && camera.name.empty()) table["name"].fail("each of several cameras needs a name");
        if (std::ranges::count(cameras, camera.name, &SceneCamera::name) > 0)
            table["name"].fail("an earlier camera is also named \"{}\"", camera.name);
        cameras.push_back(std::move(camera));
    }
    scene.camera = cameras.front();
    scene.other_cameras.assign(cameras.begin() + 1, cameras.end());
}

}  // namespace dewdrop::scene_file
