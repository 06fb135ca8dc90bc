#include <dewdrop/stage.hpp>

#include "core/fail.hpp"
#include "scene/rest_drawables.hpp"
#include "scene/validate.hpp"

namespace dewdrop {
namespace {

DrawableList staged_at(const DrawableList& drawables, uint32_t id, const Transform& transform) {
    const glm::dmat4x3 matrix(transform.matrix());
    if (!std::isfinite(glm::length(matrix * glm::dvec4(1)))) fail("the transform of object {} is NaN or infinite", id);
    DrawableList placed;
    for (const auto& drawable : drawables) {
        const auto copy = std::make_shared<Drawable>(*drawable);
        for (glm::dmat4x3& own : copy->transforms) own = matrix * glm::dmat4(own);
        copy->object_id = id;
        placed.push_back(copy);
    }
    return placed;
}

}  // namespace

uint32_t Stage::add(const Model& model, const Transform& transform) {
    validate(model);
    DrawableList at_origin = drawables_at_rest(model);
    DrawableList in_world = staged_at(at_origin, next_id_, transform);
    objects_[next_id_] = {std::move(at_origin), std::move(in_world)};
    drawables_.reset();
    return next_id_++;
}

uint32_t Stage::add(const Part& part, const Transform& transform) {
    return add(Model{{Node{.parts = {part}}}}, transform);
}

void Stage::move(uint32_t id, const Transform& transform) {
    Placed& object = find(id);
    object.in_world = staged_at(object.at_origin, id, transform);
    drawables_.reset();
}

void Stage::remove(uint32_t id) {
    find(id);
    objects_.erase(id);
    drawables_.reset();
}

std::shared_ptr<const DrawableList> Stage::drawables() {
    if (drawables_) return drawables_;
    DrawableList list;
    for (const auto& [id, object] : objects_) list.insert(list.end(), object.in_world.begin(), object.in_world.end());
    return drawables_ = std::make_shared<const DrawableList>(std::move(list));
}

Stage::Placed& Stage::find(uint32_t id) {
    const auto found = objects_.find(id);
    if (found == objects_.end()) fail("the stage has no object {}", id);
    return found->second;
}

}  // namespace dewdrop
