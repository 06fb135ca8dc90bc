#include "sim/label_numbers.hpp"

#include <utility>

#include "core/fail.hpp"

namespace dewdrop {

LabelNumbers::LabelNumbers(const std::vector<std::string>& first_classes) {
    for (const std::string& name : first_classes) {
        if (name.empty() || class_ids_.contains(name))
            fail("the classes must each have a name of their own, and \"{}\" is not one", name);
        class_id(name);
    }
}

uint32_t LabelNumbers::add_instances(size_t count) {
    return std::exchange(instances_, instances_ + uint32_t(count)) + 1;
}

uint32_t LabelNumbers::add_part(std::string name) {
    names_->parts.push_back(std::move(name));
    return uint32_t(names_->parts.size());
}

uint32_t LabelNumbers::class_id(const std::string& name) {
    if (name.empty()) return 0;
    const auto [entry, is_new] = class_ids_.try_emplace(name, class_ids_.size() + 1);
    if (is_new) names_->classes.push_back(name);
    return entry->second;
}

Label LabelNumbers::add_whole(const std::string& name, const std::string& class_name, size_t instances) {
    return {add_instances(instances), add_part(name), class_id(class_name)};
}

}  // namespace dewdrop
