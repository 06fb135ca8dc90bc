#include "reports.hpp"

#include <algorithm>
#include <array>

#include <dewdrop/crowd.hpp>
#include <dewdrop/eyes.hpp>
#include <dewdrop/projector.hpp>
#include <dewdrop/terrain.hpp>

#include "json.hpp"
#include "label_report.hpp"

namespace dewdrop::cli {
namespace {

using Series = std::map<std::string, std::vector<double>>;

/// Each is one of the values, so a count stays whole.
Json medians_of(const Series& series) {
    constexpr double kLargestExactInteger = 0x1p53;
    Json medians = Json::object();
    for (const auto& [name, unsorted] : series) {
        std::vector<double> values = unsorted;
        std::ranges::sort(values);
        const double median = values[values.size() / 2];
        const bool is_whole = median == std::floor(median) && std::abs(median) < kLargestExactInteger;
        medians[name] = is_whole ? Json(static_cast<int64_t>(median)) : Json(median);
    }
    return medians;
}

/// The camera matrix and the distortion coefficients, in the order that OpenCV's functions take them.
Json describe_for_opencv(const Camera& camera, const Intrinsics& k, const glm::dvec2& center) {
    const Distortion& d = camera.distortion;
    return {{"intrinsics", {k.fx, k.fy, center.x, center.y}},
            {"distortion", camera.projection == Projection::fisheye
                               ? Json{d.k1, d.k2, d.k3, d.k4}
                               : Json{d.k1, d.k2, d.p1, d.p2, d.k3, d.k4, d.k5, d.k6}}};
}

Json describe_camera(const EyeView& view) {
    constexpr std::array kProjections{"perspective", "fisheye", "equirectangular"};
    const Camera& camera = view.camera;
    const glm::dquat& rotation = camera.rotation;
    const glm::dmat4 rows = glm::transpose(Transform{camera.position, rotation}.matrix());
    const Intrinsics intrinsics = Projector(camera, view.size).intrinsics();
    const bool is_parallel = camera.ortho_height > 0;
    const bool is_panorama = camera.projection == Projection::equirectangular;
    Json report{{"projection", is_parallel ? "orthographic" : kProjections.at(size_t(camera.projection))}};
    if (!camera.intrinsics && !is_panorama)
        report[is_parallel ? "ortho_height" : "fov"] = is_parallel ? camera.ortho_height : camera.fov;
    report["intrinsics"] = {
        {"fx", intrinsics.fx}, {"fy", intrinsics.fy}, {"cx", view.principal_point.x}, {"cy", view.principal_point.y}};
    if (!is_parallel && !is_panorama)
        report["opencv"] = describe_for_opencv(camera, intrinsics, view.principal_point - 0.5);
    report.update(
        Json{{"position", json_list(camera.position)},
             {"rotation", {rotation.x, rotation.y, rotation.z, rotation.w}},
             {"camera_to_world", {json_list(rows[0]), json_list(rows[1]), json_list(rows[2]), json_list(rows[3])}},
             {"eye_distance", camera.eye_distance},
             {"convergence", camera.convergence}});
    return report;
}

/// Each eye as a camera of its own, with the corner of its part of the picture.
Json describe_eyes(const Camera& middle, const glm::uvec2& picture, Stereo stereo) {
    Json eyes = Json::object();
    for (const EyeView& view : eye_views(middle, picture, stereo)) {
        Json& eye = eyes[view.eye == Eye::left ? "left" : "right"] = describe_camera(view);
        eye["region"] = {view.corner.x, view.corner.y, view.size.x, view.size.y};
    }
    return eyes;
}

}  // namespace

const std::vector<std::string>& pass_names() {
    static const std::vector<std::string> names{"depth",
                                                "normal",
                                                "albedo",
                                                "diffuse",
                                                "specular",
                                                "ao",
                                                "shadow",
                                                "id",
                                                "motion",
                                                "instance",
                                                "part",
                                                "class",
                                                "position",
                                                "object_position",
                                                "flow_forward",
                                                "flow_backward",
                                                "occluded_forward",
                                                "occluded_backward"};
    return names;
}

std::string stats_report(std::vector<FrameStats> frames) {
    if (frames.size() > 1) frames.erase(frames.begin());
    Series totals, passes;
    for (const FrameStats& frame : frames) {
        totals["frame_ms"].push_back(frame.frame_ms);
        for (const auto& [name, count] : frame.counts) totals[name].push_back(count);
        std::map<std::string, double> summed;  // A pass may run several times in a frame.
        for (const PassTime& pass : frame.passes) summed[pass.name] += pass.milliseconds;
        for (const auto& [name, milliseconds] : summed) passes[name].push_back(milliseconds);
    }
    Json report = medians_of(totals);
    report["device"] = frames.at(0).device;
    report["frames"] = frames.size();
    report["passes"] = medians_of(passes);
    return json_text(report);
}

std::string passes_report(const Snapshot& snapshot, const Frame& frame, Stereo stereo) {
    const uint32_t width = frame.passes.begin()->second.width, height = frame.passes.begin()->second.height;
    Json ids = Json::object();
    const auto list = [&](uint32_t id, const std::string& name) {
        ids[std::to_string(id)] = name.empty() ? "object " + std::to_string(id - 1) : name;
    };
    for (const auto& drawable : *snapshot.drawables) list(drawable->object_id, drawable->name);
    for (const auto& crowd : snapshot.crowds) list(crowd->object_id, crowd->name.empty() ? "crowd" : crowd->name);
    if (snapshot.terrain) ids[std::to_string(snapshot.terrain->object_id)] = "terrain";
    Json report{{"time", snapshot.time},
                {"width", width},
                {"height", height},
                {"camera", describe_camera(eye_views(snapshot.camera, {width, height}).front())},
                {"ids", ids}};
    if (stereo != Stereo::off) report["eyes"] = describe_eyes(snapshot.camera, {width, height}, stereo);
    if (frame.passes.rbegin()->first >= Pass::instance)
        report.update(describe_labels(snapshot, frame.objects, eye_size({width, height}, stereo)));
    return json_text(report);
}

}  // namespace dewdrop::cli
