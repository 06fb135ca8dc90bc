#include <algorithm>
#include <set>

#include "core/error_context.hpp"
#include "core/files.hpp"
#include "io/formats.hpp"
#include "io/import/classic_material.hpp"
#include "io/import/md5.hpp"
#include "io/import/row_numbers.hpp"
#include "scene/mesh/mesh_editing.hpp"
#include "scene/unit_vector.hpp"

namespace dewdrop {
namespace {

constexpr double kMetresPerMd5Unit = 0.0254;
constexpr int64_t kMaxMd5Weights = 64;  // For one vertex.

/// Adds the joints below the model's first node, and returns where each is in the mesh's space.
std::vector<Transform> read_md5_joints(Md5Reader& reader, size_t count, Model& model) {
    std::vector<Transform> bound;
    Skin& skin = model.skins.emplace_back();
    reader.expect("joints");
    reader.expect("{");
    while (bound.size() < count) {
        Node node{std::string(reader.name())};
        const int64_t parent = reader.integer(-1, std::ssize(bound) - 1);
        const Transform own{reader.tuple<3>(), md5_rotation(reader.tuple<3>())};
        const Transform above = parent < 0 ? Transform() : bound[parent];
        const glm::dquat unturn = glm::conjugate(above.rotation);
        node.parent = parent + 1;
        node.transform = {unturn * (own.position - above.position), unturn * own.rotation};
        skin.joints.push_back(model.nodes.size());
        skin.inverse_binds.emplace_back(glm::inverse(own.matrix()));
        model.nodes.push_back(std::move(node));
        bound.push_back(own);
    }
    reader.expect("}");
    return bound;
}

/// Reads the count after `count_key`, then that many entries that each start with `key` and their index.
template <typename ReadEntry>
auto read_md5_list(Md5Reader& reader, std::string_view count_key, std::string_view key, const ReadEntry& read_entry) {
    std::vector<decltype(read_entry())> entries;
    for (const size_t count = reader.count(count_key); entries.size() < count;) {
        reader.expect(key);
        reader.integer(std::ssize(entries), std::ssize(entries));
        entries.push_back(read_entry());
    }
    return entries;
}

/// The files have no normals. Vertices that a texture seam split share one, unless they are on a sharp edge.
std::vector<glm::vec3> seamless_normals(const Mesh& mesh) {
    constexpr float kLeastAgreement = 0.75f;
    std::vector<glm::vec3> normals = smooth_normals(mesh);
    const auto [places, firsts] = RowNumbers(normals.size(), [&](size_t i) { return bytes_at(mesh.positions[i]); });
    std::vector<glm::vec3> sums(firsts.size(), glm::vec3(0));
    for (size_t vertex = 0; vertex < places.size(); ++vertex) sums[places[vertex]] += normals[vertex];
    for (size_t vertex = 0; vertex < places.size(); ++vertex) {
        const glm::vec3 shared = unit_or(sums[places[vertex]], normals[vertex]);
        if (glm::dot(shared, normals[vertex]) > kLeastAgreement) normals[vertex] = shared;
    }
    return normals;
}

Mesh read_md5_geometry(Md5Reader& reader, const std::vector<Transform>& joints) {
    struct Vertex {
        glm::vec2 uv;
        int64_t first_weight;
        int64_t weight_count;
    };
    struct Weight {
        Influence influence;
        glm::vec3 offset;  ///< From the joint.
    };
    const auto vertices = read_md5_list(reader, "numverts", "vert", [&] {
        return Vertex{reader.tuple<2>(), reader.integer(0, INT32_MAX), reader.integer(1, kMaxMd5Weights)};
    });
    const auto corner = [&] { return static_cast<uint32_t>(reader.integer(0, std::ssize(vertices) - 1)); };
    const auto triangles = read_md5_list(reader, "numtris", "tri", [&] {
        return std::array{corner(), corner(), corner()};
    });
    const auto weights = read_md5_list(reader, "numweights", "weight", [&] {
        return Weight{{static_cast<uint32_t>(reader.integer(0, std::ssize(joints) - 1)), reader.finite()},
                      reader.tuple<3>()};
    });

    Mesh mesh;
    if (triangles.empty()) return mesh;
    for (const auto& [a, b, c] : triangles) mesh.indices.insert(mesh.indices.end(), {a, c, b});  // They are clockwise.
    mesh.influences_per_vertex = std::ranges::max(vertices, {}, &Vertex::weight_count).weight_count;
    for (const auto& [uv, first_weight, weight_count] : vertices) {
        if (first_weight + weight_count > std::ssize(weights)) {
            reader.fail("the weights of vert {} are out of range: there are {}", mesh.positions.size(), weights.size());
        }
        glm::dvec3 position(0);
        for (const auto& [influence, offset] : std::span(weights).subspan(first_weight, weight_count)) {
            const Transform& joint = joints[influence.joint];
            position += (joint.position + joint.rotation * glm::dvec3(offset)) * double{influence.weight};
            mesh.influences.push_back(influence);
        }
        mesh.positions.emplace_back(position);
        mesh.uvs[0].push_back(uv);
        mesh.influences.resize(mesh.positions.size() * mesh.influences_per_vertex);
    }
    mesh.normals = seamless_normals(mesh);
    return mesh;
}

/// A shader's name is an image's, or the start of several in Doom 3's manner: "skin_d.tga" and "skin_local.tga".
ClassicMaterial material_for_shader(const std::string& shader, const ModelPath& path) {
    const auto find_image = [&](std::initializer_list<std::string_view> suffixes) -> std::string {
        for (const std::string_view suffix : suffixes) {
            for (const std::string_view extension : {"", ".tga", ".png", ".jpg"}) {
                std::string name = fmt::format("{}{}{}", shader, suffix, extension);
                if (path.look_for(name)) return name;
            }
        }
        return "";
    };
    ClassicMaterial material = stand_in_material(shader, false);
    if (shader.empty()) return material;
    const std::string color = find_image({"", "_d"});
    material.maps[ClassicMaterial::color].file = color.empty() ? shader : color;
    material.maps[ClassicMaterial::bump].file = find_image({"_local"});
    material.maps[ClassicMaterial::specular].file = find_image({"_s"});
    return material;
}

/// The clip with the model's own name comes first, and so plays by default.
void add_md5_clips(Model& model, const ModelPath& path, const WarningHandler& on_warning) {
    std::set<std::pair<bool, std::filesystem::path>> files;
    std::error_code ignored;
    for (const auto& entry :
         std::filesystem::directory_iterator(path.folder().empty() ? "." : path.folder(), ignored)) {
        if (lowercase_extension(entry) == ".md5anim") files.emplace(entry.path().stem() != path.stem(), entry);
    }
    for (const auto& entry : files) {
        const std::filesystem::path& file = entry.second;
        const std::string text = read_file(path.find(file.filename()));
        if (std::optional<Clip> clip = with_context(file, [&] { return read_md5_anim(text, model); })) {
            model.clips.emplace_back(std::move(*clip)).name = file.stem();
        } else {
            warn(on_warning, "{} is left out: it is for another skeleton", file.filename().string());
        }
    }
}

}  // namespace

Model read_md5_mesh(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning) {
    Md5Reader reader(bytes);
    const size_t joint_count = reader.count("numJoints"), mesh_count = reader.count("numMeshes");
    const glm::dquat z_up_to_y_up = glm::angleAxis(glm::radians(-90.0), glm::dvec3(1, 0, 0));
    Model model{{{.name = path.stem(), .transform = {{0, 0, 0}, z_up_to_y_up, glm::dvec3(kMetresPerMd5Unit)}}}};
    const std::vector<Transform> joints = read_md5_joints(reader, joint_count, model);

    std::vector<Mesh> meshes;
    std::vector<ClassicMaterial> classic;
    for (size_t i = 0; i < mesh_count; ++i) {
        reader.expect("mesh");
        reader.expect("{");
        reader.expect("shader");
        const std::string shader(reader.name());
        Mesh mesh = read_md5_geometry(reader, joints);
        reader.expect("}");
        if (mesh.indices.empty()) continue;
        meshes.push_back(std::move(mesh));
        classic.push_back(material_for_shader(shader, path));
    }
    if (meshes.empty()) fail(kNoGeometryMessage);

    const auto materials = convert_materials(classic, maps_beside(path), on_warning);
    Node& body = model.nodes.emplace_back(Node{.name = "mesh", .skin = 0});
    for (size_t i = 0; i < meshes.size(); ++i)
        body.parts.push_back(finish_part(std::move(meshes[i]), materials[i], on_warning));
    add_md5_clips(model, path, on_warning);
    return model;
}

}  // namespace dewdrop
