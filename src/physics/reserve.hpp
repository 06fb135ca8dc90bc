#pragma once

#include <vector>

namespace dewdrop::physics {

// A world has some twenty lists with an entry for each body or contact. Were each to double as it grows, a third of the
// world's memory would be empty.

inline size_t with_room(size_t count) {
    return count + count / 32 + 16;
}

template <typename Item>
void reserve_tightly(std::vector<Item>& items, size_t count) {
    if (count > items.capacity()) items.reserve(with_room(count));
}

template <typename Item>
void resize_tightly(std::vector<Item>& items, size_t count) {
    reserve_tightly(items, count);
    items.resize(count);
}

}  // namespace dewdrop::physics
