#include "sim/actor_set.hpp"

#include <algorithm>

#include "core/error_context.hpp"
#include "scene/mesh/mesh_editing.hpp"
#include "scene/name_list.hpp"
#include "scene/validation/validate.hpp"
#include "sim/shape_models.hpp"

namespace dewdrop {
namespace {

/// Gives each object a model of its geometry and material, sharing what objects have in common.
class ModelMaker {
public:
    std::shared_ptr<const Model> model_of(const Object& object) {
        if (!object.model) {
            if (!object.shape) fail("it needs a model or a shape");
            return std::make_shared<const Model>(
                shapes_.model_of(*object.shape, object.material ? object.material : plain_));
        }
        if (validated_.insert(object.model.get()).second) validate(*object.model);
        if (!object.material) return object.model;
        const auto painted = std::make_shared<Model>(*object.model);
        for (Node& node : painted->nodes) {
            for (Part& part : node.parts) part = {with_tangents_for(*object.material, part.mesh), object.material};
        }
        return painted;
    }

private:
    std::shared_ptr<const Material> plain_ = std::make_shared<const Material>();
    std::set<const Model*> validated_;
    ShapeModels shapes_;
};

}  // namespace

std::string described(std::string_view kind, const std::string& name, size_t index) {
    return name.empty() ? fmt::format("{} {}", kind, index) : fmt::format("{} \"{}\"", kind, name);
}

size_t find_joint(const Model& model, const Attachment& attachment) {
    const auto found = std::ranges::find(model.nodes, attachment.joint, &Node::name);
    if (found != model.nodes.end()) return found - model.nodes.begin();
    NameList known;
    for (const Node& node : model.nodes) known.add(node.name);
    fail("\"{}\" has no joint \"{}\"; it has {}", attachment.object, attachment.joint, known.text());
}

ActorSet::ActorSet(const Scene& scene) : label_numbers_(scene.classes) {
    ModelMaker maker;
    actors_.reserve(scene.objects.size());
    for (const Object& object : scene.objects) {
        const size_t index = actors_.size();
        with_context(described("object", object.name, index), [&] {
            if (object.attachment) links_.emplace(index, make_link(*object.attachment, placements_of(object)));
            Actor& actor = actors_.emplace_back(object, maker.model_of(object), index + 1);
            if (!object.path.empty())
                actor.place(paths_.try_emplace(index, object, scene.terrain).first->second.placements_at(0));
            if (object.attachment || !object.path.empty() || !actor.timeline().is_still()) restless_.insert(index);
            if (object.attachment) carry(actor, links_.at(index));
            actor.take_labels(object.class_name, label_numbers_);
            actor.update(0);
        });
    }
    update(0);
}

std::optional<Carrier> ActorSet::find_carrier(const Attachment& attachment) const {
    const auto actor = std::ranges::find(actors_, attachment.object, &Actor::name);
    if (actor == actors_.end()) return std::nullopt;
    Carrier carrier{static_cast<size_t>(actor - actors_.begin())};
    if (!attachment.joint.empty()) carrier.node = find_joint(actor->model(), attachment);
    return carrier;
}

std::optional<Carrier> ActorSet::carrier_of(size_t object) const {
    const auto link = links_.find(object);
    return link == links_.end() ? std::nullopt : std::optional(link->second.carrier);
}

ActorSet::Link ActorSet::make_link(const Attachment& attachment, std::vector<glm::dmat4x3> offsets) const {
    const std::optional<Carrier> carrier = find_carrier(attachment);
    if (!carrier) fail("no object before it is named \"{}\", to attach it to", attachment.object);
    if (offsets.size() > 1 && actors_[carrier->actor].placements().size() > 1)
        fail("it and what it is attached to both have copies");
    return {*carrier, std::move(offsets)};
}

void ActorSet::place(size_t object, std::vector<glm::dmat4x3> placements) {
    actors_[object].place(std::move(placements));
    restless_.insert(object);
}

void ActorSet::carry(Actor& actor, const Link& link) {
    const Actor& carrier = actors_[link.carrier.actor];
    std::vector<glm::dmat4x3> placements;
    for (size_t copy = 0; copy < carrier.placements().size(); ++copy) {
        const glm::dmat4x3 frame(carrier.frame_of(link.carrier.node, copy).matrix());
        for (const glm::dmat4x3& offset : link.offsets) placements.push_back(frame * glm::dmat4(offset));
    }
    actor.place(std::move(placements));
}

void ActorSet::update(double time) {
    bool changed = !drawables_;
    for (const size_t index : restless_) {
        if (const auto link = links_.find(index); link != links_.end()) carry(actors_[index], link->second);
        if (const auto path = paths_.find(index); path != paths_.end())
            actors_[index].place(path->second.placements_at(time));
        changed |= actors_[index].update(time);
    }
    if (!changed) return;

    DrawableList list;
    std::vector<std::shared_ptr<const PlacedObject>> placed;
    lights_.clear();
    for (const Actor& actor : actors_) {
        placed.push_back(actor.placed());
        list.insert(list.end(), actor.drawables().begin(), actor.drawables().end());
        actor.add_lights_to(lights_);
    }
    placed_objects_ = std::make_shared<const decltype(placed)>(std::move(placed));
    if (!drawables_ || list != *drawables_) drawables_ = std::make_shared<const DrawableList>(std::move(list));
}

double ActorSet::duration() const {
    double longest = 0;
    for (const size_t index : restless_) longest = std::max(longest, actors_[index].timeline().duration());
    for (const auto& [index, path] : paths_) longest = std::max(longest, path.duration());
    return longest;
}

}  // namespace dewdrop
