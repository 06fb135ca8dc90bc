#include "render/options.hpp"

#include "core/fail.hpp"
#include "render/frame.h"
#include "render/shadows/shadow_lenses.hpp"

namespace dewdrop::render {
namespace {

void check_range(const char* name, double value, double low, double high) {
    if (!(value >= low && value <= high))
        fail("the real-time renderer needs {} from {} to {}, not {}", name, low, high, value);
}

}  // namespace

void check_options(const RenderOptions& options) {
    constexpr double largest = 1e30;
    check_range("a width", options.width, 1, 16384);
    check_range("a height", options.height, 1, 16384);
    check_range("samples per pixel", options.samples, 1, 1024);
    check_range("a detail_error", options.detail_error, 0, largest);
    if (options.shadow_size != 0) check_range("a shadow_size", options.shadow_size, 128, 8192);
    check_range("shadow_cascades", options.shadow_cascades, 0, kMostCascades);
    check_range("an occlusion_radius", options.occlusion_radius, 0, largest);
    check_range("a bloom", options.bloom, 0, 1);
    check_range("an exposure", options.display.exposure, -64, 64);
    for (const Pass pass : options.passes) check_range("passes numbered", int(pass), 0, kPassCount - 1);
}

}  // namespace dewdrop::render
