#include "label_report.hpp"

#include <dewdrop/terrain.hpp>

namespace dewdrop::cli {
namespace {

Json names_by_id(const std::vector<std::string>& names) {
    Json by_id = Json::object();
    for (size_t index = 0; index < names.size(); ++index) by_id[std::to_string(index + 1)] = names[index];
    return by_id;
}

/// The lengths of the runs of zeros and ones in turn, down each column of the picture.
std::vector<int64_t> run_lengths(const PixelMask& mask, glm::uvec2 picture) {
    std::vector<int64_t> runs;
    int64_t end = 0;
    for (size_t x = 0; x < mask.size.x; ++x) {
        for (size_t y = 0; y < mask.size.y; ++y) {
            if (mask.values[y * mask.size.x + x] == 0) continue;
            const auto place = int64_t((mask.corner.x + x) * picture.y + mask.corner.y + y);
            if (runs.empty() || place > end) runs.insert(runs.end(), {place - end, 0});
            ++runs.back();
            end = place + 1;
        }
    }
    if (const int64_t rest = int64_t{picture.x} * picture.y - end; rest > 0) runs.push_back(rest);
    return runs;
}

/// COCO's text for runs: from the fourth on, each is its difference from the last of its kind, in groups of five bits.
std::string coco_counts(const std::vector<int64_t>& runs) {
    std::string text;
    for (size_t index = 0; index < runs.size(); ++index) {
        int64_t value = runs[index] - (index > 2 ? runs[index - 2] : 0);
        for (bool has_more = true; has_more; value >>= 5) {
            has_more = value < -16 || value > 15;
            text += char('0' + (value & 31) + (has_more ? 32 : 0));
        }
    }
    return text;
}

Json describe_mask(const PixelMask& mask, glm::uvec2 picture) {
    return {{"pixels", mask.count},
            {"box", {mask.corner.x, mask.corner.y, mask.size.x, mask.size.y}},
            {"mask", {{"size", {picture.y, picture.x}}, {"counts", coco_counts(run_lengths(mask, picture))}}}};
}

Json describe_object(const ObjectRecord& object, const std::string& name, glm::uvec2 picture) {
    const Transform& pose = object.pose;
    const glm::dmat4 rows = glm::transpose(pose.matrix());
    Json joints = Json::array();
    for (const Keypoint& joint : object.joints) {
        joints.push_back({{"name", joint.name},
                          {"position", json_list(joint.position)},
                          {"pixel", joint.pixel ? Json{joint.pixel->x, joint.pixel->y} : Json()},
                          {"visible", joint.is_visible}});
    }
    return {{"instance", object.instance_id},
            {"id", object.object_id},
            {"name", name},
            {"copy", object.copy},
            {"class", object.class_name},
            {"class_id", object.class_id},
            {"position", json_list(pose.position)},
            {"rotation", {pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w}},
            {"scale", json_list(pose.scale)},
            {"model_to_camera", {json_list(rows[0]), json_list(rows[1]), json_list(rows[2]), json_list(rows[3])}},
            {"box_3d", {json_list(object.box.min), json_list(object.box.max)}},
            {"visible_share", object.visible_share()},
            {"visible", describe_mask(object.visible, picture)},
            {"whole", describe_mask(object.whole, picture)},
            {"joints", joints}};
}

}  // namespace

Json describe_labels(const Snapshot& snapshot, std::span<const ObjectRecord> objects, glm::uvec2 picture) {
    const LabelNames names = snapshot.label_names ? *snapshot.label_names : LabelNames();
    Json report{
        {"parts", names_by_id(names.parts)}, {"classes", names_by_id(names.classes)}, {"objects", Json::array()}};
    const uint32_t terrain_id = snapshot.terrain ? snapshot.terrain->object_id : 0;
    if (snapshot.terrain) report["parts"][std::to_string(terrain_id)] = "terrain";
    for (const ObjectRecord& object : objects) {
        const std::string fallback =
            object.object_id == terrain_id ? "terrain" : "object " + std::to_string(object.object_id - 1);
        report["objects"].push_back(describe_object(object, object.name.empty() ? fallback : object.name, picture));
    }
    return report;
}

}  // namespace dewdrop::cli
