#include "render/options.hpp"

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "image/grade.hpp"
#include "render/output/frame_labels.hpp"
#include "render/shadows/shadow_lenses.hpp"

namespace dewdrop::render {

void check_options(const RenderOptions& options) {
    constexpr double largest = 1e30;
    check_range("the width", options.width, 1, 16384);
    check_range("the height", options.height, 1, 16384);
    check_range("the number of samples in real time", options.samples, 1, 1024);
    check_range("detail_error", options.detail_error, 0, largest);
    check_range("pass_detail_error", options.pass_detail_error, 0, largest);
    if (options.shadow_size != 0) check_range("shadow_size", options.shadow_size, 128, 8192);
    check_range("shadow_cascades", options.shadow_cascades, 0, kMostCascades);
    check_range("occlusion_radius", options.occlusion_radius, 0, largest);
    check_range("the number of bounces in real time", options.bounces, 1, 64);
    check_range("bloom", options.bloom, 0, 1);
    image::check(options.display);
    for (const Pass pass : options.passes)
        check_range("the number of a pass", int(pass), 0, int(Pass::occluded_backward));
    if (options.keep_on_device && wants_labels(options))
        fail("labels and objects are read back, so they cannot be asked for with keep_on_device");
}

}  // namespace dewdrop::render
