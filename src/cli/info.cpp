#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <dewdrop/simulation.hpp>

#include "json.hpp"
#include "scene_arguments.hpp"

namespace dewdrop::cli {
namespace {

/// Each name once, in the order of their first use. What has no name is left out.
class NameList {
public:
    void add(const std::string& name) {
        if (!name.empty() && seen_.insert(name).second) names_.push_back(name);
    }
    const std::vector<std::string>& names() const { return names_; }

private:
    std::set<std::string> seen_;
    std::vector<std::string> names_;
};

void describe_geometry(const Snapshot& snapshot, Json& info) {
    std::set<const Mesh*> meshes;
    std::set<const Material*> materials;
    size_t triangles = 0, instances = 0, vertices = 0, morph_targets = 0, characters = 0, points = 0, lines = 0;
    NameList mesh_names, material_names;
    const auto count = [&](const Mesh& mesh, const Material& material, size_t copies) {
        triangles += mesh.triangle_count() * copies;
        instances += copies;
        if (mesh.topology == Topology::points) points += mesh.positions.size() * copies;
        if (mesh.topology == Topology::lines) lines += mesh.positions.size() / 2 * copies;
        if (materials.insert(&material).second) material_names.add(material.name);
        if (!meshes.insert(&mesh).second) return;
        mesh_names.add(mesh.name);
        vertices += mesh.positions.size();
        morph_targets += mesh.morph_targets.size();
    };
    for (const auto& drawable : *snapshot.drawables)
        count(*drawable->mesh, *drawable->material, drawable->transforms.size());
    Bounds bounds = bounds_of(*snapshot.drawables);
    for (const auto& crowd : snapshot.crowds) {
        for (const Part& part : crowd->model->parts) count(*part.mesh, *part.material, crowd->characters.size());
        characters += crowd->characters.size();
        bounds.include(bounds_of(*crowd, snapshot.time));
    }
    if (const auto& terrain = snapshot.terrain) {
        bounds.include(bounds_of(*terrain));
        triangles += size_t{2} * (terrain->samples.x - 1) * (terrain->samples.y - 1);
        vertices += terrain->heights.size();
    }
    info.update({{"emitters", snapshot.effects.size()},
                 {"triangles", triangles},
                 {"points", points},
                 {"lines", lines},
                 {"mesh_names", mesh_names.names()},
                 {"material_names", material_names.names()},
                 {"instances", instances},
                 {"characters", characters},
                 {"vertices", vertices},
                 {"morph_targets", morph_targets},
                 {"meshes", meshes.size()},
                 {"materials", materials.size()}});
    info["bounds"] = bounds.empty() ? Json() : Json::array({json_list(bounds.min), json_list(bounds.max)});
}

/// Lists the joints that move, with limits in degrees or metres.
void describe_robot(const Model& model, Json& info) {
    for (const Node& node : model.nodes) {
        if (!node.link) continue;
        const RobotLink& link = *node.link;
        info["link_names"].push_back(node.name);
        if (link.motion == LinkMotion::fixed) continue;
        Json joint{{"name", link.joint},
                   {"unit", link.motion == LinkMotion::sliding ? "m" : "degrees"},
                   {"value", link.value}};
        if (std::isfinite(link.low + link.high)) joint["limits"] = {link.low, link.high};
        if (link.mimic) joint["mimics"] = model.nodes[link.mimic->leader].link.value_or(RobotLink()).joint;
        info["robot_joints"].push_back(joint);
        info["joint_names"].push_back(link.joint);
    }
}

void describe_models(const Scene& scene, Json& info) {
    std::set<const Model*> models;
    size_t joints = 0, cameras = 0, lights = scene.lights.size();
    NameList node_names, camera_names, variant_names;
    camera_names.add(scene.camera.name);
    for (const SceneCamera& camera : scene.other_cameras) camera_names.add(camera.name);
    info["clips"] = info["clip_seconds"] = info["joint_names"] = Json::array();
    info["link_names"] = info["robot_joints"] = Json::array();
    for (const Object& object : scene.objects) {
        if (!object.model) continue;
        const Model& model = *object.model;
        for (const Node& node : model.nodes) {
            cameras += node.camera.has_value();
            lights += node.light ? std::max<size_t>(object.copies.size(), 1) : 0;
        }
        for (const std::string& name : object.variants) variant_names.add(name);
        if (!models.insert(&model).second) continue;
        for (const Node& node : model.nodes) {
            node_names.add(node.name);
            if (node.camera) camera_names.add(node.name);
        }
        describe_robot(model, info);
        std::set<uint32_t> nodes;
        for (const Skin& skin : model.skins) nodes.insert(skin.joints.begin(), skin.joints.end());
        joints += nodes.size();
        for (const uint32_t node : nodes) info["joint_names"].push_back(model.nodes[node].name);
        for (size_t index = 0; index < model.clips.size(); ++index) {
            const Clip& clip = model.clips[index];
            info["clips"].push_back(clip.name.empty() ? std::to_string(index) : clip.name);
            info["clip_seconds"].push_back(clip.duration);
        }
    }
    for (const Crowd& crowd : scene.crowds) {
        joints += crowd.model->clips[0].frames[0].joints.size();
        for (const BakedClip& clip : crowd.model->clips) {
            info["clips"].push_back(clip.name);
            info["clip_seconds"].push_back(clip.duration);
        }
    }
    info.update({{"objects", scene.objects.size()},
                 {"joints", joints + info["robot_joints"].size()},
                 {"cameras", cameras},
                 {"lights", lights},
                 {"node_names", node_names.names()},
                 {"variant_names", variant_names.names()},
                 {"camera_names", camera_names.names()}});
}

/// A name from a file must not steer the terminal.
std::string printable(const Json& name) {
    auto text = name.get<std::string>();
    std::ranges::replace_if(
        text, [](unsigned char letter) { return std::iscntrl(letter); }, '?');
    return text;
}

void print_robot_joints(const Json& joints) {
    if (!joints.empty()) fmt::print("robot joints\n");
    for (const Json& joint : joints) {
        std::string range = "any";
        if (joint.contains("limits"))
            range = fmt::format("{:.4g} to {:.4g}", joint["limits"][0].get<double>(), joint["limits"][1].get<double>());
        fmt::print(
            "  {} ({})\n", printable(joint["name"]),
            joint.contains("mimics") ? "mimics " + printable(joint["mimics"]) : range + " " + printable(joint["unit"]));
    }
}

void print_description(const Json& info) {
    for (const char* key : {"objects", "characters", "triangles", "lines", "points", "vertices", "meshes", "instances",
                            "materials", "lights", "cameras", "joints", "morph_targets"}) {
        fmt::print("{:<14}{}\n", key, info[key].get<size_t>());
    }
    fmt::print("{:<14}{}\n", "clips", info["clips"].size());
    for (size_t i = 0; i < info["clips"].size(); ++i) {
        fmt::print("  {} ({:.3g} s)\n", printable(info["clips"][i]), info["clip_seconds"][i].get<double>());
    }
    if (!info["bounds"].is_null()) {
        // Enough digits to tell the corners apart on a map.
        const auto corners = info["bounds"].get<std::vector<std::vector<double>>>();
        const int digits =
            std::ranges::any_of(corners[0], [](double value) { return std::abs(value) >= 1e3; }) ? 10 : 6;
        const auto corner = [&](const std::vector<double>& at) {
            return fmt::format("({1:.{0}g}, {2:.{0}g}, {3:.{0}g})", digits, at[0], at[1], at[2]);
        };
        fmt::print("{:<14}{} to {} m\n", "bounds", corner(corners[0]), corner(corners[1]));
    }
    print_robot_joints(info["robot_joints"]);
    for (const std::string kind : {"node", "mesh", "material", "variant", "camera"}) {
        const Json& names = info[kind + "_names"];
        if (!names.empty()) fmt::print("{} names\n", kind);
        for (const Json& name : names) fmt::print("  {}\n", printable(name));
    }
}

class InfoCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        scene_.declare(arguments);
        arguments.flag("--json", as_json_, "Print JSON");
        arguments.number("--time", "SECONDS", time_, 0, kMaxSeconds, "The time at which bounds are taken (default: 0)");
    }

    void run() override {
        const Scene scene = scene_.load();
        Simulation simulation(scene);
        Json info{{"seconds", simulation.duration()}};
        describe_geometry(simulation.snapshot(time_), info);
        describe_models(scene, info);
        if (as_json_) {
            fmt::print("{}", json_text(info));
        } else {
            print_description(info);
        }
    }

private:
    SceneArguments scene_;
    bool as_json_ = false;
    double time_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_info_command() {
    return std::make_unique<InfoCommand>();
}

}  // namespace dewdrop::cli
