#pragma once

#include <cstdint>
#include <set>
#include <string>

namespace dewdrop {

/// The names that an error offers in place of a wrong one: each once, in the order given.
class NameList {
public:
    NameList() = default;
    /// Names past `most_listed` are only counted.
    explicit NameList(size_t most_listed) : most_listed_(most_listed) {}

    void add(const std::string& name) {
        if (!name.empty() && seen_.insert(name).second && seen_.size() <= most_listed_)
            text_ += (text_.empty() ? "\"" : ", \"") + name + '"';
    }
    bool has(const std::string& name) const { return seen_.contains(name); }
    std::string text() const {
        if (seen_.size() > most_listed_) return text_ + " and " + std::to_string(seen_.size() - most_listed_) + " more";
        return text_.empty() ? "none with a name" : text_;
    }

private:
    size_t most_listed_ = SIZE_MAX;
    std::set<std::string> seen_;
    std::string text_;
};

}  // namespace dewdrop
