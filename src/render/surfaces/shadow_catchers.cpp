#include "render/surfaces/shadow_catchers.hpp"

#include "catch_shadows.comp.hpp"
#include "scene/stage/shadow_catchers.hpp"

namespace dewdrop::render {

Snapshot ShadowCatchers::bare(const Snapshot& snapshot) {
    Snapshot result = bare_catchers_of(snapshot);
    if (!bare_list_ || *bare_list_ != *result.drawables) bare_list_ = result.drawables;
    result.drawables = bare_list_;
    return result;
}

gpu::Address ShadowCatchers::bare_color(size_t face, uvec2 size) {
    bare_colors_.resize(std::max(bare_colors_.size(), face + 1));
    return reserve_pixels<vec4>(device_, bare_colors_[face], size);
}

void ShadowCatchers::catch_light(gpu::Commands& commands, FrameData frame, size_t face) const {
    frame.bare_catchers = bare_colors_[face].address();
    for_each_pixel(commands, {spirv::catch_shadows_comp}, frame, frame.view.size);
    commands.end_section("shadow_catchers");
}

}  // namespace dewdrop::render
