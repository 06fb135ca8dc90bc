#include "trace/scene/flattener.hpp"

#include <algorithm>

#include "scene/validation/validate.hpp"
#include "shading/terrain_mesh.hpp"
#include "trace/checks.hpp"

namespace dewdrop::trace {
namespace {

void append(const DrawableList& drawables, const Bounds& bounds, bool has_shared_pose, FlatScene& flat) {
    flat.drawables.insert(flat.drawables.end(), drawables.begin(), drawables.end());
    flat.has_shared_pose.resize(flat.drawables.size(), has_shared_pose);
    flat.bounds.include(bounds);
}

}  // namespace

FlatScene Flattener::flatten(const Snapshot& snapshot, const WarningHandler& on_warning) {
    FlatScene flat;
    if (snapshot.drawables) {
        check_drawables(*snapshot.drawables);
        append(*snapshot.drawables, bounds_of(*snapshot.drawables), false, flat);
    }
    add_crowds(snapshot, flat);
    add_terrain(snapshot, on_warning, flat);
    return flat;
}

void Flattener::add_crowds(const Snapshot& snapshot, FlatScene& flat) {
    std::erase_if(
        crowds_, [&](const KnownCrowd& known) { return std::ranges::count(snapshot.crowds, known.crowd.lock()) == 0; });
    for (const auto& crowd : snapshot.crowds) {
        auto known = std::ranges::find(crowds_, crowd, [](const KnownCrowd& other) { return other.crowd.lock(); });
        if (known == crowds_.end()) {
            validate(*crowd);
            known = crowds_.insert(known, {crowd, CrowdExpansion(*crowd)});
        }
        const DrawableList characters = known->expansion.drawables_at(*crowd, snapshot.time);
        check_drawables(characters);
        append(characters, bounds_of(*crowd, snapshot.time), known->expansion.shares_poses(), flat);
    }
}

void Flattener::add_terrain(const Snapshot& snapshot, const WarningHandler& on_warning, FlatScene& flat) {
    if (!snapshot.terrain || snapshot.terrain != terrain_.lock()) {
        terrain_.reset();
        ground_ = snapshot.terrain ? shading::drawables_of(*snapshot.terrain, on_warning) : DrawableList();
        check_drawables(ground_);
        ground_bounds_ = bounds_of(ground_);
        terrain_ = snapshot.terrain;
    }
    append(ground_, ground_bounds_, false, flat);
}

}  // namespace dewdrop::trace
