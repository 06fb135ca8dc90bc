#include "io/scene_file/sections.hpp"
#include "scene/name_list.hpp"

namespace dewdrop::scene_file {
namespace {

/// A joint's name may have dots, which TOML takes for tables.
void read_joint_values(const Value& table, const std::string& prefix, std::map<std::string, double>& values) {
    for (const std::string& key : table.keys()) {
        const Value value = table[key];
        if (value.is_table()) {
            read_joint_values(value, prefix + key + '.', values);
        } else {
            values[prefix + key] = value.number();
        }
    }
}

void hide_nodes(const Value& name, Model& model) {
    NameList known;
    for (Node& node : model.nodes) {
        known.add(node.name);
        if (node.name == name.text()) node.visible = false;
    }
    if (!known.has(name.text())) name.fail("there is no node \"{}\"; the model has {}", name.text(), known.text());
    // Or a clip would show it again.
    for (Clip& clip : model.clips) {
        std::erase_if(clip.tracks, [&](const Track& track) {
            return track.property == Property::visible && model.nodes[track.node].name == name.text();
        });
    }
}

}  // namespace

std::shared_ptr<const Model> with_pose(const std::shared_ptr<const Model>& model, const Value& table, Assets& assets) {
    constexpr std::string_view kUnits[] = {"degrees", "radians"};
    const Value joints = table["joints"], trajectory = table["trajectory"], hide = table["hide"];
    AngleUnit unit = AngleUnit::degrees;
    table["trajectory_unit"].read_choice(unit, kUnits);
    if (!joints && !trajectory && !hide) return model;

    Model posed = *model;
    for (const Value& name : hide.one_or_more()) hide_nodes(name, posed);
    if (joints) {
        if (!joints.is_table()) joints.fail("expected a table of values by name, such as {{ elbow = -60 }}");
        std::map<std::string, double> values;
        read_joint_values(joints, "", values);
        posed = with_context(joints.place(), [&] {
            return with_joints(std::move(posed), values, with_prefix(joints.place(), assets.on_warning()));
        });
    }
    if (trajectory) {
        posed = with_context(trajectory.place(), [&, file = trajectory.path()] {
            return with_trajectory(std::move(posed), file, unit, assets.on_warning());
        });
    }
    return std::make_shared<const Model>(std::move(posed));
}

}  // namespace dewdrop::scene_file
