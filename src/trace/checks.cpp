#include "trace/checks.hpp"

#include <algorithm>
#include <set>

#include <tbb/parallel_for_each.h>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "image/grade.hpp"
#include "scene/stage/shutter.hpp"
#include "scene/textures/texture_slots.hpp"
#include "scene/validation/validate.hpp"
#include "scene/validation/validate_snapshot.hpp"

namespace dewdrop::trace {
namespace {

/// The sums in doubles and in floats, their average, and the picture.
constexpr double kBytesPerPixel = 68;
constexpr double kBytesPerPassPixel = 12;
/// A transform in doubles, its inverse, its placement and its share of a tree.
constexpr double kBytesPerMeshCopy = 400;

void check_textures(const Material& material) {
    for (const auto& [texture, kind] : maps_of(material)) {
        const Bitmap* image = texture->image.get();
        if (image && (image->rgba.empty() || image->rgba.size() != size_t{4} * image->width * image->height))
            fail("material \"{}\" has a texture whose bytes do not match its size", material.name);
    }
}

}  // namespace

void check_options(const TraceOptions& options) {
    constexpr uint32_t kLongestSide = 16384;
    check_range("the width", options.width, 1, kLongestSide);
    check_range("the height", options.height, 1, kLongestSide);
    check_range("the number of samples", options.samples, 1, TraceOptions::kMaxSamples);
    check_range("the number of bounces", options.bounces, 0, TraceOptions::kMaxBounces);
    image::check(options.display);
    check_range("the number of photons", options.photons, 0, TraceOptions::kMaxPhotons);
    if (!(options.time_limit >= 0)) fail("the time limit is {}; expected 0 or more seconds", options.time_limit);
    check_range("the noise threshold", options.noise_threshold, 0, 1);
    check_range("the clamp", options.clamp, 0, 1e30);
    for (const Pass pass : options.passes) {
        check_range("the number of a pass", int(pass), 0, int(Pass::occluded_backward));
        if (pass >= Pass::diffuse && pass <= Pass::shadow)
            fail(
                "path tracing and photon mapping lack the passes diffuse, specular, ao and shadow; render those in "
                "real time");
    }
    const bool has_more = options.denoise || options.noise_threshold > 0;
    check_memory((kBytesPerPixel * (has_more ? 2 : 1) + kBytesPerPassPixel * options.passes.size()) * options.width *
                     options.height,
                 fmt::format("tracing {}x{} pixels", options.width, options.height), "use a smaller size");
}

void check_snapshot(const Snapshot& snapshot) {
    validate_shutter(snapshot);
    if (snapshot.shutter) std::ranges::for_each(*snapshot.shutter, check_snapshot);
    validate(snapshot.camera);
    validate(snapshot.environment);
    for (size_t index = 0; index < snapshot.lights.size(); ++index) validate(snapshot.lights[index], index);
    size_t copies = 0;
    for (const auto& crowd : snapshot.crowds) {
        if (!crowd || !crowd->model) fail("a snapshot's crowd or its model is null");
        copies += crowd->characters.size() * crowd->model->parts.size();
    }
    if (snapshot.drawables) {
        for (const auto& drawable : *snapshot.drawables) copies += drawable ? drawable->transforms.size() : 0;
    }
    check_memory(kBytesPerMeshCopy * copies, fmt::format("tracing {} copies of meshes", copies),
                 "use fewer, or draw them in real time");
}

void check_drawables(const DrawableList& drawables) {
    std::set<const Mesh*> meshes;
    for (size_t index = 0; index < drawables.size(); ++index) {
        const Drawable* drawable = drawables[index].get();
        if (!drawable || !drawable->mesh || !drawable->material) fail("drawable {} has no mesh or no material", index);
        const Pose* pose = drawable->pose.get();
        if (pose && !pose->positions.empty() && pose->positions.size() != drawable->mesh->positions.size())
            fail("the pose of drawable {} does not have a position for each vertex", index);
        for (const glm::dmat4x3& transform : drawable->transforms) {
            if (!std::isfinite(glm::length(transform * glm::dvec4(1))))
                fail("drawable {} has a transform that is not finite", index);
        }
        check_textures(*drawable->material);
        meshes.insert(drawable->mesh.get());
    }
    tbb::parallel_for_each(meshes, [](const Mesh* mesh) { validate_layout(*mesh); });
}

}  // namespace dewdrop::trace
