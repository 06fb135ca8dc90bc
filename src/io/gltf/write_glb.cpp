#include <tuple>

#include "io/formats.hpp"
#include "io/gltf/glb_builder.hpp"
#include "io/gltf/pointers.hpp"
#include "io/gltf/robot_links.hpp"
#include "scene/animation/skinning.hpp"
#include "scene/lighting/light_shape.hpp"

namespace dewdrop {
namespace gltf {
namespace {

constexpr double kDefaultNear = 0.01;  // Metres. glTF has no way to leave these to the renderer.
constexpr double kParallelFar = 1e6;

glm::dvec4 xyzw_of(const glm::dquat& rotation) {
    const glm::dquat unit = glm::normalize(rotation);
    return glm::clamp(glm::dvec4(unit.x, unit.y, unit.z, unit.w), -1.0, 1.0);
}

JsonValue describe_node(const std::string& name, const Transform& transform) {
    JsonValue json = JsonValue::object();
    if (!name.empty()) json["name"] = name;
    if (transform.position != glm::dvec3(0)) json["translation"] = json_array(transform.position);
    if (transform.rotation != Transform().rotation) json["rotation"] = json_array(xyzw_of(transform.rotation));
    if (transform.scale != glm::dvec3(1)) json["scale"] = json_array(transform.scale);
    return json;
}

JsonValue describe_camera(const Camera& camera) {
    if (camera.ortho_height > 0) {
        const double half = camera.ortho_height / 2;
        const double far = camera.far > camera.near ? camera.far : camera.near + kParallelFar;
        return {{"type", "orthographic"},
                {"orthographic",
                 {{"xmag", camera.aspect > 0 ? half * camera.aspect : half},
                  {"ymag", half},
                  {"znear", camera.near},
                  {"zfar", far}}}};
    }
    const double near = camera.near > 0 ? camera.near : kDefaultNear;
    // glTF has only pinholes, which cannot be as wide as a fisheye.
    const double fov = camera.projection == Projection::perspective ? camera.fov : Camera().fov;
    JsonValue lens{{"yfov", glm::radians(fov)}, {"znear", near}};
    if (camera.far > near) lens["zfar"] = camera.far;
    if (camera.aspect > 0) lens["aspectRatio"] = camera.aspect;
    return {{"type", "perspective"}, {"perspective", lens}};
}

JsonValue describe_light(const Light& light) {
    if (has_size(light)) fail("a light has a size, which glTF cannot hold; put that light in a scene file");
    const float excess = excess_of(light.color);
    JsonValue json{{"type", kLightTypeNames[static_cast<size_t>(light.type)]},
                   {"color", json_array(light.color / excess)},
                   {"intensity", light.intensity * excess}};
    if (light.range > 0 && light.type != LightType::directional) json["range"] = light.range;
    if (light.type == LightType::spot) {
        constexpr double kLeastFade = 1e-5;  // Radians; the inner angle must be the smaller.
        const double outer = std::max(glm::radians<double>(std::min(light.outer_angle, 90.0f)), kLeastFade);
        json["spot"] = {{"innerConeAngle", std::min(glm::radians<double>(light.inner_angle), outer - kLeastFade)},
                        {"outerConeAngle", outer}};
    }
    return json;
}

/// The model's nodes keep their indices; helper nodes come after them.
class ModelWriter {
public:
    explicit ModelWriter(const Model& model) : model_(model), materials_(file_) {}

    void write(std::ostream& out) {
        for (const Node& node : model_.nodes) file_.add("nodes", describe_node(node.name, node.transform));
        list_variants();
        std::vector<size_t> roots;
        roots.reserve(model_.nodes.size());
        for (size_t index = 0; index < model_.nodes.size(); ++index) {
            if (const std::optional<uint32_t> parent = model_.nodes[index].parent) {
                node_json(*parent)["children"].push_back(index);
            } else {
                roots.push_back(index);
            }
            if (!model_.nodes[index].visible)
                file_.extend(node_json(index), "KHR_node_visibility", {{"visible", false}});
            if (const std::optional<RobotLink>& link = model_.nodes[index].link) write_link(*link, node_json(index));
            write_parts(index);
            write_light_and_camera(index);
        }
        for (const Skin& skin : model_.skins) write_skin(skin);
        if (!lights_.empty()) file_.extend(file_.root(), "KHR_lights_punctual", {{"lights", lights_}});
        for (const Clip& clip : model_.clips) write_clip(file_, clip, model_, owners_);
        materials_.finish();

        if (has_skin_with_several_roots()) roots = {file_.add("nodes", {{"children", roots}})};
        file_.root()["scene"] = file_.add("scenes", roots.empty() ? JsonValue::object() : JsonValue{{"nodes", roots}});
        file_.write(out);
    }

private:
    using MaterialsByVariant = std::map<size_t, const Material*>;

    JsonValue& node_json(size_t index) { return file_.root()["nodes"][index]; }

    void list_variants() {
        JsonValue names;
        for (const Variant& variant : model_.variants) {
            for (const auto& [node, part, material] : variant.changes)
                variants_[{node, part}][names.size()] = material.get();
            names.push_back({{"name", variant.name}});
        }
        if (!names.is_null()) file_.extend(file_.root(), "KHR_materials_variants", {{"variants", names}});
    }

    size_t add_child(size_t parent, const Transform& transform) {
        const size_t child = file_.add("nodes", describe_node(model_.nodes[parent].name, transform));
        node_json(parent)["children"].push_back(child);
        return child;
    }

    /// glTF's lights and cameras sit at their node's origin, so one that is offset gets a node of its own.
    size_t holder(size_t parent, const Camera& frame) {
        const Transform offset{frame.position, frame.rotation};
        return offset.matrix() == glm::dmat4(1) ? parent : add_child(parent, offset);
    }

    void write_light_and_camera(size_t index) {
        const Node& node = model_.nodes[index];
        if (node.camera) {
            const size_t camera = file_.add("cameras", describe_camera(*node.camera));
            node_json(holder(index, *node.camera))["camera"] = camera;
            owners_.emplace(FieldOwner{Property::camera, uint32_t(index)},
                            OwnerPointer{std::string(kCamerasPointer) + std::to_string(camera)});
        }
        if (node.light) {
            Camera frame;
            frame.look_at(node.light->direction);
            frame.position = node.light->position;
            file_.extend(node_json(holder(index, frame)), "KHR_lights_punctual", {{"light", lights_.size()}});
            owners_.emplace(FieldOwner{Property::light, uint32_t(index)},
                            OwnerPointer{std::string(kLightsPointer) + std::to_string(lights_.size()),
                                         excess_of(node.light->color)});
            lights_.push_back(describe_light(*node.light));
        }
    }

    /// Raises `uv_sets` to as many as it needs.
    size_t write_material(const Material& material, uint32_t& uv_sets) {
        const size_t index = materials_.index_of(material);
        if (named_materials_.insert(index).second)
            owners_.emplace(
                FieldOwner{.material = material.name},
                OwnerPointer{std::string(kMaterialsPointer) + std::to_string(index), excess_of(material.emission)});
        uv_sets = std::max(uv_sets, materials_.uv_sets_of(material));
        return index;
    }

    JsonValue primitive_of(const Part& part, const MaterialsByVariant& variants, size_t morph_targets) {
        uint32_t uv_sets = 0;
        const bool has_material = part.material != gltf_default_material();
        const size_t material = has_material ? write_material(*part.material, uv_sets) : 0;
        JsonValue mappings;
        for (const auto& [variant, other] : variants)
            mappings.push_back(
                {{"material", write_material(*other, uv_sets)}, {"variants", JsonValue::array({variant})}});
        JsonValue& geometry = primitives_[{part.mesh.get(), uv_sets, morph_targets}];
        if (geometry.is_null()) geometry = write_primitive(file_, *part.mesh, uv_sets, morph_targets);
        JsonValue primitive = geometry;
        if (has_material) primitive["material"] = material;
        if (!variants.empty()) file_.extend(primitive, "KHR_materials_variants", {{"mappings", mappings}});
        return primitive;
    }

    void write_parts(size_t index) {
        const Node& node = model_.nodes[index];
        JsonValue skinned, rigid;
        for (const Part& part : node.parts) {
            if (part.mesh->topology == Topology::triangles ? part.mesh->indices.empty() : part.mesh->positions.empty())
                continue;
            const MaterialsByVariant& variants = variants_[{index, &part - node.parts.data()}];
            (is_skinned(node, part) ? skinned : rigid)
                .push_back(primitive_of(part, variants, node.morph_weights.size()));
        }
        if (!skinned.empty()) {
            attach_mesh(index, node, skinned);
            node_json(index)["skin"] = node.skin.value_or(0);
        }
        // Every primitive on a node with a skin must have joints.
        if (!rigid.empty()) attach_mesh(skinned.empty() ? index : add_child(index, {}), node, rigid);
    }

    void attach_mesh(size_t index, const Node& node, const JsonValue& primitives) {
        const auto [mesh, is_new] = meshes_.try_emplace(primitives.dump());
        if (is_new) {
            JsonValue json{{"primitives", primitives}};
            if (const std::string& name = node.parts.front().mesh->name; !name.empty()) json["name"] = name;
            mesh->second = file_.add("meshes", std::move(json));
        }
        node_json(index)["mesh"] = mesh->second;
        if (!node.morph_weights.empty()) node_json(index)["weights"] = node.morph_weights;
        if (node.instances.empty()) return;

        std::vector<glm::vec3> positions, scales;
        std::vector<glm::vec4> rotations;
        for (const Transform& instance : node.instances) {
            positions.emplace_back(instance.position);
            rotations.emplace_back(xyzw_of(instance.rotation));
            scales.emplace_back(instance.scale);
        }
        const JsonValue attributes{{"TRANSLATION", file_.add_floats(positions, Usage::other)},
                                   {"ROTATION", file_.add_floats(rotations, Usage::other)},
                                   {"SCALE", file_.add_floats(scales, Usage::other)}};
        file_.extend(node_json(index), "EXT_mesh_gpu_instancing", {{"attributes", attributes}});
    }

    void write_skin(const Skin& skin) {
        std::vector<glm::mat4> inverse_binds = skin.inverse_binds;
        for (glm::mat4& matrix : inverse_binds) matrix = glm::mat4(glm::mat4x3(matrix));  // The last row must be exact.
        // A node may be listed only once, so a repeat is stood in for by a child.
        std::set<size_t> seen;
        std::vector<size_t> joints;
        joints.reserve(skin.joints.size());
        for (const uint32_t joint : skin.joints)
            joints.push_back(seen.insert(joint).second ? joint : add_child(joint, {}));
        file_.add("skins",
                  {{"joints", joints}, {"inverseBindMatrices", file_.add_floats(inverse_binds, Usage::other)}});
    }

    bool has_skin_with_several_roots() const {
        std::vector<size_t> roots;
        roots.reserve(model_.nodes.size());
        for (const Node& node : model_.nodes) roots.push_back(node.parent ? roots[*node.parent] : roots.size());
        return std::ranges::any_of(model_.skins, [&](const Skin& skin) {
            return std::ranges::any_of(skin.joints,
                                       [&](uint32_t joint) { return roots[joint] != roots[skin.joints[0]]; });
        });
    }

    const Model& model_;
    GlbBuilder file_;
    MaterialWriter materials_;
    JsonValue lights_;
    std::map<std::pair<size_t, size_t>, MaterialsByVariant> variants_;  ///< By node and part.
    OwnerPointers owners_;
    std::set<size_t> named_materials_;  ///< Those among the owners.
    std::map<std::tuple<const Mesh*, uint32_t, size_t>, JsonValue> primitives_;
    std::map<std::string, size_t> meshes_;
};

}  // namespace
}  // namespace gltf

void write_glb(std::ostream& out, const Model& model) {
    gltf::ModelWriter(model).write(out);
}

}  // namespace dewdrop
