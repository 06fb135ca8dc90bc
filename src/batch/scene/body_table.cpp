#include "batch/scene/body_table.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "scene/name_list.hpp"

namespace dewdrop::batch {
namespace {

/// Sorting a world's bodies takes a loop over them, which a software driver ends after 65,535 turns.
constexpr size_t kMostBodies = 16384;

std::vector<size_t> links_of(const Model& model) {
    std::vector<size_t> links;
    for (size_t node = 0; node < model.nodes.size(); ++node) {
        if (model.nodes[node].link) links.push_back(node);
    }
    return links;
}

/// What lies above all of a robot's links goes with its base.
size_t link_of(const Model& model, std::optional<size_t> node) {
    while (node && !model.nodes[*node].link) node = model.nodes[*node].parent;
    if (node) return *node;
    const auto base = std::ranges::find_if(model.nodes, [](const Node& other) { return other.link.has_value(); });
    return base == model.nodes.end() ? 0 : base - model.nodes.begin();
}

}  // namespace

BodyTable::BodyTable(const ActorSet& actors, const std::optional<std::vector<std::string>>& chosen) : actors_(actors) {
    if (!chosen) {
        add_matches(nullptr);
        return;
    }
    for (const std::string& name : *chosen) {
        const size_t before = names_.size();
        add_matches(&name);
        if (names_.size() > before) continue;
        NameList known;
        for (size_t object = 0; object < actors.actors().size(); ++object) known.add(name_of(object, {}));
        fail("the batch's bodies: \"{}\" is named twice, or is no object, copy or link; the scene's objects are {}",
             name, known.text());
    }
}

void BodyTable::add_matches(const std::string* wanted) {
    for (size_t object = 0; object < actors_.actors().size(); ++object) {
        const Actor& actor = actors_.actors()[object];
        const std::string object_name = name_of(object, {});
        if (wanted && !wanted->starts_with(object_name)) continue;
        const std::vector<size_t> links = links_of(actor.model());
        for (size_t copy = 0; copy < actor.placements().size(); ++copy) {
            const std::string copy_name = name_of(object, copy);
            const auto add = [&](const std::string& name, std::optional<size_t> link) {
                if (wanted && *wanted != object_name && *wanted != copy_name && *wanted != name) return;
                if (!bodies_.try_emplace({object, copy, link.value_or(0)}, names_.size()).second) return;
                names_.push_back(name);
                poses_.push_back(actor.frame_of(link, copy));
            };
            if (links.empty()) add(copy_name, {});
            for (const size_t link : links) add(copy_name + "." + actor.model().nodes[link].name, link);
            if (names_.size() > kMostBodies)
                fail("a batch can pose at most {} bodies; name those that move in its `bodies`", kMostBodies);
        }
    }
}

std::optional<uint32_t> BodyTable::body_of(size_t object, size_t copy, std::optional<size_t> node) const {
    // Most objects have no body at all when some are chosen, and a search for the link is slow in a large model.
    const auto first = bodies_.lower_bound({object, copy, 0});
    if (first == bodies_.end() || first->first[0] != object || first->first[1] != copy) return std::nullopt;
    const Model& model = actors_.actors()[object].model();
    if (!model.nodes.empty() && !model.nodes[first->first[2]].link) return first->second;
    const auto found = bodies_.find({object, copy, link_of(model, node)});
    return found == bodies_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<uint32_t> BodyTable::carrier_of(size_t object, size_t copy) const {
    for (auto carrier = actors_.carrier_of(object); carrier; carrier = actors_.carrier_of(carrier->actor)) {
        if (actors_.actors()[carrier->actor].placements().size() == 1) copy = 0;
        if (const auto body = body_of(carrier->actor, copy, carrier->node)) return body;
    }
    return std::nullopt;
}

std::string BodyTable::name_of(size_t object, std::optional<size_t> copy) const {
    const Actor& actor = actors_.actors()[object];
    const std::string name = actor.name().empty() ? fmt::format("object {}", object) : actor.name();
    return copy && actor.placements().size() > 1 ? fmt::format("{}.{}", name, *copy) : name;
}

}  // namespace dewdrop::batch
