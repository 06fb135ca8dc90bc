#include <numbers>

#include "core/error_context.hpp"
#include "io/add_node.hpp"
#include "io/edge_overlay.hpp"
#include "io/formats.hpp"
#include "io/gltf/accessor.hpp"
#include "io/gltf/readers.hpp"
#include "io/gltf/robot_links.hpp"
#include "io/mesh_repair.hpp"

namespace dewdrop {
namespace gltf {
namespace {

constexpr auto kSupportedExtensions = std::to_array<std::string_view>({"EXT_mesh_gpu_instancing",
                                                                       "EXT_meshopt_compression",
                                                                       "EXT_texture_webp",
                                                                       "KHR_animation_pointer",
                                                                       "KHR_draco_mesh_compression",
                                                                       "KHR_lights_punctual",
                                                                       "KHR_materials_anisotropy",
                                                                       "KHR_materials_clearcoat",
                                                                       "KHR_materials_diffuse_transmission",
                                                                       "KHR_materials_dispersion",
                                                                       "KHR_materials_emissive_strength",
                                                                       "KHR_materials_ior",
                                                                       "KHR_materials_iridescence",
                                                                       "KHR_materials_pbrSpecularGlossiness",
                                                                       "KHR_materials_sheen",
                                                                       "KHR_materials_specular",
                                                                       "KHR_materials_transmission",
                                                                       "KHR_materials_unlit",
                                                                       "KHR_materials_variants",
                                                                       "KHR_materials_volume",
                                                                       "KHR_mesh_quantization",
                                                                       "KHR_node_visibility",
                                                                       "KHR_texture_transform"});

void check_version_and_extensions(const Document& document, const WarningHandler& on_warning) {
    const std::string_view version = document["asset"]["version"].text();
    if (!version.starts_with("2")) fail("it is glTF version {}; export it again as glTF 2.0", version);
    const auto is_supported = [](const Json& name) {
        return std::ranges::count(kSupportedExtensions, name.text()) > 0;
    };
    for (const Json& name : document["extensionsRequired"].items()) {
        if (!is_supported(name)) fail("it requires the unsupported extension {}; export it without that", name.text());
    }
    for (const Json& name : document["extensionsUsed"].items()) {
        if (!is_supported(name)) warn(on_warning, "the unsupported extension {} is ignored", name.text());
    }
}

glm::dquat unit_quaternion(const glm::dvec4& xyzw) {
    return glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
}

Camera read_camera(const Json& json) {
    Camera camera;
    const bool is_parallel = json["type"].text() == "orthographic";
    const Json lens = json[is_parallel ? "orthographic" : "perspective"];
    camera.near = std::max(lens["znear"].number(0), 0.0);
    if (const double far = lens["zfar"].number(0); far > camera.near) camera.far = far;
    if (is_parallel) {
        camera.ortho_height = 2 * std::abs(lens["ymag"].number());
        if (camera.ortho_height == 0) lens["ymag"].fail("it is 0, so the camera sees nothing");
        camera.aspect = 2 * std::abs(lens["xmag"].number(0)) / camera.ortho_height;
    } else {
        const double fov = lens["yfov"].number();
        if (fov <= 0 || fov >= std::numbers::pi) lens["yfov"].fail("{} is not between 0 and pi radians", fov);
        camera.fov = glm::degrees(fov);
        camera.aspect = std::max(lens["aspectRatio"].number(0), 0.0);
    }
    return camera;
}

Light read_light(const Json& json) {
    Light light;
    light.type = read_choice<LightType>(json["type"], kLightTypeNames);
    light.color = glm::max(json["color"].vector(light.color), 0.0f);
    light.intensity = static_cast<float>(std::max(json["intensity"].number(1), 0.0));
    light.range = static_cast<float>(std::max(json["range"].number(0), 0.0));
    light.direction = {0, 0, -1};
    const double outer =
        std::clamp(glm::degrees(json["spot"]["outerConeAngle"].number(std::numbers::pi / 4)), 0.0, 90.0);
    light.outer_angle = static_cast<float>(outer);
    light.inner_angle =
        static_cast<float>(std::clamp(glm::degrees(json["spot"]["innerConeAngle"].number(0)), 0.0, outer));
    return light;
}

std::vector<Transform> read_instances(Document& document, const Json& attributes) {
    std::vector<Transform> instances;
    const auto for_each_value = [&](std::string_view name, uint32_t components, const auto& assign) {
        if (!attributes[name]) return;
        const Accessor accessor = read_accessor(document, attributes[name]);
        accessor.expect_components(components);
        if (instances.empty()) instances.resize(accessor.count);
        if (accessor.count != instances.size()) attributes.fail("its accessors differ in length");
        const std::vector<float> values = accessor.floats();
        for (size_t i = 0; i < instances.size(); ++i) assign(instances[i], &values[i * components]);
    };
    for_each_value("TRANSLATION", 3, [](Transform& to, const float* v) { to.position = {v[0], v[1], v[2]}; });
    for_each_value("SCALE", 3, [](Transform& to, const float* v) { to.scale = {v[0], v[1], v[2]}; });
    for_each_value("ROTATION", 4, [](Transform& to, const float* v) {
        to.rotation = unit_quaternion({v[0], v[1], v[2], v[3]});
    });
    return instances;
}

/// The nodes of a file as a forest.
struct Hierarchy {
    std::vector<std::optional<size_t>> parents;
    std::vector<size_t> order;  ///< Depth first, so parents come before their children.

    explicit Hierarchy(const Json& nodes) : parents(nodes.size()) {
        std::vector<std::vector<size_t>> children(nodes.size());
        for (size_t node = 0; node < nodes.size(); ++node) {
            for (const Json& reference : nodes.item(node)["children"].items()) {
                const size_t child = reference.index_into(nodes);
                if (parents[child]) reference.fail("node {} has a second parent, or is in a cycle", child);
                parents[child] = node;
                children[node].push_back(child);
            }
        }
        std::vector<size_t> pending;
        for (size_t node = nodes.size(); node-- > 0;) {
            if (!parents[node]) pending.push_back(node);
        }
        std::vector<bool> reached(nodes.size());
        while (!pending.empty()) {
            const size_t node = order.emplace_back(pending.back());
            reached[node] = true;
            pending.pop_back();
            pending.insert(pending.end(), children[node].rbegin(), children[node].rend());
        }
        for (size_t node = 0; node < nodes.size(); ++node) {
            if (!reached[node]) nodes.item(node).fail("its ancestors form a cycle");
        }
    }
};

class ModelReader {
public:
    ModelReader(Document& document, const WarningHandler& on_warning) : document_(document), on_warning_(on_warning) {}

    Model read() {
        material_names_ = read_material_names(document_);
        for (const Json& variant : variants_json().items())
            model_.variants.push_back({std::string(variant["name"].text(""))});
        read_nodes();
        read_links(document_["nodes"], node_indices_, model_);
        for (const Json& skin : document_["skins"].items()) {
            model_.skins.push_back(read_skin(document_, skin, node_indices_));
        }
        for (const Json& animation : document_["animations"].items()) {
            model_.clips.push_back(
                read_clip(document_, animation, node_indices_, material_names_, model_, on_warning_));
        }
        textures_.load(on_warning_);
        leave_out_edge_overlays(model_, on_warning_);
        return std::move(model_);
    }

private:
    /// A mesh's parts, and for each variant the materials that it gives to some of them.
    struct MeshParts {
        std::vector<Part> parts;
        std::vector<std::pair<size_t, Variant::Change>> changes;
    };

    Json variants_json() const { return document_["extensions"]["KHR_materials_variants"]["variants"]; }

    /// Marks the roots of the scene to show, or every node if the file has no scene.
    std::vector<bool> scene_roots() const {
        const Json nodes = document_["nodes"], scenes = document_["scenes"];
        std::vector<bool> shown(nodes.size(), scenes.size() == 0);
        const Json scene = document_["scene"] ? document_["scene"].lookup_in(scenes) : scenes.item(0);
        for (const Json& root : scene["nodes"].items()) shown[root.index_into(nodes)] = true;
        return shown;
    }

    void read_nodes() {
        const Json nodes = document_["nodes"];
        const Hierarchy hierarchy(nodes);
        std::vector<bool> shown = scene_roots();
        node_indices_.resize(nodes.size());
        for (const size_t index : hierarchy.order) {
            const Json json = nodes.item(index);
            Node node{std::string(json["name"].text(""))};
            if (const std::optional<size_t> parent = hierarchy.parents[index]) {
                node.parent = node_indices_[*parent];
                if (shown[*parent]) shown[index] = true;
            }
            // Nodes outside the scene stay, empty, since skins and clips may refer to them.
            if (shown[index]) read_contents(json, node);
            if (const Json visible = json.extension("KHR_node_visibility")["visible"]) node.visible = visible.flag();
            node_indices_[index] = place(json, std::move(node));
            if (!shown[index] || !json["mesh"]) continue;
            for (const auto& [variant, change] : parts_of(json["mesh"].lookup_in(document_["meshes"])).changes)
                model_.variants[variant].changes.push_back({node_indices_[index], change.part, change.material});
        }
    }

    uint32_t place(const Json& json, Node node) {
        if (const Json values = json["matrix"]) {
            glm::dmat4 matrix;
            for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = values.item(i).number();
            if (matrix != glm::dmat4(1)) return add_node(model_, std::move(node), matrix);
        }
        node.transform = {json["translation"].vector(glm::dvec3(0)),
                          unit_quaternion(json["rotation"].vector(glm::dvec4(0, 0, 0, 1))),
                          json["scale"].vector(glm::dvec3(1))};
        model_.nodes.push_back(std::move(node));
        return model_.nodes.size() - 1;
    }

    void read_contents(const Json& json, Node& node) {
        if (json["camera"]) {
            const Json camera = json["camera"].lookup_in(document_["cameras"]);
            node.camera = read_camera(camera);
            if (node.name.empty()) node.name = camera["name"].text("");  // A scene picks a camera by its node.
        }
        if (const Json light = json.extension("KHR_lights_punctual")["light"]) {
            node.light = read_light(light.lookup_in(document_["extensions"]["KHR_lights_punctual"]["lights"]));
        }
        if (!json["mesh"]) return;
        const Json mesh = json["mesh"].lookup_in(document_["meshes"]);
        node.parts = parts_of(mesh).parts;
        node.instances = read_instances(document_, json.extension("EXT_mesh_gpu_instancing")["attributes"]);
        if (json["skin"]) node.skin = json["skin"].index_into(document_["skins"]);

        const Json weights = json["weights"] ? json["weights"] : mesh["weights"];
        for (const Part& part : node.parts) {
            for (size_t i = node.morph_weights.size(); i < part.mesh->morph_targets.size(); ++i) {
                node.morph_weights.push_back(static_cast<float>(weights.item(i).number(0)));
            }
        }
    }

    const MeshParts& parts_of(const Json& mesh) {
        const auto [entry, is_new] = parts_.try_emplace(mesh.place());
        if (!is_new) return entry->second;
        for (const Json& primitive : mesh["primitives"].items()) {
            if (!primitive["attributes"]["POSITION"]) continue;
            Part part = read_part(primitive, mesh["name"].text(""));
            if (part.mesh->positions.empty()) continue;
            auto& [parts, changes] = entry->second;
            for (const Json& mapping : primitive.extension("KHR_materials_variants")["mappings"].items()) {
                const Variant::Change change{0, static_cast<uint32_t>(parts.size()), material_at(mapping["material"])};
                for (const Json& variant : mapping["variants"].items())
                    changes.emplace_back(variant.index_into(variants_json()), change);
            }
            parts.push_back(std::move(part));
        }
        return entry->second;
    }

    std::shared_ptr<const Material> material_at(const Json& reference) {
        const size_t index = reference.index_into(document_["materials"]);
        auto& material = materials_[index];
        if (!material)
            material = read_material(document_, document_["materials"].item(index), material_names_[index], textures_,
                                     on_warning_);
        return material;
    }

    Part read_part(const Json& primitive, std::string_view mesh_name) {
        Part part{nullptr, gltf_default_material()};
        std::optional<uint32_t> tangent_uv_set;
        if (primitive["material"]) {
            const Json json = primitive["material"].lookup_in(document_["materials"]);
            const Material& material = *(part.material = material_at(primitive["material"]));
            if (json.extension("KHR_materials_anisotropy")) tangent_uv_set = material.anisotropy_texture.uv_set;
            if (json.extension("KHR_materials_clearcoat")["clearcoatNormalTexture"])
                tangent_uv_set = material.clearcoat_normal_texture.uv_set;
            if (json["normalTexture"]) tangent_uv_set = material.normal_texture.uv_set;
        }

        // Primitives that differ only in their material share a mesh.
        std::string key = tangent_uv_set ? std::to_string(*tangent_uv_set) : "";
        for (const char* name : {"attributes", "indices", "targets", "mode"}) key += ';' + primitive[name].dump();
        key += primitive.extension("KHR_draco_mesh_compression").dump();
        auto& shared = meshes_[key];
        if (!shared) {
            Mesh mesh = read_primitive(document_, primitive);
            mesh.name = mesh_name;
            with_context(primitive.place(),
                         [&] { finish_mesh(mesh, tangent_uv_set, with_prefix(primitive.place(), on_warning_)); });
            shared = std::make_shared<const Mesh>(std::move(mesh));
        }
        part.mesh = shared;
        if (document_["materials"].size() == 0 && shared->colors.empty()) part.material = stand_in_;
        return part;
    }

    Document& document_;
    const WarningHandler& on_warning_;
    Model model_;
    std::vector<uint32_t> node_indices_;
    TextureLoader textures_;
    std::map<std::string, MeshParts> parts_;
    std::vector<std::string> material_names_;
    std::map<size_t, std::shared_ptr<const Material>> materials_;
    std::map<std::string, std::shared_ptr<const Mesh>> meshes_;
    std::shared_ptr<const Material> stand_in_ =
        std::make_shared<const Material>(Material{.color = {glm::vec3(kStandInGrey), 1}});
};

}  // namespace
}  // namespace gltf

Model read_gltf(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning) {
    gltf::Document document(bytes, path);
    gltf::check_version_and_extensions(document, on_warning);
    return gltf::ModelReader(document, on_warning).read();
}

}  // namespace dewdrop
