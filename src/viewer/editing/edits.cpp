#include "viewer/editing/edits.hpp"

#include <algorithm>

#include <dewdrop/sky.hpp>

namespace dewdrop::viewer {

Light LightEdit::applied_to(const Light& light) const {
    Light result = after;
    if (after.position == before.position) result.position = light.position;
    if (after.direction == before.direction) result.direction = light.direction;
    return result;
}

void Editor::apply(const Edits& edits, float sky, Snapshot& snapshot) {
    edit_lights(edits, sky, snapshot);
    if (const auto& environment = edits.environment) {
        if (environment->before.intensity > 0)
            snapshot.environment.color *= environment->after.intensity / environment->before.intensity;
        if (sky == 0) snapshot.environment.rotation = environment->after.rotation;
        snapshot.environment.haze = environment->after.haze;
    }
    if (edits.objects != objects_) drawables_.clear();
    if (edits.materials != materials_ || edits.objects != objects_) {
        materials_ = edits.materials;
        objects_ = edits.objects;
        plain_list_.reset();
    }
    edit_drawables(snapshot);
    edit_crowds(snapshot);
}

void Editor::edit_lights(const Edits& edits, float sky, Snapshot& snapshot) {
    std::vector<Light>& lights = snapshot.lights;
    for (const auto& [index, edit] : edits.lights) lights.at(index) = edit.applied_to(lights.at(index));

    const auto sun = std::ranges::find(lights, LightType::directional, &Light::type);
    if (sky == 0 || !edits.lights.contains(sun - lights.begin())) return;
    if (!sky_ || *sun != sun_) sky_ = make_sky(*sun).image;
    sun_ = *sun;
    snapshot.environment.image = sky_;
    if (snapshot.environment.sun_disc) snapshot.environment.sun_disc->toward = -sun->direction;
}

const std::shared_ptr<const Material>& Editor::edited(const std::shared_ptr<const Material>& material) const {
    const auto found = materials_.find(material.get());
    return found == materials_.end() ? material : found->second;
}

void Editor::move(Drawable& drawable, const Snapshot& snapshot) const {
    const auto edit = objects_.find(drawable.object_id - 1);
    if (edit == objects_.end()) return;
    const std::vector<glm::dmat4x3>& placements = snapshot.objects->at(edit->first)->placements;
    for (size_t index = 0; index < drawable.transforms.size(); ++index) {
        const glm::dmat4x3& placement = placements.at(index / drawable.labels.size());
        drawable.transforms[index] = edit->second.applied_to(placement) * inverse(glm::dmat4(placement)) *
                                     glm::dmat4(drawable.transforms[index]);
    }
}

void Editor::edit_drawables(Snapshot& snapshot) {
    if (materials_.empty() && objects_.empty()) return;
    if (snapshot.drawables != plain_list_) {
        plain_list_ = snapshot.drawables;
        DrawableList list = *plain_list_;
        Copies<Drawable> copies;
        for (std::shared_ptr<const Drawable>& drawable : list) {
            const std::shared_ptr<const Material>& material = edited(drawable->material);
            if (material == drawable->material && !objects_.contains(drawable->object_id - 1)) continue;
            std::shared_ptr<const Drawable>& copy = copies[drawable] = drawables_[drawable];
            if (!copy || copy->material != material) {
                Drawable changed = *drawable;
                changed.material = material;
                move(changed, snapshot);
                copy = std::make_shared<const Drawable>(std::move(changed));
            }
            drawable = copy;
        }
        drawables_ = std::move(copies);
        edited_list_ = std::make_shared<const DrawableList>(std::move(list));
    }
    snapshot.drawables = edited_list_;
}

void Editor::edit_crowds(Snapshot& snapshot) {
    const auto is_up_to_date = [this](const Crowd& plain, const Crowd& crowd) {
        return std::ranges::equal(plain.model->parts, crowd.model->parts, [this](const Part& own, const Part& part) {
            return edited(own.material) == part.material;
        });
    };
    for (std::shared_ptr<const Crowd>& crowd : snapshot.crowds) {
        if (is_up_to_date(*crowd, *crowd)) continue;
        std::shared_ptr<const Crowd>& copy = crowds_[crowd];
        if (!copy || !is_up_to_date(*crowd, *copy)) {
            BakedModel model = *crowd->model;
            for (Part& part : model.parts) part.material = edited(part.material);
            Crowd changed = *crowd;
            changed.model = std::make_shared<const BakedModel>(std::move(model));
            copy = std::make_shared<const Crowd>(std::move(changed));
        }
        crowd = copy;
    }
}

}  // namespace dewdrop::viewer
