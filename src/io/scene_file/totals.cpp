#include <algorithm>
#include <set>

#include "io/scene_file/sections.hpp"
#include "scene/scene_limits.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop::scene_file {
namespace {

class Total {
public:
    Total(std::string_view things, size_t limit) : things_(things), limit_(limit) {}

    void add(const Value& table, size_t copies, size_t each = 1) {
        count_ += static_cast<double>(copies) * static_cast<double>(each);
        if (count_ > static_cast<double>(limit_))
            dewdrop::fail("{}: it brings the scene to {:.0f} {}, over the limit of {}; use fewer", table.place(),
                          count_, things_, limit_);
    }

private:
    std::string_view things_;
    size_t limit_;
    double count_ = 0;
};

struct ModelCounts {
    size_t meshes = 1;
    size_t materials = 1;
    size_t lights = 0;
};

/// One copy of a model costs no more than loading it, so that can wait until the rest of the file has been checked.
ModelCounts count_model(const Value& table, size_t copies, Assets& assets) {
    if (copies <= 1 || !table["model"]) return {};
    ModelCounts counts{.meshes = 0};
    std::set<const Material*> materials;
    for (const Node& node : assets.model(table["model"])->nodes) {
        counts.meshes += node.parts.size() * std::max<size_t>(node.instances.size(), 1);
        counts.lights += node.light.has_value();
        for (const Part& part : node.parts) materials.insert(part.material.get());
    }
    return {std::max<size_t>(counts.meshes, 1), materials.size(), counts.lights};
}

}  // namespace

void check_totals(const Value& root, Assets& assets) {
    Total meshes("copies of meshes", kMaxSceneMeshCopies), lights("lights", kMaxSceneLights),
        bodies("bodies", kMaxSceneBodies);
    for (const Value& table : root["light"].items()) lights.add(table, count_copies(table));
    for (const Value& table : root["object"].items()) {
        const size_t copies = count_copies(table);
        if (const Value body = table["body"]; body && (!body.is_flag() || body.flag())) bodies.add(table, copies);
        const ModelCounts model = count_model(table, copies, assets);
        meshes.add(table, copies, model.meshes);
        lights.add(table, copies, model.lights);
    }
    for (const Value& table : root["crowd"].items()) {
        size_t characters = 0;
        table["count"].read(characters, {0, kMaxCharacters});
        meshes.add(table, characters, count_model(table, characters, assets).materials);  // A crowd joins the rest.
    }
}

}  // namespace dewdrop::scene_file
