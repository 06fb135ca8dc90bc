#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <glm/vec3.hpp>

namespace dewdrop::meshlets {

struct GroupMember {
    std::span<const uint32_t> points;
    glm::vec3 center;
};

/// Gathers meshlets into groups to be simplified together, as indices into `members`. Those that share the most points
/// go together, so borders that an earlier round had to leave dense end up inside a group. Points are below
/// `point_count`.
std::vector<std::vector<uint32_t>> group_neighbors(const std::vector<GroupMember>& members, size_t point_count);

}  // namespace dewdrop::meshlets
