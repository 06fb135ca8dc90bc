#include "sim/camera_set.hpp"

#include <algorithm>

#include "core/error_context.hpp"
#include "scene/name_list.hpp"

namespace dewdrop {
namespace {

bool needs_subject(const SceneCamera& camera) {
    return !camera.subject.empty() || (!camera.attachment && (!camera.position || !camera.target));
}

}  // namespace

CameraSet::CameraSet(const Scene& scene, ActorSet& actor_set, const CrowdList& crowds, const Bounds& others) {
    std::optional<DrawableList> seen;
    std::map<std::vector<std::string>, std::shared_ptr<const Subject>> subjects;
    const auto subject_of = [&](const SceneCamera& camera) {
        if (!needs_subject(camera)) return std::make_shared<const Subject>();
        if (!seen) seen = sample_over_time(actor_set, crowds, others);
        std::shared_ptr<const Subject>& subject = subjects[camera.subject];
        if (!subject) subject = std::make_shared<const Subject>(choose_subject(*seen, camera.subject, scene));
        return subject;
    };
    const auto add = [&](const SceneCamera& camera) {
        rigs_.emplace_back(camera, actor_set, subject_of(camera), scene.terrain);
    };
    add(scene.camera);
    for (const SceneCamera& camera : scene.other_cameras) {
        with_context(described("camera", camera.name, rigs_.size()), [&] {
            if (camera.name.empty() || std::ranges::count(rigs_, camera.name, &CameraRig::name) > 0)
                fail("it needs a name that no other camera has");
            add(camera);
        });
    }
}

Camera CameraSet::camera_at(std::string_view name, double time, double aspect, const ActorSet& actor_set) {
    return rig_named(name).camera_at(time, aspect, actor_set);
}

CameraRig& CameraSet::rig_named(std::string_view name) {
    const auto rig = name.empty() ? rigs_.begin() : std::ranges::find(rigs_, name, &CameraRig::name);
    if (rig != rigs_.end()) return *rig;
    NameList known;
    for (const CameraRig& other : rigs_) known.add(other.name());
    fail("no camera is named \"{}\"; the scene has {}", name, known.text());
}

double CameraSet::duration() const {
    return std::ranges::max_element(rigs_, {}, &CameraRig::duration)->duration();
}

}  // namespace dewdrop
