#include "gpu_scene/world/close_layers.hpp"

#include "scene/mesh/layer_gap.hpp"

namespace dewdrop::gpu_scene {
namespace {

constexpr size_t kNeighborsCompared = 8;
/// With more copies, most are far away and finer levels would cost too much. A covered part is left out there instead.
constexpr uint32_t kMostLayeredCopies = 256;
/// Both layers may be off, and by more than their errors say.
constexpr float kErrorPerGap = 0.2f;

bool may_be_layers(const Batch& one, const Batch& other) {
    const Bounds first = one.part.mesh->bounds.at_rest(), second = other.part.mesh->bounds.at_rest();
    const glm::dvec3 apart = glm::max(first.min - second.max, second.min - first.max);
    return std::max(one.draw.mesh.level_count, other.draw.mesh.level_count) > 1 &&
           glm::all(glm::lessThan(apart, glm::dvec3(0.01 * glm::length(first.size()))));
}

}  // namespace

const std::vector<Layering>& CloseLayers::find(std::span<const Batch> batches) {
    std::vector<Member> members;
    members.reserve(batches.size());
    for (const Batch& batch : batches) {
        members.push_back({batch.copies > 0 && batch.draw.mesh.level_count > 0 ? batch.part.source.mesh : nullptr,
                           batch.copies > kMostLayeredCopies ? batch.copies : 0,
                           (batch.draw.flags & (kDrawSeeThrough | kDrawCutOut)) == 0});
    }
    if (members == members_) return layerings_;

    std::map<const Mesh*, LayerProbe> probes;
    const auto probe = [&](const Mesh* mesh) -> const LayerProbe& {
        return probes.try_emplace(mesh, *mesh).first->second;
    };
    std::map<Pair, Layering> pairs;
    const auto compare = [&](const Pair& pair) {
        if (const auto known = pairs_.find(pair); known != pairs_.end()) return pairs[pair] = known->second;
        const LayerProbe &one = probe(std::get<0>(pair)), &other = probe(std::get<1>(pair));
        return pairs[pair] = std::get<2>(pair) ? Layering{0, one.is_covered_by(other)}
                                               : Layering{kErrorPerGap * one.gap_to(other).value_or(0)};
    };
    layerings_.assign(batches.size(), {});
    for (size_t one = 0; one < batches.size(); ++one) {
        const size_t end = members[one].mesh ? std::min(one + kNeighborsCompared + 1, batches.size()) : 0;
        for (size_t other = one - std::min(one, kNeighborsCompared); other < end; ++other) {
            const Member &first = members[one], &second = members[other];
            if (!second.mesh || second.mesh == first.mesh || second.many_copies != first.many_copies ||
                !may_be_layers(batches[one], batches[other]))
                continue;
            const Layering found = compare({first.mesh.get(), second.mesh.get(), first.many_copies > 0});
            layerings_[one].is_covered |= found.is_covered && second.is_opaque;
            for (float* error : {&layerings_[one].layer_error, &layerings_[other].layer_error}) {
                if (found.layer_error > 0 && (*error == 0 || found.layer_error < *error)) *error = found.layer_error;
            }
        }
    }
    members_ = std::move(members);
    pairs_ = std::move(pairs);
    return layerings_;
}

}  // namespace dewdrop::gpu_scene
