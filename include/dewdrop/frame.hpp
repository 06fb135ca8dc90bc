#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <dewdrop/image.hpp>
#include <dewdrop/labels.hpp>

namespace dewdrop {

/// Images beside the picture. Each is taken at the pixel's centre, and is 0 where nothing is hit.
enum class Pass : uint8_t {
    depth,     ///< Metres along the view axis; for a fisheye or a panorama, from the camera.
    normal,    ///< The shading normal, in world space.
    albedo,    ///< Base colour.
    diffuse,   ///< Diffuse light, before it is multiplied by the surface's colour.
    specular,  ///< Specular light.
    ao,        ///< The share of ambient light that arrives: 1 is open.
    shadow,    ///< The share of direct light that arrives: 1 is unshadowed.
    id,        ///< Drawable::object_id.
    motion,    ///< Pixels moved to the right and down; see RenderOptions::motion_from.

    // Labels, which are the same in every renderer. With any of them, depth and id come from the same rays.
    instance,           ///< Label::instance_id.
    part,               ///< Label::part_id.
    class_id,           ///< Label::class_id.
    position,           ///< Metres, in the world.
    object_position,    ///< In the space of the instance's model.
    flow_forward,       ///< Pixels to the right and down, to where the point is in RenderOptions::motion_to,
    flow_backward,      ///< and to where it is in RenderOptions::motion_from.
    occluded_forward,   ///< 1 where the point is hidden, or outside the picture, in the first of those,
    occluded_backward,  ///< and in the second.
};

/// How light brighter than white is fitted to a screen.
enum class ToneMap : uint8_t {
    neutral,  ///< Khronos PBR Neutral: a product under even white light keeps its exact colours.
    agx,      ///< Soft shadows, and bright colours that fade to white as on film. For rooms, fire and lamps.
    aces,     ///< A fit to the ACES film look, with more contrast.
    none,     ///< Each channel is cut off at white.
};

/// How radiance becomes a picture for a screen.
struct DisplayOptions {
    float exposure = 0;          ///< In stops, -64 to 64: each doubles the brightness.
    bool auto_exposure = false;  ///< First scales the picture's average to mid-grey, for scenes in lux and candela.
    ToneMap tone_map = ToneMap::neutral;
    /// Kelvin, 1,700 to 25,000: light of this colour temperature is shown as white. 0 leaves colours as they are.
    float white_balance = 0;
    float tint = 0;        ///< -1 to 1: shifts the picture toward green or magenta.
    bool precise = false;  ///< Fills Frame::precise_picture.

    bool operator==(const DisplayOptions&) const = default;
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

class DeviceImages;

/// What any of the renderers gives. An image that was not asked for is empty.
struct Frame {
    Image radiance;  ///< Linear RGBA with no exposure, bloom or tone map. Colour is multiplied by alpha.
    Bitmap picture;  ///< Exposed and tone mapped.
    std::map<Pass, Image> passes;
    FrameStats stats;
    std::shared_ptr<const DeviceImages> on_device;  ///< Null without RenderOptions::keep_on_device.
    /// The picture as linear RGBA from 0 to 1, before it is rounded to bytes. Colour is not multiplied by alpha.
    Image precise_picture;
    /// With RenderOptions::objects: each instance that lies in the picture, hidden or not, in the order of their ids.
    std::vector<ObjectRecord> objects;
};

/// A frame's images, left in the memory of the device that drew them. Later frames do not change them.
class DeviceImages {
public:
    virtual ~DeviceImages() = default;

    /// Copies them to the host, as a frame with no statistics. Any thread may call it.
    virtual Frame read() const = 0;
};

}  // namespace dewdrop
