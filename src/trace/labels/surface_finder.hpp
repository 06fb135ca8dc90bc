#pragma once

#include <span>
#include <vector>

#include <dewdrop/crowd.hpp>
#include <dewdrop/terrain.hpp>

#include "accel/primitives.h"
#include "shading/camera_model.hpp"
#include "trace/labels/outline.h"

namespace dewdrop::trace {

/// One copy of one mesh. Its pointers last until the finder shows another snapshot.
struct LabelledSurface {
    Label label;
    uint32_t object_id = 0;
    uint32_t copy = 0;  ///< Among the drawable's transforms, or else the crowd's characters.
    const Mesh* mesh = nullptr;
    const Drawable* drawable = nullptr;  ///< One of these two is set.
    const Crowd* crowd = nullptr;
};

struct LabelView {
    shading::precise::CameraModel camera;
    uvec2 size{0};
};

/// Casts a camera's rays for labels, on the CPU or on a device. In its hits, `instance` is an index into surfaces(),
/// and `triangle` one into that surface's mesh.
class SurfaceFinder {
public:
    virtual ~SurfaceFinder() = default;

    /// The snapshot has passed check_snapshot(), has no points or lines, and lasts until the next call.
    virtual void show(const Snapshot& snapshot, uvec2 size) = 0;
    const std::vector<LabelledSurface>& surfaces() const { return surfaces_; }

    /// What is seen at each place, in pixels from the top left corner; with none, at the centre of each pixel.
    virtual std::vector<Intersection> look(const LabelView& view, std::span<const vec2> places) = 0;

    // These two come in turn after a look at every pixel. `outline_of` has an index into `outlines` for each surface.

    /// Widens each outline to the pixels whose rays meet its surfaces, behind others or not.
    virtual void measure(const LabelView& view, std::span<const uint32_t> outline_of, std::span<Outline> outlines) = 0;
    /// Sets their marks, which start at 0.
    virtual void mark(const LabelView& view, std::span<const uint32_t> outline_of, std::span<const Outline> outlines,
                      std::span<uint32_t> marks) = 0;

protected:
    static LabelledSurface surface_of(const Snapshot& snapshot, const Drawable& drawable, uint32_t copy) {
        LabelledSurface surface{drawable.label_of(copy), drawable.object_id + (drawable.id_per_copy ? copy : 0), copy,
                                drawable.mesh.get(), &drawable};
        if (snapshot.terrain && drawable.labels.empty() && surface.object_id == snapshot.terrain->object_id)
            surface.label.class_id = snapshot.terrain_class_id;
        return surface;
    }

    std::vector<LabelledSurface> surfaces_;
};

}  // namespace dewdrop::trace
