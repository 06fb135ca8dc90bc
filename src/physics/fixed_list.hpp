#pragma once

#include <array>
#include <cassert>
#include <cstdint>

namespace dewdrop::physics {

/// A list that lives on the stack, for the inner loops of a step. The caller sees to it that there is room.
template <typename Item, uint32_t Capacity>
class FixedList {
public:
    // Not defaulted, so that `{}` leaves the storage untouched.
    FixedList() {}  // NOLINT(modernize-use-equals-default)

    void push_back(const Item& item) {
        assert(!full());
        items_[size_++] = item;
    }
    Item pop_back() { return items_[--size_]; }
    /// Fills the gap with the last item.
    void remove_at(uint32_t index) { items_[index] = items_[--size_]; }
    void clear() { size_ = 0; }

    uint32_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    bool full() const { return size_ == Capacity; }

    Item& operator[](uint32_t index) { return items_[index]; }
    const Item& operator[](uint32_t index) const { return items_[index]; }
    Item& back() { return items_[size_ - 1]; }
    const Item& back() const { return items_[size_ - 1]; }
    Item* begin() { return items_.data(); }
    Item* end() { return items_.data() + size_; }
    const Item* begin() const { return items_.data(); }
    const Item* end() const { return items_.data() + size_; }

private:
    uint32_t size_ = 0;
    std::array<Item, Capacity> items_;
};

}  // namespace dewdrop::physics
