#pragma once

#include "gpu_scene/resources/resources.hpp"

namespace dewdrop::gpu_scene {

/// The copies of one mesh with one material: those of some Drawables, or one part of a crowd's characters.
struct Batch {
    explicit Batch(ResidentPart resident);

    /// Puts all copies in one pose, or at rest for none. Throws if it does not fit the mesh.
    void set_pose(Resources& resources, const std::shared_ptr<const Pose>& new_pose);
    void set_crowd(const std::shared_ptr<const Crowd>& source, std::shared_ptr<const ResidentCrowd> resident);
    /// Sets Draw::margin, by which the box that is culled is widened.
    void make_room_for_displacement(double mesh_units_per_metre);

    double max_displacement() const { return part.binding ? part.binding->max_displacement : 0; }
    /// Metres by which what is drawn of a copy with this scale may stand out of `bounds`.
    double overhang(double scale) const { return lod_overhang * scale + max_displacement() * kRounding; }

    /// Whether it has a shader that reads something, and can change its shadow with it.
    bool is_shaped_by(bool ShaderCode::*reads) const {
        return part.binding && (draw.flags & (kDrawDisplaced | kDrawMayHaveHoles)) != 0 &&
               *part.source.material->shader->code.*reads;
    }

    static constexpr double kRounding = 1.001;

    ResidentPart part;
    Draw draw{};  ///< All but its place among the other draws. Its mesh is set only for rasterising.
    uint32_t copies = 0;
    Bounds bounds;            ///< Of the full mesh as it is posed, in the mesh's space.
    double lod_overhang = 0;  ///< How far coarser levels stand out of that.

    std::shared_ptr<const Pose> pose;
    std::shared_ptr<const ResidentPoses> poses;
    std::shared_ptr<const ResidentPoses> previous_poses;
    std::shared_ptr<const Crowd> crowd_source;
    std::shared_ptr<const ResidentCrowd> crowd;

private:
    /// `drawn` holds every level of detail.
    void set_posed_box(const Bounds& drawn, const ResidentPoses& frames);
};

}  // namespace dewdrop::gpu_scene
