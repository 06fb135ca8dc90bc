#pragma once

#include <map>
#include <memory>
#include <string>

#include <dewdrop/labels.hpp>

namespace dewdrop {

/// Hands out a scene's instance, part and class ids, and keeps their names.
class LabelNumbers {
public:
    explicit LabelNumbers(const std::vector<std::string>& first_classes);

    /// The first of `count` ids in a row.
    uint32_t add_instances(size_t count);
    uint32_t add_part(std::string name);
    /// 0 for an empty name.
    uint32_t class_id(const std::string& name);
    /// For a crowd or a cloth, which is one part.
    Label add_whole(const std::string& name, const std::string& class_name, size_t instances);

    /// It grows with later calls.
    std::shared_ptr<const LabelNames> names() const { return names_; }

private:
    std::shared_ptr<LabelNames> names_ = std::make_shared<LabelNames>();
    std::map<std::string, uint32_t> class_ids_;
    uint32_t instances_ = 0;
};

}  // namespace dewdrop
