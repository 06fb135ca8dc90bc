#include "gpu_scene/gpu_scene.hpp"

#include <algorithm>

namespace dewdrop::gpu_scene {
namespace {

constexpr size_t kMostKeptWorlds = 64;

/// Whether the program still has a world's list. The world itself holds it twice.
bool is_wanted(const World& world) {
    return !world.is_broken() && world.contents().drawables.use_count() > 2;
}

}  // namespace

std::shared_ptr<World> GpuScene::world_of(const Snapshot& snapshot, Use use, const std::shared_ptr<World>& last) {
    // A frame that threw may have left writes queued, which this one's would overlap.
    device_.flush();
    const bool is_memory_short = resources_.is_memory_short();
    kept_.remove_if([&](const auto& world) { return is_memory_short || !is_wanted(*world); });
    std::erase_if(worlds_, [](const auto& world) { return world.expired(); });
    std::shared_ptr<World> world = find_or_make(Contents(snapshot), use, last && !last->is_broken() ? last : nullptr);
    if (const auto kept = std::ranges::find(kept_, world); kept != kept_.end())
        kept_.splice(kept_.begin(), kept_, kept);
    resources_.sweep();
    return world;
}

std::shared_ptr<World> GpuScene::find_or_make(const Contents& contents, Use use, const std::shared_ptr<World>& last) {
    for (const auto& known : worlds_) {
        std::shared_ptr<World> world = known.lock();
        if (!world || world->is_broken() || world->contents() != contents) continue;
        world->update(contents, use);
        return world;
    }
    const bool has_come_back = was_replaced(contents);
    const bool has_same_list = last && last->contents().drawables == contents.drawables;
    if (last && (has_same_list || (!has_come_back && std::ranges::count(kept_, last) == 0))) {
        if (!has_same_list) replaced_.emplace_front(last->contents().drawables);
        replaced_.resize(std::min(replaced_.size(), kMostKeptWorlds));
        last->update(contents, use);
        return last;
    }
    auto world = std::make_shared<World>(resources_, contents, use, last);
    worlds_.push_back(world);
    if (has_come_back) {
        // The one that is left is likely to come back as well.
        if (last && std::ranges::count(kept_, last) == 0) kept_.push_front(last);
        kept_.push_front(world);
        kept_.resize(std::min(kept_.size(), kMostKeptWorlds));
    }
    return world;
}

bool GpuScene::was_replaced(const Contents& contents) const {
    return contents.drawables &&
           std::ranges::any_of(replaced_, [&](const auto& list) { return list.lock() == contents.drawables; });
}

}  // namespace dewdrop::gpu_scene
