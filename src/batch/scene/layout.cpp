#include "batch/scene/layout.hpp"

#include <algorithm>

#include <dewdrop/simulation.hpp>

#include "batch/scene/body_table.hpp"
#include "batch/scene/shape.hpp"
#include "core/fail.hpp"
#include "scene/animation/deform.hpp"
#include "scene/crowd/expansion.hpp"
#include "shader/code.hpp"
#include "shading/terrain_mesh.hpp"

namespace dewdrop::batch {
namespace {

constexpr size_t kMostMembers = 1 << 21;

/// Gives each owner a slot for each of its materials.
class MaterialSlots {
public:
    explicit MaterialSlots(Layout& layout) : layout_(layout) {}

    uint32_t slot_of(const std::string& owner, uint32_t object_id, const std::shared_ptr<const Material>& material) {
        auto& own = slots_[{object_id, owner}];
        const auto [entry, is_new] = own.try_emplace(material.get(), layout_.materials.size());
        if (is_new) layout_.materials.push_back(material);
        return entry->second;
    }

    void name_slots() {
        layout_.material_names.resize(layout_.materials.size());
        for (const auto& [owner, own] : slots_) {
            for (const auto& [material, slot] : own) {
                const std::string name = material->name.empty() ? std::to_string(slot) : material->name;
                layout_.material_names[slot] = own.size() == 1 ? owner.second : owner.second + "." + name;
            }
        }
    }

private:
    Layout& layout_;
    std::map<std::pair<uint32_t, std::string>, std::map<const Material*, uint32_t>> slots_;
};

/// With the terrain and the crowds.
DrawableList all_drawables(const Snapshot& snapshot, const WarningHandler& on_warning) {
    const Snapshot expanded = with_crowds_expanded(snapshot);
    DrawableList drawables = expanded.drawables ? *expanded.drawables : DrawableList();
    if (!snapshot.terrain) return drawables;
    for (const auto& cells : shading::drawables_of(*snapshot.terrain, on_warning)) {
        Drawable ground = *cells;
        ground.name = "terrain";
        ground.labels = {{ground.object_id, ground.object_id, snapshot.terrain_class_id}};
        drawables.push_back(std::make_shared<const Drawable>(std::move(ground)));
    }
    return drawables;
}

void warn_of_what_is_left_out(const Snapshot& snapshot, const DrawableList& drawables,
                              const WarningHandler& on_warning) {
    if (!snapshot.effects.empty()) warn(on_warning, "a batch does not draw particles");
    if (std::ranges::any_of(drawables, [](const auto& one) { return one->mesh->topology != Topology::triangles; }))
        warn(on_warning, "a batch does not draw points or lines");
    if (std::ranges::any_of(drawables, [](const auto& one) { return displaces(*one->material); }))
        warn(on_warning, "a batch does not run the vertex functions of shader materials");
}

/// Takes out the finely made ones, such as a robot's base. Apart from floors and walls, they can lose detail with
/// distance.
std::vector<Member> take_detailed(std::vector<Member>& scenery) {
    const auto detailed = std::ranges::stable_partition(
        scenery, [](const Member& member) { return member.mesh->triangle_count() < kFewTriangles; });
    std::vector<Member> taken(detailed.begin(), detailed.end());
    scenery.erase(detailed.begin(), detailed.end());
    return taken;
}

void sort_members(const DrawableList& drawables, const BodyTable& bodies, size_t objects, bool with_detail_levels,
                  Layout& layout) {
    const auto scenery = uint32_t(bodies.names().size());
    std::vector<std::vector<Member>> members(scenery + 1);
    MaterialSlots slots(layout);
    std::map<std::pair<const Mesh*, const Pose*>, std::shared_ptr<const Mesh>> posed;
    size_t count = 0;
    for (const auto& drawable : drawables) {
        if (drawable->mesh->topology != Topology::triangles) continue;
        if ((count += drawable->transforms.size()) > kMostMembers)
            fail("a batch's scene can have at most {} copies of meshes; use fewer", kMostMembers);
        auto& mesh = posed[{drawable->mesh.get(), drawable->pose.get()}];
        if (!mesh)
            mesh = drawable->pose ? std::make_shared<Mesh>(deform(*drawable->mesh, *drawable->pose)) : drawable->mesh;
        const size_t object = drawable->object_id - 1;
        for (size_t index = 0; index < drawable->transforms.size(); ++index) {
            const Label label = drawable->label_of(index);
            const size_t copy = index / std::max<size_t>(drawable->labels.size(), 1);
            const auto body = object < objects ? bodies.body_of(object, copy, label.node) : std::nullopt;
            const std::string owner =
                object < objects ? bodies.name_of(object, body ? std::optional(copy) : std::nullopt) : drawable->name;
            members[(body ? body : bodies.carrier_of(object, copy)).value_or(scenery)].push_back(
                {mesh, glm::dmat4(drawable->transforms[index]),
                 slots.slot_of(owner, drawable->object_id, drawable->material),
                 drawable->object_id + (drawable->id_per_copy ? uint32_t(index) : 0), label});
        }
    }
    slots.name_slots();
    if (with_detail_levels) members.push_back(take_detailed(members.back()));
    for (uint32_t body = 0; body < members.size(); ++body) {
        if (members[body].empty() && (body + 1 < members.size() || !layout.members.empty())) continue;
        layout.members.push_back(std::move(members[body]));
        layout.poses.push_back(body < scenery ? std::optional(body) : std::nullopt);
    }
}

std::optional<uint32_t> carrier_of(const Scene& scene, const std::string& name, const ActorSet& actors,
                                   const BodyTable& bodies) {
    const auto other = std::ranges::find(scene.other_cameras, name, &SceneCamera::name);
    const SceneCamera& camera = name.empty() || other == scene.other_cameras.end() ? scene.camera : *other;
    const std::optional<Carrier> carrier = camera.attachment ? actors.find_carrier(*camera.attachment) : std::nullopt;
    if (!carrier) return std::nullopt;
    const std::optional<uint32_t> body = bodies.body_of(carrier->actor, 0, carrier->node);
    return body ? body : bodies.carrier_of(carrier->actor, 0);
}

}  // namespace

Layout::Layout(const Scene& scene, const BatchOptions& options) {
    const double aspect = double(options.width) / options.height;
    Simulation simulation(scene);
    const Snapshot snapshot = simulation.snapshot(0, aspect);
    const ActorSet actors(scene);
    const BodyTable bodies(actors, options.bodies);
    environment = snapshot.environment;
    lights = snapshot.lights;
    body_names = bodies.names();
    rest_poses = bodies.poses();
    for (const std::string& name : options.cameras) {
        cameras.push_back(simulation.camera(name, aspect));
        carriers.push_back(carrier_of(scene, name, actors, bodies));
    }
    // Near the world's origin it is that one, so the caller's floats come through as they are.
    constexpr double origin_grid = 64;
    origin = glm::round(cameras.front().position / origin_grid) * origin_grid;

    const DrawableList drawables = all_drawables(snapshot, options.renderer.on_warning);
    warn_of_what_is_left_out(snapshot, drawables, options.renderer.on_warning);
    sort_members(drawables, bodies, scene.objects.size(), options.detail_error > 0, *this);
}

}  // namespace dewdrop::batch
