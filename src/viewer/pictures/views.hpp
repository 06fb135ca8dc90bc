#pragma once

#include <array>
#include <optional>

#include <dewdrop/renderer.hpp>

namespace dewdrop::viewer {

/// One way to look at a scene.
struct View {
    const char* name;
    DebugView debug = DebugView::off;
    std::optional<Pass> pass;
    bool contacts = false;
};

inline constexpr std::array kViews{
    View{"Shaded"},
    View{"Wireframe", DebugView::wireframe},
    View{"Clusters", DebugView::clusters},
    View{"Detail levels", DebugView::detail_levels},
    View{"Shadow cascades", DebugView::cascades},
    View{.name = "Contacts", .contacts = true},
    View{.name = "Depth", .pass = Pass::depth},
    View{.name = "Normals", .pass = Pass::normal},
    View{.name = "Albedo", .pass = Pass::albedo},
    View{.name = "Diffuse light", .pass = Pass::diffuse},
    View{.name = "Specular light", .pass = Pass::specular},
    View{.name = "Ambient occlusion", .pass = Pass::ao},
    View{.name = "Shadow", .pass = Pass::shadow},
    View{.name = "Object ids", .pass = Pass::id},
    View{.name = "Motion", .pass = Pass::motion},
};

/// In the order of Stereo.
inline constexpr std::array kStereoNames{"Off",    "Left eye",     "Right eye",      "Anaglyph",
                                         "Dubois", "Side by side", "Over and under", "Interlaced"};

/// How many eyes lie across and down a picture.
inline glm::dvec2 eye_grid(Stereo stereo) {
    return {stereo == Stereo::side_by_side ? 2 : 1, stereo == Stereo::over_under ? 2 : 1};
}

/// A pass in colours that a person can read.
Bitmap paint_pass(Pass pass, const Image& image, const DisplayOptions& display);

}  // namespace dewdrop::viewer
