#include "scene/validation/validate.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/fail.hpp"
#include "scene/animation/fields.hpp"
#include "scene/mesh/attribute_names.hpp"
#include "scene/validation/finite.hpp"

namespace dewdrop {
namespace {

using dewdrop::all_finite;

bool all_finite(const Influence& influence) {
    return std::isfinite(influence.weight);
}

bool all_finite(const Transform& transform) {
    return all_finite(transform.position) && all_finite(transform.rotation) && all_finite(transform.scale);
}

template <typename T>
void expect_finite(const std::vector<T>& values, std::string_view name) {
    const auto bad = std::ranges::find_if(values, [](const T& value) { return !all_finite(value); });
    if (bad != values.end()) fail("entry {} of the {} is NaN or infinite", bad - values.begin(), name);
}

template <typename Visit>
void for_each_optional_attribute(const Mesh& mesh, Visit visit) {
    visit(mesh.normals, "normals");
    visit(mesh.tangents, "tangents");
    for (const auto& uvs : mesh.uvs) visit(uvs, "texture coordinates");
    visit(mesh.colors, "colours");
    visit(mesh.access, "access values");
    for (const MorphTarget& target : mesh.morph_targets) {
        visit(target.positions, "morphed positions");
        visit(target.normals, "morphed normals");
        visit(target.tangents, "morphed tangents");
    }
}

void validate_positions(const std::vector<glm::vec3>& positions) {
    const auto far = std::ranges::find_if_not(positions, [](const glm::vec3& position) {
        return std::abs(position.x) <= kMaxCoordinate && std::abs(position.y) <= kMaxCoordinate &&
               std::abs(position.z) <= kMaxCoordinate;
    });
    if (far == positions.end()) return;
    expect_finite(positions, "positions");
    fail("position {} has a coordinate over the limit of {}", far - positions.begin(), kMaxCoordinate);
}

void validate_attribute_layouts(const Mesh& mesh) {
    std::set<std::string_view> names;
    for (const auto& [name, components, values] : mesh.attributes) {
        if (!is_extra_attribute(name, components)) {
            fail(
                "a mesh cannot have an attribute \"{0}\" of {1} components: use TEXCOORD_2 to TEXCOORD_{2} with 2, "
                "COLOR_1 to COLOR_{2} with 3 or 4, or a name that starts with \"_\", other than {3}, with 1 to 4",
                name, components, kMaxAttributeSet, kAccessName);
        }
        if (!names.insert(name).second) fail("a mesh has two attributes named {}", name);
        if (values.size() != mesh.positions.size() * components) {
            fail("the attribute {} has {} values, not {} for each of {} positions", name, values.size(), components,
                 mesh.positions.size());
        }
    }
}

void validate_node(const Model& model, size_t index, std::set<std::pair<const Mesh*, uint32_t>>& checked) {
    const Node& node = model.nodes[index];
    const auto reject = [&](std::string_view cause) { fail("node {} \"{}\": {}", index, node.name, cause); };
    if (node.parent && *node.parent >= index) reject("its parent must be an earlier node");
    if (!all_finite(node.transform)) reject("its transform is NaN or infinite");
    expect_finite(node.instances, "instances");
    expect_finite(node.morph_weights, "morph weights");
    if (node.skin && *node.skin >= model.skins.size()) reject("its skin is out of range");
    for (const Part& part : node.parts) {
        if (!part.mesh || !part.material) reject("a part has no mesh or no material");
        if (!node.skin || !checked.emplace(part.mesh.get(), *node.skin).second) continue;
        const size_t joint_count = model.skins[*node.skin].joints.size();
        for (const Influence& influence : part.mesh->influences) {
            if (influence.joint < joint_count) continue;
            reject(fmt::format("joint index {} is out of range: its skin has {} joints", influence.joint, joint_count));
        }
    }
}

void validate_skin(const Model& model, const Skin& skin) {
    if (skin.joints.empty()) fail("a skin has no joints");
    if (skin.inverse_binds.size() != skin.joints.size()) fail("a skin needs one inverse bind matrix for each joint");
    expect_finite(skin.inverse_binds, "inverse bind matrices");
    for (const uint32_t joint : skin.joints) {
        if (joint >= model.nodes.size()) fail("a skin's joint is node {}, which is out of range", joint);
    }
}

void validate_track(const Model& model, const Clip& clip, const Track& track) {
    const auto reject = [&](std::string_view cause) { fail("clip \"{}\", node {}: {}", clip.name, track.node, cause); };
    if (track.property != Property::material && track.node >= model.nodes.size()) reject("the node is out of range");
    if (track.property == Property::light && !model.nodes[track.node].light) reject("the node has no light");
    if (track.property == Property::camera && !model.nodes[track.node].camera) reject("the node has no camera");
    if (has_fields(track.property) && field_size(track.property, track.field) == 0)
        reject(fmt::format("\"{}\" is not a field that a clip can change", track.field));
    const auto is_finite = [](float value) { return std::isfinite(value); };
    if (!std::ranges::all_of(track.times, is_finite) || !std::ranges::all_of(track.values, is_finite)) {
        reject("a key is NaN or infinite");
    }
    if (track.times.empty() || !std::ranges::is_sorted(track.times)) reject("its key times must rise");
    const size_t per_key = value_size(track, model) * (track.interpolation == Interpolation::cubic ? 3 : 1);
    if (track.values.size() != track.times.size() * per_key) {
        reject(fmt::format("{} keys need {} numbers, not {}", track.times.size(), track.times.size() * per_key,
                           track.values.size()));
    }
}

void validate_variant(const Model& model, const Variant& variant) {
    for (const auto& [node, part, material] : variant.changes) {
        if (node >= model.nodes.size() || part >= model.nodes[node].parts.size() || !material)
            fail("variant \"{}\" changes a part that is out of range, or gives it no material", variant.name);
    }
}

void validate_baked(const BakedModel& model) {
    if (model.clips.empty()) fail("a crowd's model has no clips");
    for (const BakedClip& clip : model.clips) {
        if (clip.frames.size() < 2 || !(clip.duration > 0 && std::isfinite(clip.duration))) {
            fail("the baked clip \"{}\" needs two frames or more, and a duration above 0", clip.name);
        }
        const Pose& first = model.clips[0].frames[0];
        for (const Pose& frame : clip.frames) {
            if (frame.joints.size() != first.joints.size() ||
                frame.morph_weights.size() != first.morph_weights.size()) {
                fail("the frames of the baked clip \"{}\" differ in their joints or morph weights", clip.name);
            }
            expect_finite(frame.joints, "baked joints");
        }
    }
    const size_t joint_count = model.clips[0].frames[0].joints.size();
    for (const Part& part : model.parts) {
        if (!part.mesh || !part.material) fail("a part of a crowd's model has no mesh or no material");
        validate(*part.mesh);
        const auto is_known = [&](const Influence& influence) { return influence.joint < joint_count; };
        if (part.mesh->influences_per_vertex == 0 || !std::ranges::all_of(part.mesh->influences, is_known)) {
            fail("every part of a crowd's model must be skinned to its {} joints", joint_count);
        }
    }
}

void validate_link(const Model& model, const RobotLink& link) {
    constexpr double kUnitTolerance = 1e-3;
    const Mimic mimic = link.mimic.value_or(Mimic());
    if (link.motion > LinkMotion::sliding || !(std::abs(glm::length(link.axis) - 1) < kUnitTolerance))
        fail("joint \"{}\" needs a known motion and an axis of unit length", link.joint);
    if (!std::isfinite(link.value + mimic.multiplier + mimic.offset) || !(link.low <= link.high))
        fail("joint \"{}\" needs finite values, and limits in rising order", link.joint);
    if (link.mimic && (mimic.leader >= model.nodes.size() || !model.nodes[mimic.leader].link))
        fail("joint \"{}\" mimics a node that is not a link", link.joint);
}

void validate_character(const Character& character, size_t index, size_t clip_count) {
    constexpr float kUnitTolerance = 1e-3f;
    const auto reject = [&](std::string_view cause) { fail("character {}: {}", index, cause); };
    if (character.clip >= clip_count) reject("its clip is out of range");
    if (!all_finite(character.position) || !all_finite(character.tint) ||
        !all_finite(glm::vec4(character.scale, character.travel, character.phase, character.speed))) {
        reject("one of its numbers is NaN or infinite");
    }
    if (character.scale <= 0) reject("its scale must be above 0");
    if (!(std::abs(glm::length(character.rotation) - 1) < kUnitTolerance)) reject("its rotation must have unit length");
}

}  // namespace

void validate_sizes(const Mesh& mesh) {
    const size_t count = mesh.positions.size();
    for_each_optional_attribute(mesh, [&](const auto& values, std::string_view name) {
        if (!values.empty() && values.size() != count)
            fail("a mesh has {} {} for {} positions", values.size(), name, count);
    });
    if (mesh.influences.size() != count * mesh.influences_per_vertex) {
        fail("a mesh has {} influences, not {} for each of {} positions", mesh.influences.size(),
             mesh.influences_per_vertex, count);
    }
    validate_attribute_layouts(mesh);
}

void validate_layout(const Mesh& mesh) {
    const size_t count = mesh.positions.size();
    if (mesh.indices.size() % 3 != 0)
        fail("a mesh has {} indices, which is not three per triangle", mesh.indices.size());
    if (mesh.topology != Topology::triangles && !mesh.indices.empty()) fail("a mesh of points or lines has no indices");
    if (mesh.topology == Topology::lines && count % 2 != 0)
        fail("a mesh has {} positions, which is not two per line", count);
    for (const uint32_t index : mesh.indices) {
        if (index >= count) fail("index {} is out of range: the mesh has {} positions", index, count);
    }
    validate_sizes(mesh);
    validate_positions(mesh.positions);
}

void validate(const Mesh& mesh) {
    validate_layout(mesh);
    if (mesh.influences_per_vertex > kMaxInfluences) fail("a vertex can have at most {} influences", kMaxInfluences);
    for_each_optional_attribute(mesh, [](const auto& values, std::string_view name) { expect_finite(values, name); });
    for (const Attribute& attribute : mesh.attributes) expect_finite(attribute.values, "attribute " + attribute.name);
    expect_finite(mesh.influences, "skin weights");
}

void validate(const Model& model) {
    std::set<std::pair<const Mesh*, uint32_t>> checked;
    for (size_t index = 0; index < model.nodes.size(); ++index) validate_node(model, index, checked);
    for (const Node& node : model.nodes) {
        if (node.link) validate_link(model, *node.link);
    }
    for (const Skin& skin : model.skins) validate_skin(model, skin);
    for (const Variant& variant : model.variants) validate_variant(model, variant);
    for (const Clip& clip : model.clips) {
        if (!(clip.duration >= 0 && std::isfinite(clip.duration))) fail("clip \"{}\" has no valid duration", clip.name);
        for (const Track& track : clip.tracks) validate_track(model, clip, track);
    }
}

void validate(const Crowd& crowd) {
    validate_characters(crowd);
    validate_baked(*crowd.model);
}

void validate_characters(const Crowd& crowd) {
    if (!crowd.model) fail("a crowd has no model");
    if (crowd.characters.size() > kMaxCharacters) fail("a crowd has at most {} characters", kMaxCharacters);
    if (!all_finite(crowd.origin) || !all_finite(crowd.area) || !std::isfinite(crowd.epoch))
        fail("a crowd's origin, area or epoch is NaN or infinite");
    if (crowd.model->clips.empty()) validate_baked(*crowd.model);
    for (size_t i = 0; i < crowd.characters.size(); ++i)
        validate_character(crowd.characters[i], i, crowd.model->clips.size());
    if (!crowd.fades.empty() && crowd.fades.size() != crowd.characters.size())
        fail("a crowd has {} fades for {} characters; give one for each, or none", crowd.fades.size(),
             crowd.characters.size());
    for (const CrossFade& fade : crowd.fades) {
        if (fade.clip >= crowd.model->clips.size() || !std::isfinite(fade.phase + fade.speed) ||
            !(fade.share >= 0 && fade.share <= 1))
            fail("character {}: its fade is out of range", &fade - crowd.fades.data());
    }
}

size_t value_size(const Track& track, const Model& model) {
    if (track.property == Property::morph_weights) return model.nodes[track.node].morph_weights.size();
    if (has_fields(track.property)) return field_size(track.property, track.field);
    if (track.property == Property::visible) return 1;
    return track.property == Property::rotation ? 4 : 3;
}

}  // namespace dewdrop
