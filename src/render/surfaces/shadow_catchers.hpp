#pragma once

#include <dewdrop/snapshot.hpp>

#include "render/screen_pass.hpp"

namespace dewdrop::render {

/// Each sample of a scene with shadow catchers is lit twice, first with nothing on them. Both times have the same
/// random numbers, so the two differ only where something is caught.
class ShadowCatchers {
public:
    explicit ShadowCatchers(gpu::Device& device) : device_(device) {}

    /// bare_catchers_of(), with the same list for as long as its contents are the same.
    Snapshot bare(const Snapshot& snapshot);
    /// Where to light that.
    gpu::Address bare_color(size_t face, uvec2 size);
    /// Call it once the whole scene's opaque surfaces are lit.
    void catch_light(gpu::Commands& commands, FrameData frame, size_t face) const;

private:
    gpu::Device& device_;
    std::shared_ptr<const DrawableList> bare_list_;
    std::vector<gpu::Buffer> bare_colors_;
};

}  // namespace dewdrop::render
