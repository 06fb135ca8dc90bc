#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <memory>

namespace dewdrop {

/// Keeps one Value per key for as long as the program keeps the sources that it was made from. A value must not hold
/// its sources, or they would never go.
template <typename Key, typename Value>
class SourceCache {
public:
    /// One or two: those whose addresses are in the key.
    using Sources = std::array<std::shared_ptr<const void>, 2>;

    std::shared_ptr<const Value> find(const Key& key) const {
        const auto found = entries_.find(key);
        return found == entries_.end() || found->second.is_orphaned() ? nullptr : found->second.value;
    }

    /// Calls `make`, which returns a Value, only if the key has none.
    template <typename Make>
    std::shared_ptr<const Value> get(const Key& key, const Sources& sources, const Make& make) {
        if (auto value = find(key)) return value;
        auto value = std::make_shared<const Value>(make());
        entries_[key] = {value, sources[0], sources[sources[1] ? 1 : 0]};
        return value;
    }

    /// Call once a frame. It drops the values whose sources have gone, though a large cache not at every call. With
    /// `is_memory_short`, it also drops all that nothing else is using.
    void sweep(bool is_memory_short) {
        constexpr size_t kEntriesPerCall = 256;
        budget_ += kEntriesPerCall;
        if (!is_memory_short && budget_ < entries_.size() && entries_.size() < 2 * size_after_sweep_) return;
        std::erase_if(entries_, [&](const auto& entry) {
            return entry.second.is_orphaned() || (is_memory_short && entry.second.value.use_count() == 1);
        });
        budget_ = 0;
        size_after_sweep_ = entries_.size();
    }

private:
    struct Entry {
        std::shared_ptr<const Value> value;
        std::weak_ptr<const void> first_source;
        std::weak_ptr<const void> second_source;

        bool is_orphaned() const { return first_source.expired() || second_source.expired(); }
    };

    std::map<Key, Entry> entries_;
    size_t budget_ = 0;
    size_t size_after_sweep_ = 0;
};

}  // namespace dewdrop
