#include "scene/crowd/expansion.hpp"

#include <algorithm>

#include "scene/validation/validate.hpp"

namespace dewdrop {

const std::vector<Part>& CrowdExpansion::parts_with(const BakedModel& model, const Tint& tint) {
    const auto [entry, is_new] = tinted_parts_.try_emplace(tint, model.parts);
    if (!is_new) return entry->second;
    for (Part& part : entry->second) {
        Material material = *part.material;
        material.color *= glm::vec4(tint[0], tint[1], tint[2], 1);
        part.material = std::make_shared<const Material>(std::move(material));
    }
    return entry->second;
}

DrawableList CrowdExpansion::drawables_at(const Crowd& crowd, double time) {
    struct Characters {
        std::vector<glm::dmat4x3> transforms;
        std::vector<Label> labels;
    };
    DrawableList drawables;
    const auto add = [&](const std::shared_ptr<const Pose>& pose, const Tint& tint, const Characters& group) {
        for (const Part& part : parts_with(*crowd.model, tint)) {
            drawables.push_back(std::make_shared<const Drawable>(Drawable{
                part.mesh, part.material, pose, group.transforms, crowd.name, crowd.object_id, false, group.labels}));
        }
    };
    std::map<std::pair<uint32_t, size_t>, std::map<Tint, Characters>> sharing;
    std::map<std::pair<uint32_t, double>, std::shared_ptr<const Pose>> exact_poses;
    Label label = crowd.label;
    for (const Character& character : crowd.characters) {
        const Tint tint{character.tint.r, character.tint.g, character.tint.b};
        const glm::dmat4x3 transform(placement_of(crowd, character, time).matrix());
        const double share = clip_share_of(crowd, character, time);
        if (shares_poses()) {
            const auto step = size_t(share * double(steps_));
            Characters& group = sharing[{character.clip, std::min(step, steps_ - 1)}][tint];
            group.transforms.push_back(transform);
            group.labels.push_back(label);
        } else if (fade_of(crowd, character)) {
            add(std::make_shared<const Pose>(pose_of(crowd, character, time)), tint, {{transform}, {label}});
        } else {
            std::shared_ptr<const Pose>& pose = exact_poses[{character.clip, share}];
            if (!pose) pose = std::make_shared<const Pose>(pose_in(crowd.model->clips[character.clip], share));
            add(pose, tint, {{transform}, {label}});
        }
        ++label.instance_id;
    }
    for (const auto& [moment, by_tint] : sharing) {
        std::shared_ptr<const Pose>& pose = shared_poses_[moment];
        if (!pose) {
            const double share = (double(moment.second) + 0.5) / double(steps_);
            pose = std::make_shared<const Pose>(pose_in(crowd.model->clips[moment.first], share));
        }
        for (const auto& [tint, group] : by_tint) add(pose, tint, group);
    }
    return drawables;
}

Snapshot with_crowds_expanded(Snapshot snapshot) {
    if (snapshot.crowds.empty()) return snapshot;
    DrawableList all = snapshot.drawables ? *snapshot.drawables : DrawableList();
    for (const auto& crowd : snapshot.crowds) {
        validate(*crowd);
        const DrawableList characters = CrowdExpansion(*crowd).drawables_at(*crowd, snapshot.time);
        all.insert(all.end(), characters.begin(), characters.end());
    }
    snapshot.drawables = std::make_shared<const DrawableList>(std::move(all));
    snapshot.crowds.clear();
    return snapshot;
}

}  // namespace dewdrop
