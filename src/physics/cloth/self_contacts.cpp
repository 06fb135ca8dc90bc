#include "physics/cloth/self_contacts.hpp"

#include <bit>
#include <numeric>

namespace dewdrop::physics {

namespace {

// In units of the weave's spacing.
constexpr float kBallWidth = 0.85f;
constexpr float kRoomToSpare = 1.1f;
constexpr float kSameRegion = 2.1f;  ///< Particles this close at rest are kept apart by their springs.

}  // namespace

// Motion that the whole cloth shares brings no particles together, so only the spread of the motions counts.
bool SelfContacts::is_outdated(const Particles& particles, float room) const {
    if (listed_at_.empty()) return true;
    Aabb motions;
    for (size_t index = 0; index + 1 < listed_at_.size(); ++index) {
        motions.include(position_of(particles.now[index]) - position_of(listed_at_[index]));
    }
    return length(motions.max - motions.min) > room;
}

void SelfContacts::find_pairs(const Particles& particles, const Weave& weave, float range) {
    listed_at_ = particles.now;
    const uint32_t buckets = std::bit_ceil(4 * weave.size() + 64);
    // Cells that are neighbours along X have neighbouring buckets, so three of them are one run.
    const auto bucket_of = [&](uint32_t particle, uint32_t up, uint32_t along) {
        constexpr float kFarthestCell = 1e9f;
        const glm::uvec3 cell(
            glm::ivec3(floor(clamp(position_of(listed_at_[particle]) / range, -kFarthestCell, kFarthestCell))));
        return 1 + ((cell.x + (cell.y + up) * 92837111u + (cell.z + along) * 689287499u) & (buckets - 1));
    };
    bucket_starts_.assign(buckets + 3, 0);
    for (uint32_t particle = 0; particle < weave.size(); ++particle) ++bucket_starts_[bucket_of(particle, 1, 1)];
    std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
    bucketed_.resize(weave.size());
    for (uint32_t particle = weave.size(); particle-- > 0;)
        bucketed_[--bucket_starts_[bucket_of(particle, 1, 1)]] = particle;

    pairs_.clear();
    const float same_region = kSameRegion * weave.spacing;
    for (uint32_t first = 0; first < weave.size(); ++first) {
        const auto search = [&](uint32_t first_bucket, uint32_t last_bucket) {
            for (uint32_t slot = bucket_starts_[first_bucket]; slot < bucket_starts_[last_bucket + 1]; ++slot) {
                const uint32_t second = bucketed_[slot];
                if (second <= first) continue;
                if (length_squared(position_of(listed_at_[first]) - position_of(listed_at_[second])) > range * range)
                    continue;
                if (distance(weave.rest_positions[first], weave.rest_positions[second]) > same_region)
                    pairs_.emplace_back(first, second);
            }
        };
        for (uint32_t row = 0; row < 9; ++row) {
            const uint32_t middle = bucket_of(first, row % 3, row / 3);
            search(middle - 1, middle + 1);
            if (middle == 1) search(buckets, buckets);
            if (middle == buckets) search(1, 1);
        }
    }
}

void SelfContacts::solve(Particles& particles, const Weave& weave, float friction) {
    const float width = kBallWidth * weave.spacing;
    const float room = kRoomToSpare * weave.spacing;
    if (is_outdated(particles, room)) find_pairs(particles, weave, width + room);

    for (const auto& [first_index, second_index] : pairs_) {
        Particle& first = particles.now[first_index];
        Particle& second = particles.now[second_index];
        const vec3 span = position_of(second) - position_of(first);
        const float squared = length_squared(span);
        const float inverse_masses = first.inverse_mass + second.inverse_mass;
        if (squared >= width * width || squared == 0 || inverse_masses == 0) continue;

        const float depth = width - std::sqrt(squared);
        const vec3 normal = span / std::sqrt(squared);
        vec3 slide = particles.progress(second_index) - particles.progress(first_index);
        slide -= normal * dot(slide, normal);
        const vec3 impulse = (normal * depth - clamp_length(slide, friction * depth)) / inverse_masses;
        set_position(first, position_of(first) - impulse * first.inverse_mass);
        set_position(second, position_of(second) + impulse * second.inverse_mass);
    }
}

}  // namespace dewdrop::physics
