#pragma once

#include <set>
#include <string>

namespace dewdrop {

/// The names that an error offers in place of a wrong one: each once, in the order given.
class NameList {
public:
    void add(const std::string& name) {
        if (!name.empty() && seen_.insert(name).second) text_ += (text_.empty() ? "\"" : ", \"") + name + '"';
    }
    bool has(const std::string& name) const { return seen_.contains(name); }
    std::string text() const { return text_.empty() ? "none with a name" : text_; }

private:
    std::set<std::string> seen_;
    std::string text_;
};

}  // namespace dewdrop
