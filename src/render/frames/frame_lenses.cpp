#include "render/frames/frame_lenses.hpp"

#include "render/eyes.hpp"
#include "render/resampling/faces.hpp"
#include "render/resampling/resampling.h"

namespace dewdrop::render {
namespace {

using Model = shading::precise::CameraModel;

/// The earlier camera, if motion from it has a meaning. Another calibration, which may not even suit this picture, is
/// another camera and not a zoom.
Camera comparable_camera(const Camera& before, const Camera& camera) {
    const bool is_same_kind = (before.ortho_height > 0) == (camera.ortho_height > 0) &&
                              before.projection == camera.projection && before.distortion == camera.distortion &&
                              before.intrinsics.has_value() == camera.intrinsics.has_value();
    if (!is_same_kind) return camera;
    Camera result = before;
    if (camera.distortion != Distortion()) result.intrinsics = camera.intrinsics;
    return result;
}

std::vector<EyeFace> resampled_faces(gpu::Device& device, const Model& camera, Resampling record, const Bounds& scene) {
    const std::vector<Face> faces = plan_faces(camera, record.size);
    for (const Face& face : faces) record.faces |= 1U << face.side;
    std::vector<EyeFace> result;
    for (const Face& face : faces) {
        const double focal_length = face.pinhole.focal_length.y;
        const double rows = record.size.y * focal_length / camera.focal_length.y;
        record.face = face.side;
        // A slope of 1 keeps ambient occlusion within the faces' guard bands.
        record.occlusion_rows = float(sees_around(camera) ? std::min(rows, focal_length) : rows);
        const Lens lens = lens_of(face.pinhole, face.size, scene);
        result.push_back({lens, lens, device.upload(std::span(&record, 1))});
    }
    return result;
}

}  // namespace

FrameLenses::FrameLenses(gpu::Device& device, const Snapshot& snapshot, const RenderOptions& options,
                         const Bounds& scene)
    : size(eye_size({options.width, options.height}, options.stereo)) {
    const Camera& camera = snapshot.camera;
    const Camera before = comparable_camera(options.motion_from->camera, camera);
    const Model model = shading::model_of(camera, size);
    const std::vector<Model> models = eye_models(model, camera, options.stereo);
    const Model model_before = before == camera ? model : shading::model_of(before, size);
    const std::vector<Model> models_before = eye_models(model_before, before, options.stereo);

    is_resampled = needs_resampling(model);
    for (size_t eye = 0; eye < models.size(); ++eye) {
        if (is_resampled) {
            const Resampling record{.camera = shading::relative_to(models[eye], model.position),
                                    .camera_before = shading::relative_to(models_before[eye], model.position),
                                    .size = size,
                                    .blank_alpha = snapshot.environment.transparent ? 0.0f : 1.0f};
            eyes.push_back(resampled_faces(device, models[eye], record, scene));
        } else {
            eyes.push_back({{lens_of(models[eye], size, scene), lens_of(models_before[eye], size, scene)}});
        }
        for (EyeFace& face : eyes.back()) face.lens.detail_error = options.detail_error;
    }

    aperture_radius = shading::aperture_radius(camera, size);
    focus_distance = camera.focus_distance;
    if (aperture_radius > 0) centered_eyes = eyes;

    middle = is_resampled ? eyes.front().front().lens : lens_of(model, size, scene);
    middle_before = is_resampled ? middle : lens_of(model_before, size, scene);
    middle.detail_error = options.detail_error;
    if (!is_resampled) return;
    sees_past_middle = eyes.front().size() > 1 || options.stereo != Stereo::off;
    middle.position = model.position;
    middle_before.position = model_before.position;
    middle_before.axes = model_before.axes * glm::transpose(model.axes) * middle.axes;
}

void FrameLenses::look_through(const glm::dvec2& point) {
    if (aperture_radius == 0) return;
    eyes = centered_eyes;
    for (std::vector<EyeFace>& faces : eyes) {
        for (EyeFace& face : faces) {
            face.lens = face.lens.sidestepped(point * aperture_radius, focus_distance);
            face.lens_before = face.lens_before.sidestepped(point * aperture_radius, focus_distance);
        }
    }
}

std::vector<Lens> FrameLenses::all() const {
    std::vector<Lens> lenses;
    for (const std::vector<EyeFace>& faces : eyes) {
        for (const EyeFace& face : faces) lenses.push_back(face.lens);
    }
    return lenses;
}

}  // namespace dewdrop::render
