#pragma once

#include <cstdint>
#include <vector>

namespace dewdrop::physics {

/// Items at indices that stay put. An item's `generation` is odd while it is alive, and rises when it dies and when
/// its slot is used again, which is what tells a stale handle from a live one.
template <typename Item>
class Slots {
public:
    uint32_t insert(Item item) {
        if (free_.empty()) {
            item.generation = 1;
            // Items are large, so they are given less room to grow than a vector would give them.
            if (size() == items_.capacity()) items_.reserve(size() + size() / 8 + 16);
            items_.push_back(std::move(item));
            return size() - 1;
        }
        const uint32_t index = free_.back();
        free_.pop_back();
        item.generation = items_[index].generation + 1;
        items_[index] = std::move(item);
        return index;
    }

    /// The slot is not used again before recycle(), so that what refers to it can be cleared up later.
    void kill(uint32_t index) {
        const uint32_t generation = items_[index].generation + 1;
        items_[index] = Item();
        items_[index].generation = generation;
        dead_.push_back(index);
    }

    void recycle() {
        free_.insert(free_.end(), dead_.begin(), dead_.end());
        dead_.clear();
    }

    bool alive(uint32_t index) const { return items_[index].generation % 2 == 1; }
    bool holds(uint32_t index, uint32_t generation) const {
        return index < size() && alive(index) && items_[index].generation == generation;
    }

    /// Counts dead slots too.
    uint32_t size() const { return static_cast<uint32_t>(items_.size()); }
    Item& operator[](uint32_t index) { return items_[index]; }
    const Item& operator[](uint32_t index) const { return items_[index]; }

private:
    std::vector<Item> items_;
    std::vector<uint32_t> free_;
    std::vector<uint32_t> dead_;
};

}  // namespace dewdrop::physics
