#include <algorithm>
#include <atomic>
#include <utility>

#include <dewdrop/stage.hpp>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "scene/stage/drawable_pool.hpp"
#include "scene/stage/rest_drawables.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {
namespace {

/// Moving one object rewrites its whole group.
constexpr size_t kLargestGroup = 4096;
/// A block is closed once it has this many transforms. One drawable that stays still keeps all of its block alive.
constexpr size_t kTransformsPerBlock = 32;

bool is_finite(const Transform& transform) {
    const auto& [position, rotation, scale] = transform;
    return std::isfinite(glm::dot(position, position) + glm::dot(rotation, rotation) * (1 + glm::dot(scale, scale)));
}

/// `id_of` gives the id of the object that has the transform with an index.
template <typename IdOf>
void check_transforms(std::span<const Transform> transforms, const IdOf& id_of) {
    std::atomic<bool> are_finite = true;
    for_each_index(transforms.size(), transforms.size(), [&](size_t index) {
        if (!is_finite(transforms[index])) are_finite = false;
    });
    if (are_finite) return;
    fail("the transform of object {} is NaN or infinite",
         id_of(std::ranges::find_if_not(transforms, is_finite) - transforms.begin()));
}

glm::dmat4x3 matrix_of(const Transform& transform) {
    const glm::dmat3 axes = glm::mat3_cast(transform.rotation);
    return {axes[0] * transform.scale.x, axes[1] * transform.scale.y, axes[2] * transform.scale.z, transform.position};
}

bool is_untransformed(const Drawable& part) {
    return part.transforms.size() == 1 && part.transforms[0] == glm::dmat4x3(1);
}

/// Makes `placed` show a part once for each matrix. It assigns only what differs, since counting references is slow.
void place(const Drawable& part, std::span<const glm::dmat4x3> matrices, uint32_t first_id, Drawable& placed) {
    if (placed.mesh != part.mesh) placed.mesh = part.mesh;
    if (placed.material != part.material) placed.material = part.material;
    if (placed.pose != part.pose) placed.pose = part.pose;
    placed.object_id = first_id;
    placed.id_per_copy = matrices.size() > 1;
    if (is_untransformed(part)) return placed.transforms.assign(matrices.begin(), matrices.end());
    placed.transforms.clear();
    for (const glm::dmat4x3& matrix : matrices) {
        for (const glm::dmat4x3& own : part.transforms) placed.transforms.push_back(matrix * glm::dmat4(own));
    }
}

std::shared_ptr<const DrawableList> parts_of(const Model& model) {
    validate(model);
    return std::make_shared<const DrawableList>(drawables_at_rest(model));
}

bool is_just(const DrawableList& drawables, const Part& part) {
    if (drawables.size() != 1) return false;
    const Drawable& only = *drawables[0];
    return only.mesh == part.mesh && only.material == part.material && !only.pose && is_untransformed(only);
}

}  // namespace

uint32_t Stage::add(const Model& model, const Transform& transform) {
    return add_many(model, {&transform, 1});
}

uint32_t Stage::add(const Part& part, const Transform& transform) {
    return add_many(part, {&transform, 1});
}

uint32_t Stage::add_many(const Model& model, std::span<const Transform> transforms) {
    return add_groups(parts_of(model), transforms);
}

uint32_t Stage::add_many(const Part& part, std::span<const Transform> transforms) {
    const auto last = groups_.empty() ? nullptr : groups_.back().at_origin;
    return add_groups(last && is_just(*last, part) ? last : parts_of(Model{{Node{.parts = {part}}}}), transforms);
}

uint32_t Stage::add_groups(const std::shared_ptr<const DrawableList>& at_origin,
                           std::span<const Transform> transforms) {
    if (transforms.size() > UINT32_MAX - next_id_) fail("the stage has used up its {} ids", UINT32_MAX);
    check_transforms(transforms, [&](size_t index) { return next_id_ + index; });
    // Copies in one drawable either all have one id or each have their own.
    const bool has_instances =
        std::ranges::any_of(*at_origin, [](const auto& part) { return part->transforms.size() > 1; });
    const size_t size = has_instances ? 1 : kLargestGroup;
    for (size_t first = 0; first < transforms.size(); first += size) {
        Group& group = groups_.emplace_back(Group{uint32_t(next_id_ + first), at_origin});
        group.matrices.resize(std::min(size, transforms.size() - first));
        std::ranges::transform(transforms.subspan(first, group.matrices.size()), group.matrices.begin(), matrix_of);
    }
    has_changed_ = true;
    return std::exchange(next_id_, next_id_ + transforms.size());
}

void Stage::move(uint32_t id, const Transform& transform) {
    Group& group = find(id);
    if (!is_finite(transform)) fail("the transform of object {} is NaN or infinite", id);
    if (const auto carried = carried_.find(id); carried != carried_.end()) {
        carried->second.offset = matrix_of(transform);
        return;
    }
    group.matrices[id - group.first_id] = matrix_of(transform);
    has_changed_ = group.has_changed = true;
}

void Stage::move_many(uint32_t first_id, std::span<const Transform> transforms) {
    const uint64_t end_id = first_id + transforms.size();
    std::vector<Group*> groups;
    for (uint64_t id = first_id; id < end_id; id = groups.back()->first_id + groups.back()->matrices.size())
        groups.push_back(&find(id));
    check_transforms(transforms, [&](size_t index) { return first_id + index; });
    for_each_index(groups.size(), transforms.size(), [&](size_t index) {
        Group& group = *groups[index];
        const uint64_t end = std::min(end_id, group.first_id + group.matrices.size());
        for (uint32_t id = std::max(first_id, group.first_id); id < end; ++id)
            group.matrices[id - group.first_id] = matrix_of(transforms[id - first_id]);
        group.has_changed = true;
    });
    has_changed_ |= !groups.empty();
    for (auto carried = carried_.lower_bound(first_id); carried != carried_.end() && carried->first < end_id; ++carried)
        carried->second.offset = matrix_of(transforms[carried->first - first_id]);
}

void Stage::move_many(std::span<const uint32_t> ids, std::span<const Transform> transforms) {
    if (ids.size() != transforms.size())
        fail("there are {} ids to move, but {} transforms; give one for each", ids.size(), transforms.size());
    if (ids.empty()) return;
    if (std::ranges::adjacent_find(ids, [](uint32_t id, uint32_t next) { return next != id + 1; }) == ids.end())
        return move_many(ids.front(), transforms);
    for (const uint32_t id : ids) find(id);
    check_transforms(transforms, [&](size_t index) { return ids[index]; });
    for (size_t index = 0; index < ids.size(); ++index) move(ids[index], transforms[index]);
}

void Stage::remove(uint32_t id) {
    for (auto carried = carried_.begin(); carried != carried_.end();) {
        const auto [rider, link] = *carried++;
        if (link.carrier == id) detach(rider);
    }
    carried_.erase(id);
    animators_.erase(id);
    effects_.erase(id);
    cloths_.erase(id);
    Group& group = find(id);
    const auto removed = group.matrices.begin() + (id - group.first_id);
    Group rest{id + 1, group.at_origin, {removed + 1, group.matrices.end()}};
    group.matrices.erase(removed, group.matrices.end());
    has_changed_ = group.has_changed = true;
    if (!rest.matrices.empty()) groups_.insert(groups_.begin() + ptrdiff_t(last_found_ + 1), std::move(rest));
    pool_.reset();  // Its drawables would keep the object's meshes alive.
}

bool Stage::contains(uint32_t id) const {
    return search(id) < groups_.size();
}

size_t Stage::search(uint32_t id) const {
    const auto has_it = [&](size_t index) {
        return index < groups_.size() && id - groups_[index].first_id < groups_[index].matrices.size();
    };
    // Programs mostly go through their objects in order.
    if (has_it(last_found_ + 1)) return last_found_ + 1;
    if (has_it(last_found_)) return last_found_;
    const size_t index = std::ranges::upper_bound(groups_, id, {}, &Group::first_id) - groups_.begin() - 1;
    return has_it(index) ? index : groups_.size();
}

Stage::Group& Stage::find(uint32_t id) {
    last_found_ = search(id);
    if (last_found_ == groups_.size()) fail("the stage has no object {}", id);
    return groups_[last_found_];
}

std::shared_ptr<const DrawableList> Stage::drawables() {
    follow();
    if (drawables_ && !has_changed_) return drawables_;
    if (!pool_) pool_ = std::make_shared<DrawablePool>();
    std::erase_if(groups_, [](const Group& group) { return group.matrices.empty(); });

    struct Task {
        const Group* group;
        uint32_t part;
        uint32_t slot;  ///< In the list.
    };
    std::vector<Task> tasks;
    tasks.reserve(groups_.size());
    std::vector<size_t> block_starts;
    size_t slots = 0, in_block = kTransformsPerBlock, transforms = 0;
    for (const Group& group : groups_) {
        for (size_t part = 0; part < group.at_origin->size(); ++part, ++slots) {
            if (!group.has_changed) continue;
            if (in_block >= kTransformsPerBlock) {
                block_starts.push_back(tasks.size());
                in_block = 0;
            }
            tasks.push_back({&group, uint32_t(part), uint32_t(slots)});
            in_block += group.matrices.size();
            transforms += group.matrices.size();
        }
    }
    const size_t block_count = block_starts.size();
    block_starts.push_back(tasks.size());

    DrawableList list(slots);
    std::vector<std::shared_ptr<DrawablePool::Block>> blocks(block_count);
    for (size_t block = 0; block < block_count; ++block)
        blocks[block] = pool_->take(block_starts[block + 1] - block_starts[block]);
    constexpr size_t kSpareFrames = 8;
    pool_->trim(kSpareFrames * block_count);
    for_each_index(block_count, transforms + kItemsPerObject * tasks.size(), [&](size_t block) {
        DrawablePool::Block& placed = *blocks[block];
        const Task* const own = &tasks[block_starts[block]];
        for (size_t index = 0; index < placed.size(); ++index) {
            const Group& group = *own[index].group;
            place(*(*group.at_origin)[own[index].part], group.matrices, group.first_id, placed[index]);
        }
        // Apart, since counting a reference waits for every earlier write.
        for (size_t index = 0; index < placed.size(); ++index) list[own[index].slot] = {blocks[block], &placed[index]};
    });

    size_t slot = 0;
    for (Group& group : groups_) {
        const size_t parts = group.at_origin->size();
        if (!std::exchange(group.has_changed, false))
            std::copy_n(drawables_->begin() + ptrdiff_t(group.first_drawable), parts, list.begin() + ptrdiff_t(slot));
        group.first_drawable = std::exchange(slot, slot + parts);
    }
    has_changed_ = false;
    return drawables_ = std::make_shared<const DrawableList>(std::move(list));
}

}  // namespace dewdrop
