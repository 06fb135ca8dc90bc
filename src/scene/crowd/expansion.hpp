#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <vector>

#include "scene/crowd/playback.hpp"

namespace dewdrop {

/// Turns a crowd into ordinary drawables, for what cannot pose characters itself. From one time to the next it gives
/// the same materials, and the same pointers for the poses that characters share.
class CrowdExpansion {
public:
    /// Each character takes its exact pose, or the nearest of shared_poses_per_clip(). The crowd is valid.
    explicit CrowdExpansion(const Crowd& crowd, size_t max_triangles = kMostPosedTriangles)
        : steps_(shared_poses_per_clip(crowd, max_triangles)) {}

    bool shares_poses() const { return steps_ > 0; }

    /// `crowd` is the one that it was made for. Exact poses come character by character, in the crowd's order.
    DrawableList drawables_at(const Crowd& crowd, double time);

private:
    using Tint = std::array<float, 3>;

    const std::vector<Part>& parts_with(const BakedModel& model, const Tint& tint);

    size_t steps_;  ///< Shared poses for each clip; 0 if they are exact.
    std::map<std::pair<uint32_t, size_t>, std::shared_ptr<const Pose>> shared_poses_;  ///< By clip and step.
    std::map<Tint, std::vector<Part>> tinted_parts_;
};

/// The snapshot with its crowds turned into drawables.
Snapshot with_crowds_expanded(Snapshot snapshot);

}  // namespace dewdrop
