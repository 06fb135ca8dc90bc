#include "scene/stage/predecessors.hpp"

#include <algorithm>
#include <numeric>

namespace dewdrop {
namespace {

/// Each drawable's object id and its place in the list, in rising order.
std::vector<std::pair<uint32_t, uint32_t>> by_object(const DrawableList& list) {
    std::vector<std::pair<uint32_t, uint32_t>> order;
    order.reserve(list.size());
    for (uint32_t index = 0; index < list.size(); ++index) {
        if (list[index]) order.emplace_back(list[index]->object_id, index);
    }
    if (!std::ranges::is_sorted(order)) std::ranges::sort(order);
    return order;
}

}  // namespace

DrawableList predecessors_in(const DrawableList& earlier, const DrawableList& now) {
    DrawableList found = now;
    const auto waiting = by_object(earlier);
    auto next = waiting.begin();
    for (const auto& [id, index] : by_object(now)) {
        while (next != waiting.end() && next->first < id) ++next;
        if (next == waiting.end() || next->first != id) continue;
        const std::shared_ptr<const Drawable>& then = earlier[next++->second];
        if (then->mesh == now[index]->mesh && then->transforms.size() == now[index]->transforms.size())
            found[index] = then;
    }
    return found;
}

}  // namespace dewdrop
