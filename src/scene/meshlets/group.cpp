#include "scene/meshlets/group.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <meshoptimizer.h>

namespace dewdrop::meshlets {
namespace {

constexpr size_t kMaxGroupSize = 16;
/// Each round at most doubles a group, and later rounds pick up those that found no partner.
constexpr int kPairingRounds = 6;
constexpr uint32_t kNobody = UINT32_MAX;

using Groups = std::vector<std::vector<uint32_t>>;

struct Link {
    std::pair<uint32_t, uint32_t> ends;
    uint32_t shared_points;
};

std::vector<Link> find_links(const std::vector<GroupMember>& members, size_t point_count) {
    std::vector<uint32_t> last_user(point_count, kNobody);
    std::vector<Link> links;
    for (uint32_t member = 0; member < members.size(); ++member) {
        for (const uint32_t point : members[member].points) {
            if (last_user[point] != kNobody) links.push_back({{last_user[point], member}, 1});
            last_user[point] = member;
        }
    }
    return links;
}

/// Renames the links' ends, and adds up those that then join the same two groups.
std::vector<Link> merge_links(std::vector<Link> links, const std::vector<uint32_t>& renamed) {
    for (Link& link : links) link.ends = std::minmax(renamed[link.ends.first], renamed[link.ends.second]);
    std::ranges::sort(links, {}, &Link::ends);
    std::vector<Link> merged;
    for (const Link& link : links) {
        if (link.ends.first == link.ends.second) continue;
        if (merged.empty() || merged.back().ends != link.ends) merged.push_back({link.ends, 0});
        merged.back().shared_points += link.shared_points;
    }
    return merged;
}

void absorb(std::vector<uint32_t>& group, std::vector<uint32_t>& other) {
    group.insert(group.end(), other.begin(), other.end());
    other.clear();
}

/// Joins groups in pairs, most closely linked first, and returns each group's new index.
std::vector<uint32_t> pair_up(Groups& groups, std::vector<Link>& links) {
    std::ranges::stable_sort(links, std::greater(), [&](const Link& link) {
        return link.shared_points / std::sqrt(float(groups[link.ends.first].size() * groups[link.ends.second].size()));
    });
    std::vector<uint32_t> renamed(groups.size());
    std::iota(renamed.begin(), renamed.end(), 0);
    std::vector<bool> paired(groups.size());
    for (const Link& link : links) {
        const auto [one, other] = link.ends;
        if (paired[one] || paired[other] || groups[one].size() + groups[other].size() > kMaxGroupSize) continue;
        paired[one] = paired[other] = true;
        renamed[other] = one;
        absorb(groups[one], groups[other]);
    }
    return renamed;
}

/// Separate pieces share no points, so small groups are joined to the next along a space-filling curve.
void join_small_groups(Groups& groups, const std::vector<GroupMember>& members) {
    std::vector<glm::vec3> centers;
    for (const auto& group : groups) centers.push_back(members[group.front()].center);
    std::vector<uint32_t> ranks(groups.size());
    meshopt_spatialSortRemap(ranks.data(), &centers[0].x, centers.size(), sizeof(glm::vec3));
    Groups ordered(groups.size());
    for (size_t index = 0; index < groups.size(); ++index) ordered[ranks[index]] = std::move(groups[index]);

    groups.clear();
    for (auto& group : ordered) {
        if (!groups.empty() && groups.back().size() + group.size() <= kMaxGroupSize) {
            absorb(groups.back(), group);
        } else {
            groups.push_back(std::move(group));
        }
    }
}

}  // namespace

Groups group_neighbors(const std::vector<GroupMember>& members, size_t point_count) {
    Groups groups;
    std::vector<uint32_t> renamed;
    for (uint32_t member = 0; member < members.size(); ++member) {
        groups.push_back({member});
        renamed.push_back(member);
    }
    std::vector<Link> links = find_links(members, point_count);
    for (int round = 0; round < kPairingRounds; ++round) {
        links = merge_links(std::move(links), renamed);
        renamed = pair_up(groups, links);
    }
    std::erase_if(groups, [](const auto& group) { return group.empty(); });
    join_small_groups(groups, members);
    return groups;
}

}  // namespace dewdrop::meshlets
