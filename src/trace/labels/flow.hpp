#pragma once

#include <dewdrop/image.hpp>

#include "trace/labels/sightings.hpp"

namespace dewdrop::trace {

/// Where the points that one picture shows are at another instant. A point, a line, or what a shader displaces is taken
/// to stand still.
class Flow {
public:
    Flow(const Sightings& seen, const Snapshot& other, const LabelView& other_view);

    /// Pixels to the right and down, times `sign`.
    Image offsets(float sign) const;
    /// `finder` shows the other snapshot.
    Image occlusion(SurfaceFinder& finder) const;

private:
    struct Destination {
        vec2 offset{0};
        vec2 place{0};
        float distance = 0;
        uint32_t instance_id = 0;  ///< 0 for the background.
        bool is_in_picture = false;
    };

    LabelView view_;
    std::vector<Destination> destinations_;
};

}  // namespace dewdrop::trace
