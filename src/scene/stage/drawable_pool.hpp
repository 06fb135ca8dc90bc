#pragma once

#include <deque>
#include <mutex>

#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// Hands out blocks of drawables, and takes each back once nothing points into it. Writing over the drawables of an
/// earlier frame is several times quicker than making new ones. Any thread may drop a block.
class DrawablePool : public std::enable_shared_from_this<DrawablePool> {
public:
    using Block = std::vector<Drawable>;

    /// Its drawables hold whatever they last did.
    std::shared_ptr<Block> take(size_t size);
    /// Frees all but this many of the blocks that have come back.
    void trim(size_t most_blocks);

private:
    std::mutex mutex_;
    std::deque<std::unique_ptr<Block>> spare_;
};

}  // namespace dewdrop
