#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <dewdrop/image.hpp>

namespace dewdrop {

/// Images beside the picture. Each is taken at the pixel's centre, and is 0 where nothing is hit.
enum class Pass : uint8_t {
    depth,     ///< Metres along the view axis.
    normal,    ///< The shading normal, in world space.
    albedo,    ///< Base colour.
    diffuse,   ///< Diffuse light, before it is multiplied by the surface's colour.
    specular,  ///< Specular light.
    ao,        ///< The share of ambient light that arrives: 1 is open.
    shadow,    ///< The share of direct light that arrives: 1 is unshadowed.
    id,        ///< Drawable::object_id.
    motion,    ///< Pixels moved since the frame before, to the right and down.
};

/// How radiance becomes a picture for a screen.
struct DisplayOptions {
    float exposure = 0;          ///< In stops, -64 to 64: each doubles the brightness.
    bool auto_exposure = false;  ///< First scales the picture's average to mid-grey, for scenes in lux and candela.
};

/// The time that one stage of a frame took, such as "shadows". Names may change between releases.
struct PassTime {
    std::string name;
    double milliseconds = 0;
};

struct FrameStats {
    std::string device;
    double frame_ms = 0;  ///< On the device that made the frame, without loading or read-back.
    std::vector<PassTime> passes;
    std::map<std::string, double> counts;  ///< Such as "triangles"; the manual lists them.
};

/// What any of the renderers gives. An image that was not asked for is empty.
struct Frame {
    Image radiance;  ///< Linear RGBA with no exposure, bloom or tone map. Colour is multiplied by alpha.
    Bitmap picture;  ///< Exposed and tone mapped.
    std::map<Pass, Image> passes;
    FrameStats stats;
};

}  // namespace dewdrop
