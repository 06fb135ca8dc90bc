#pragma once

#include <memory>
#include <utility>

// Data that was worked out from a value beforehand, such as a pack's meshlets, rides in the deleter of the pointer to
// that value. It lives exactly as long, and a copy of the value, which may be edited, comes without it.

namespace dewdrop {

template <typename Value, typename Data>
struct ReadyMadeOwner {
    std::unique_ptr<std::pair<Value, Data>> contents;

    void operator()(const Value* /*value*/) { contents.reset(); }
};

template <typename Value, typename Data>
std::shared_ptr<const Value> share_with_ready_made(Value value, Data data) {
    auto contents = std::make_unique<std::pair<Value, Data>>(std::move(value), std::move(data));
    const Value* address = &contents->first;
    return {address, ReadyMadeOwner<Value, Data>{std::move(contents)}};
}

/// Null if `value` came with none.
template <typename Data, typename Value>
std::shared_ptr<const Data> ready_made(const std::shared_ptr<const Value>& value) {
    const auto* owner = std::get_deleter<ReadyMadeOwner<Value, Data>>(value);
    if (!owner || &owner->contents->first != value.get()) return nullptr;
    return {value, &owner->contents->second};
}

}  // namespace dewdrop
