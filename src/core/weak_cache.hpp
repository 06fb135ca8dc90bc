#pragma once

#include <map>
#include <memory>

namespace dewdrop {

/// Shares one Value per key among its users, and keeps it no longer than they do. If a key holds an address, the value
/// must keep that object alive, so that the address cannot be reused for another.
template <typename Key, typename Value>
class WeakCache {
public:
    std::shared_ptr<const Value> find(const Key& key) const {
        const auto found = entries_.find(key);
        return found == entries_.end() ? nullptr : found->second.lock();
    }

    /// Calls `make`, which returns a Value, only if the key has none.
    template <typename Make>
    std::shared_ptr<const Value> get(const Key& key, const Make& make) {
        if (auto value = find(key)) return value;
        if (entries_.size() > 2 * live_after_sweep_) {
            std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
            live_after_sweep_ = entries_.size();
        }
        auto value = std::make_shared<const Value>(make());
        entries_[key] = value;
        return value;
    }

private:
    std::map<Key, std::weak_ptr<const Value>> entries_;
    size_t live_after_sweep_ = 0;
};

}  // namespace dewdrop
