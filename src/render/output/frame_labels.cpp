#include "render/output/frame_labels.hpp"

#include <algorithm>

#include "render/eyes.hpp"
#include "trace/checks.hpp"
#include "trace/gpu/device_finder.hpp"
#include "trace/labels/labels.hpp"

namespace dewdrop::render {
namespace {

bool comes_with_labels(Pass pass) {
    return trace::is_label(pass) || pass == Pass::depth || pass == Pass::id;
}

/// As Canvas::place() does on the device.
void place_eye_image(const Image& own, size_t eye, const RenderOptions& options, Image& whole) {
    if (eye == 0) {
        whole = {options.width, options.height, own.channels,
                 std::vector<float>(size_t{own.channels} * options.width * options.height), own.holds_integers};
    }
    const glm::uvec2 corner = eye == 0 ? glm::uvec2(0) : glm::uvec2(whole.width - own.width, whole.height - own.height);
    const bool is_interlaced = options.stereo == Stereo::interlaced;
    for (uint32_t row = is_interlaced ? eye : 0; row < own.height; row += is_interlaced ? 2 : 1)
        std::copy_n(own.at(0, row), size_t{own.width} * own.channels, whole.at(corner.x, corner.y + row));
}

}  // namespace

bool wants_labels(const RenderOptions& options) {
    return options.objects || std::ranges::any_of(options.passes, trace::is_label);
}

RenderOptions without_labels(RenderOptions options) {
    std::erase_if(options.passes, comes_with_labels);
    return options;
}

Frame FrameLabels::find(const Snapshot& snapshot, const RenderOptions& options) {
    const glm::uvec2 size = eye_size({options.width, options.height}, options.stereo);
    std::vector<Pass> passes;
    std::ranges::copy_if(options.passes, std::back_inserter(passes), comes_with_labels);
    {
        const auto lock = shared_.lock();
        if (!scene_) scene_.emplace(shared_, on_warning_);
    }
    trace::DeviceFinder finder(shared_, *scene_);
    const auto labels_of = [&](size_t eye) {
        const auto instant = [&](const Snapshot* other) {
            const Snapshot& shown = other ? *other : snapshot;
            trace::check_snapshot(shown);
            return trace::LabelledInstant{
                shown, eye_models(shading::model_of(shown.camera, size), shown.camera, options.stereo)[eye]};
        };
        return trace::find_labels({size, passes, options.objects && eye == 0, instant(nullptr),
                                   instant(options.motion_from.get()), instant(options.motion_to.get())},
                                  finder, points_);
    };
    Frame frame = labels_of(0);
    if (options.stereo < Stereo::side_by_side) return frame;  // The passes show one eye.
    const Frame right = labels_of(1);
    for (auto& [pass, image] : frame.passes) {
        place_eye_image(std::exchange(image, {}), 0, options, image);
        place_eye_image(right.passes.at(pass), 1, options, image);
    }
    return frame;
}

}  // namespace dewdrop::render
