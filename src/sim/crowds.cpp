#include "sim/crowds.hpp"

#include "core/error_context.hpp"
#include "scene/validate.hpp"

namespace dewdrop {

CrowdList crowds_of(const Scene& scene) {
    CrowdList crowds;
    for (const Crowd& given : scene.crowds) {
        with_context(fmt::format("crowd {}", crowds.size()), [&] { validate(given); });
        const auto crowd = std::make_shared<Crowd>(given);
        crowd->object_id = scene.objects.size() + crowds.size() + 1;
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

std::shared_ptr<const Drawable> stand_in_for(const Crowd& crowd) {
    Drawable box{std::make_shared<const Mesh>(make_mesh({})), std::make_shared<const Material>()};
    if (const Bounds bounds = bounds_of(crowd, 0); !bounds.empty()) {
        box.transforms.emplace_back(Transform{.position = bounds.center(), .scale = bounds.size()}.matrix());
    }
    return std::make_shared<const Drawable>(std::move(box));
}

}  // namespace dewdrop
