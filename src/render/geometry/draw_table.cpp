#include "render/geometry/draw_table.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

#include "core/fail.hpp"

namespace dewdrop::render {
namespace {

constexpr uint64_t kMaxInstances = 1 << 26;
/// Leaves a depth 13 bits of mantissa.
constexpr uint32_t kMostIdBits = 46;

/// Matches each batch with the one that came at the same turn among its object's parts in the frame before.
class Predecessors {
public:
    explicit Predecessors(const Batches& earlier) {
        for (const auto& batch : earlier) waiting_[batch->draw.object_id].push_back(batch.get());
        for (auto& entry : waiting_) std::ranges::reverse(entry.second);
    }

    /// The batch itself if there is none like it.
    const Batch& take_for(const Batch& batch) {
        std::vector<const Batch*>& waiting = waiting_[batch.draw.object_id];
        if (waiting.empty()) return batch;
        const Batch& earlier = *waiting.back();
        waiting.pop_back();
        const bool alike = earlier.part.mesh == batch.part.mesh && earlier.copies == batch.copies && earlier.drawable &&
                           batch.drawable;
        return alike ? earlier : batch;
    }

private:
    std::unordered_map<uint32_t, std::vector<const Batch*>> waiting_;
};

constexpr DrawSet SceneSummary::*kSets[] = {&SceneSummary::plain, &SceneSummary::painted, &SceneSummary::altered,
                                            &SceneSummary::see_through};

/// An index into kSets.
size_t set_of(const std::shared_ptr<const Batch>& batch) {
    if (batch->draw.flags & kDrawSeeThrough) return 3;
    if (batch->draw.flags & (kDrawCutOut | kDrawDisplaced)) return 2;
    return batch->part.binding ? 1 : 0;
}

/// The value of Draw::shader for a batch, whose shader is added to the list if it is new.
uint32_t number_shader(const Batch& batch, std::vector<SceneShader>& shaders) {
    if (!batch.part.binding) return 0;
    const std::shared_ptr<const Shader>& shader = batch.part.binding->material->shader;
    auto found = std::ranges::find_if(shaders, [&](const SceneShader& known) {
        return known.shader == shader || known.shader->code->text == shader->code->text;
    });
    if (found == shaders.end()) found = shaders.insert(found, {shader});
    if (shaders.size() > kMostShaders)
        fail("the scene has over {} different shaders; use fewer, with parameters", kMostShaders);
    found->makes_holes |= (batch.draw.flags & kDrawMayHaveHoles) != 0;
    return found - shaders.begin() + 1;
}

}  // namespace

void DrawTable::replace(Batches batches) {
    std::erase_if(batches, [](const auto& batch) { return batch->copies == 0; });
    std::ranges::stable_sort(batches, {}, set_of);
    Predecessors predecessors(batches_);
    SceneSummary summary{.kernels = &kernels_};
    std::vector<Draw> draws;
    std::vector<SceneShader> shaders;
    uint64_t ids = 0;
    bool shows_motion = false;
    for (const auto& batch : batches) {
        if (summary.all().count + batch->copies > kMaxInstances)
            fail("the scene has over {} copies of meshes; use fewer", kMaxInstances);
        const Batch& earlier = predecessors.take_for(*batch);
        shows_motion |= &earlier != batch.get();
        Draw& draw = draws.emplace_back(batch->draw);
        draw.first_id = ids;
        draw.first_instance = summary.all().count;
        draw.previous_instances = earlier.draw.instances;
        draw.previous_poses = earlier.draw.poses;
        draw.shader = number_shader(*batch, shaders);
        ids += batch->copies << (draw.mesh.cluster_bits + kTriangleBits);
        DrawSet& set = summary.*kSets[set_of(batch)];
        set.count += batch->copies;
        set.flags |= draw.flags;
        if (&set == &summary.plain) summary.plain_ids = ids;
        if (draw.shader > 0) set.shaders.set(draw.shader - 1);
        summary.triangles += batch->triangles;
    }
    const uint32_t id_bits = std::max<uint32_t>(kLeastIdBits, std::bit_width(ids));
    if (id_bits > kMostIdBits)
        fail("the scene's {:.3g} triangles are too many to number; use fewer copies", summary.triangles);

    draws_ = device_.upload(draws);
    summary.painted.first = summary.plain.count;
    summary.altered.first = summary.painted.first + summary.painted.count;
    summary.see_through.first = summary.opaque().count;
    summary.geometry = {draws_.address(), uint32_t(draws.size()), UINT32_MAX << (id_bits - 32)};
    summary_ = summary;
    shows_motion_ = shows_motion;
    kernels_.set_shaders(std::move(shaders));
    previous_batches_ = std::exchange(batches_, std::move(batches));
}

}  // namespace dewdrop::render
