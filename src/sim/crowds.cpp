#include "sim/crowds.hpp"

#include "core/error_context.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {

CrowdList crowds_of(const Scene& scene, LabelNumbers& numbers) {
    CrowdList crowds;
    for (const Crowd& given : scene.crowds) {
        with_context(fmt::format("crowd {}", crowds.size()), [&] { validate(given); });
        const auto crowd = std::make_shared<Crowd>(given);
        crowd->object_id = scene.objects.size() + crowds.size() + 1;
        crowd->label =
            numbers.add_whole(given.name.empty() ? "crowd" : given.name, given.class_name, given.characters.size());
        crowds.push_back(crowd);
    }
    return crowds;
}

double duration_of(const CrowdList& crowds) {
    double longest = 0;
    for (const auto& crowd : crowds) {
        for (const BakedClip& clip : crowd->model->clips) longest = std::max<double>(longest, clip.duration);
    }
    return longest;
}

}  // namespace dewdrop
