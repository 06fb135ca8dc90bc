#include "scene/stage/drawable_pool.hpp"

namespace dewdrop {

std::shared_ptr<DrawablePool::Block> DrawablePool::take(size_t size) {
    std::unique_ptr<Block> block;
    if (const std::scoped_lock lock(mutex_); !spare_.empty()) {
        // Blocks come back in the order in which they were taken, so the oldest is likely to hold the same parts.
        block = std::move(spare_.front());
        spare_.pop_front();
    }
    if (!block) block = std::make_unique<Block>();
    block->resize(size);
    return {block.release(), [pool = weak_from_this()](Block* dropped) {
                std::unique_ptr<Block> unused(dropped);
                const std::shared_ptr<DrawablePool> home = pool.lock();
                if (!home) return;
                const std::scoped_lock lock(home->mutex_);
                home->spare_.push_back(std::move(unused));
            }};
}

void DrawablePool::trim(size_t most_blocks) {
    const std::scoped_lock lock(mutex_);
    if (spare_.size() > most_blocks) spare_.resize(most_blocks);
}

}  // namespace dewdrop
