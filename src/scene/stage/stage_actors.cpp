// The objects of a Stage that are more than a rigid model at a place: animated, attached, emitters and cloth.
#include <algorithm>

#include <dewdrop/stage.hpp>

#include "core/fail.hpp"
#include "scene/animation/deform.hpp"
#include "scene/nearest_transform.hpp"
#include "scene/particles/births.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {
namespace {

/// An emitter's path keeps at most this many points a second.
constexpr double kWaypointRate = 120;

/// Across the two axes along which the points reach farthest.
std::vector<glm::vec2> flat_uvs(const std::vector<glm::vec3>& positions) {
    Bounds bounds;
    for (const glm::vec3& position : positions) bounds.include(position);
    const glm::vec3 size = glm::max(bounds.size(), 1e-9);
    const int across = size.y <= std::min(size.x, size.z) ? 1 : size.z <= size.x ? 2 : 0;
    std::vector<glm::vec2> uvs;
    for (const glm::vec3& position : positions) {
        const glm::vec3 share = (position - glm::vec3(bounds.min)) / size;
        uvs.emplace_back(across == 0 ? share.z : share.x, across == 1 ? share.z : 1 - share.y);
    }
    return uvs;
}

std::shared_ptr<const DrawableList> list_of(Drawable only) {
    only.transforms = {glm::dmat4x3(1)};
    return std::make_shared<const DrawableList>(1, std::make_shared<const Drawable>(std::move(only)));
}

constexpr size_t kLongestChain = 256;

[[noreturn]] void fail_on_long_chain(uint32_t id) {
    fail("object {} hangs from over {} attachments, one upon another; use a shorter chain", id, kLongestChain);
}

}  // namespace

uint32_t Stage::add_animated(std::shared_ptr<const Animator> animator, const Transform& transform) {
    if (!animator) fail("an animated object needs an animator");
    const uint32_t id = add_groups(animator->drawables(), {&transform, 1});
    animators_[id] = std::move(animator);
    return id;
}

uint32_t Stage::add_emitter(const Emitter& emitter, const Transform& transform) {
    validate(emitter);
    const uint32_t id = add_groups(std::make_shared<const DrawableList>(), {&transform, 1});
    effects_[id] = {std::make_shared<const Emitter>(emitter), {}};
    return id;
}

uint32_t Stage::add_cloth(const physics::ClothMesh& mesh, const Material& material) {
    Material two_sided = material;
    two_sided.double_sided = true;
    Mesh sheet{mesh.indices, mesh.positions, std::vector(mesh.positions.size(), glm::vec3(0, 1, 0))};
    validate(sheet);
    sheet.uvs[0] = flat_uvs(mesh.positions);
    const Part part{std::make_shared<const Mesh>(std::move(sheet)),
                    std::make_shared<const Material>(std::move(two_sided))};
    const Transform at_origin;
    const uint32_t id = add_groups(list_of({part.mesh, part.material}), {&at_origin, 1});
    cloths_[id] = part;
    return id;
}

void Stage::set_cloth(uint32_t id, const physics::ClothState& state) {
    const auto cloth = cloths_.find(id);
    if (cloth == cloths_.end()) fail("the stage has no cloth {}", id);
    const auto& [mesh, material] = cloth->second;
    if (state.positions.size() != mesh->positions.size() || state.normals.size() != mesh->positions.size())
        fail("cloth {} has {} vertices, but the state is of one with {}", id, mesh->positions.size(),
             state.positions.size());
    const auto shaped =
        list_of(cloth_drawable({mesh, material}, {.positions = state.positions, .normals = state.normals}));
    move(id, {state.origin});
    find(id).at_origin = shaped;
    has_changed_ = find(id).has_changed = true;
}

void Stage::set_matrix(uint32_t id, const glm::dmat4x3& matrix) {
    Group& group = find(id);
    if (std::exchange(group.matrices[id - group.first_id], matrix) != matrix) has_changed_ = group.has_changed = true;
}

glm::dmat4 Stage::matrix_in_world(uint32_t id, const std::string& joint) const {
    const auto to_object = [&](uint32_t object, const std::string& name) {
        if (name.empty()) return glm::dmat4(1);
        const auto animator = animators_.find(object);
        if (animator == animators_.end()) fail("object {} has no joint \"{}\", since it has no animator", object, name);
        return animator->second->joint(name).matrix();
    };
    std::vector<const Carried*> chain;
    uint32_t top = id;
    for (auto link = carried_.find(id); link != carried_.end(); link = carried_.find(top)) {
        // One that was attached from its far end is first seen whole here.
        if (chain.size() == kLongestChain) fail_on_long_chain(id);
        top = chain.emplace_back(&link->second)->carrier;
    }
    const size_t group = search(top);
    if (group == groups_.size()) fail("the stage has no object {}", top);
    glm::dmat4 matrix(groups_[group].matrices[top - groups_[group].first_id]);
    std::ranges::reverse(chain);
    for (const Carried* link : chain) {
        const Transform frame = nearest_transform(matrix * to_object(link->carrier, link->joint));
        matrix = Transform{frame.position, frame.rotation}.matrix() * glm::dmat4(link->offset);
    }
    return matrix * to_object(id, joint);
}

Transform Stage::transform_of(uint32_t id, const std::string& joint) const {
    return nearest_transform(matrix_in_world(id, joint));
}

void Stage::attach(uint32_t id, uint32_t carrier, const std::string& joint) {
    matrix_in_world(carrier, joint);
    const Group& group = find(id);
    size_t chain = 0;
    for (uint32_t above = carrier; above != 0; above = carried_.contains(above) ? carried_.at(above).carrier : 0) {
        if (above == id) fail("object {} cannot be attached to {}, which it carries or is", id, carrier);
        if (++chain > kLongestChain) fail_on_long_chain(id);
    }
    Carried& carried = carried_.try_emplace(id, Carried{.offset = group.matrices[id - group.first_id]}).first->second;
    carried.carrier = carrier;
    carried.joint = joint;
}

void Stage::detach(uint32_t id) {
    set_matrix(id, matrix_in_world(id, ""));
    carried_.erase(id);
}

void Stage::follow() {
    for (const auto& [id, animator] : animators_) {
        Group& group = find(id);
        if (std::exchange(group.at_origin, animator->drawables()) != animator->drawables())
            has_changed_ = group.has_changed = true;
    }
    for (const auto& [id, carried] : carried_) set_matrix(id, matrix_in_world(id, ""));
}

std::vector<Effect> Stage::effects(double time) {
    if (!std::isfinite(time)) fail("the time is {}", time);
    std::vector<Effect> all;
    for (auto& [id, effect] : effects_) {
        std::vector<Waypoint>& path = effect.path;
        std::erase_if(path, [&](const Waypoint& point) { return point.time >= time; });
        if (path.size() > 1 && (path.back().time - path[path.size() - 2].time) * kWaypointRate < 1) path.pop_back();
        // One point from before the oldest particle's birth is kept.
        const auto needed = std::ranges::upper_bound(path, time - effect.emitter->life, {}, &Waypoint::time);
        if (needed != path.begin()) path.erase(path.begin(), needed - 1);
        const Transform now = transform_of(id);
        path.push_back({time, now.position, now.rotation});
        all.push_back(effect);
    }
    return all;
}

}  // namespace dewdrop
