#include <algorithm>
#include <map>
#include <set>

#include "io/formats.hpp"
#include "io/import/mesh_builder.hpp"
#include "io/import/obj_materials.hpp"
#include "io/import/text_reader.hpp"
#include "io/import/vertex_color.hpp"

namespace dewdrop {
namespace {

/// Statements that draw something, or bring it in, and that are not read.
constexpr std::string_view kIgnoredObjStatements[] = {"curv", "surf", "call", "usemap"};

/// What the statements `o`, `g` and `usemtl` say of the elements after them.
struct ObjPlace {
    size_t object = 0;  ///< Each `o` starts another, even with the same name; a group may be taken up again.
    std::string_view group;
    std::string_view material;
    Topology topology = Topology::triangles;

    auto operator<=>(const ObjPlace&) const = default;  // NOLINT(modernize-use-nullptr): it mistakes the implicit 0.
};

/// An OBJ file's geometry, with a mesh for each place.
class ObjGeometry {
public:
    explicit ObjGeometry(std::string_view text) : reader_(text, "#") {
        for (; reader_.has_more(); reader_.skip_line()) read_statement(reader_.word());
        // Whether colours run to 1 or to 255 shows only in the brightest.
        const float full_scale = brightest_ > 2 ? UINT8_MAX : 1;
        for (glm::vec4& color : meshes.pools.colors)
            color = color.a == 0 ? glm::vec4(1) : linear_vertex_color({glm::vec3(color) / full_scale, 1});
    }

    MeshBuilder meshes;
    std::vector<ObjPlace> places;  ///< For each mesh.
    std::vector<std::string_view> object_names{""};
    std::vector<std::string_view> libraries;
    std::optional<size_t> first_odd_line;  ///< That starts with what can be no keyword.
    std::set<std::string_view> ignored;

private:
    void read_statement(std::string_view key) {
        if (key == "v") {
            read_position();
        } else if (key == "f" || key == "fo" || key == "l" || key == "p") {
            read_element(key);
        } else if (key == "vn") {
            meshes.pools.normals.push_back({reader_.number(), reader_.number(), reader_.number()});
        } else if (key == "vt") {
            meshes.pools.uvs.push_back({reader_.number(), 1 - (reader_.line_has_more() ? reader_.number() : 0)});
        } else if (key == "s") {
            smoothing_group_ = reader_.has_number() ? reader_.integer(0, UINT32_MAX) : reader_.peek() == "on";
        } else if (key == "usemtl") {
            place_.material = reader_.rest_of_line();
        } else if (key == "o") {
            object_names.push_back(before_comment(reader_.rest_of_line(), "# "));
            place_ = {object_names.size() - 1, "", place_.material};
        } else if (key == "g") {
            const std::string_view name = before_comment(reader_.rest_of_line(), "# ");
            place_.group = name == object_names.back() ? "" : name;
        } else if (key == "mtllib") {
            libraries.push_back(reader_.rest_of_line());
        } else if (std::ranges::count(kIgnoredObjStatements, key) > 0) {
            if (reader_.peek() != "off") ignored.insert(key);
        } else if (key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_2") != std::string_view::npos && !first_odd_line) {
            first_odd_line = reader_.line();
        }
    }

    void read_position() {
        VertexPools& pools = meshes.pools;
        pools.positions.push_back(reader_.position());
        // One more number is a weight for curves; three are a colour.
        glm::vec4 color(1);
        int extras = 0;
        for (; extras < 3 && reader_.line_has_more(); ++extras) color[extras] = reader_.finite();
        if (extras < 3) return;
        brightest_ = std::max({brightest_, color.r, color.g, color.b});
        pools.colors.resize(pools.positions.size(), glm::vec4(0));
        pools.colors.back() = color;
    }

    /// Takes one index off the front of "1/2/3". They count from 1, or back from the end if negative.
    std::optional<int64_t> take_index(std::string_view& corner) const {
        const std::string_view digits = corner.substr(0, corner.find('/'));
        corner.remove_prefix(std::min(digits.size() + 1, corner.size()));
        if (digits.empty()) return std::nullopt;
        return reader_.integer_in(digits, -INT64_MAX, INT64_MAX);
    }

    /// Attributes may come after the faces, so what is out of range shows only at the end.
    static uint32_t attribute_index(std::optional<int64_t> given, size_t count) {
        if (!given) return FaceCorner::kNone;
        return std::min<size_t>(*given < 0 ? count + *given : *given - 1, FaceCorner::kNone - 1);
    }

    FaceCorner read_corner() {
        const VertexPools& pools = meshes.pools;
        std::string_view text = reader_.word();
        const std::optional<int64_t> position = take_index(text);
        if (!position) reader_.fail("a corner has no position");
        FaceCorner corner{attribute_index(position, pools.positions.size())};
        if (corner.position >= pools.positions.size())
            reader_.fail("index {} is out of range: there are {} positions so far", *position, pools.positions.size());
        corner.uv = attribute_index(take_index(text), pools.uvs.size());
        corner.normal = attribute_index(take_index(text), pools.normals.size());
        if (!pools.colors.empty()) corner.color = corner.position;
        return corner;
    }

    void read_element(std::string_view key) {
        corners_.clear();
        while (reader_.line_has_more()) corners_.push_back(read_corner());
        const bool is_face = key[0] == 'f';
        if (is_face && corners_.size() < 3 && reader_.unread().empty())
            reader_.fail("the file is truncated, inside a face");
        place_.topology = key == "p" ? Topology::points : key == "l" ? Topology::lines : Topology::triangles;
        if (corners_.size() < (is_face ? 3 : key == "l" ? 2 : 1)) return;  // It has no extent, so nothing is lost.
        if (places.empty() || places[mesh_] != place_) {
            mesh_ = mesh_numbers_.try_emplace(place_, places.size()).first->second;
            if (mesh_ == places.size()) {
                meshes.start_mesh(place_.topology);
                places.push_back(place_);
            }
        }
        meshes.add(mesh_, corners_, smoothing_group_);
    }

    TextReader reader_;
    ObjPlace place_;
    size_t mesh_ = 0;  ///< Of the last element.
    std::map<ObjPlace, size_t> mesh_numbers_;
    uint32_t smoothing_group_ = kSmoothUnlessCreased;
    float brightest_ = 0;
    std::vector<FaceCorner> corners_;
};

std::vector<LocalMesh> build_obj_meshes(ObjGeometry& geometry, const WarningHandler& on_warning) {
    VertexPools& pools = geometry.meshes.pools;
    if (geometry.places.empty()) {
        if (pools.positions.empty() || !geometry.ignored.empty()) fail(kNoGeometryMessage);
        // MeshLab and CloudCompare write a point cloud as vertices alone.
        if (pools.normals.size() != pools.positions.size()) pools.normals.clear();
        if (!pools.colors.empty()) pools.colors.resize(pools.positions.size(), glm::vec4(1));
        pools.uvs.clear();
        geometry.places.push_back({.topology = Topology::points});
        std::vector<LocalMesh> cloud;
        cloud.push_back(point_cloud_of(std::move(pools)));
        return cloud;
    }
    if (const size_t count = geometry.meshes.forget_past(pools.uvs.size(), &FaceCorner::uv))
        warn(on_warning, "{} corners refer to texture coordinates (vt) that are not there, and go without", count);
    if (const size_t count = geometry.meshes.forget_past(pools.normals.size(), &FaceCorner::normal))
        warn(on_warning, "{} corners refer to normals (vn) that are not there, and go without", count);
    return std::move(geometry.meshes).build();
}

/// A node for each object and each group that has geometry. A group is a child of its object.
std::vector<uint32_t> add_obj_nodes(Model& model, const ObjGeometry& geometry, const std::string& file_name) {
    std::map<std::pair<size_t, std::string_view>, uint32_t> nodes;
    const auto node_for = [&](size_t object, std::string_view group, std::optional<uint32_t> parent) {
        const auto [entry, is_new] = nodes.try_emplace({object, group}, model.nodes.size());
        const std::string_view name = group.empty() ? geometry.object_names[object] : group;
        if (is_new) model.nodes.push_back({name.empty() ? file_name : std::string(name), parent});
        return entry->second;
    };
    std::vector<uint32_t> owners;
    for (const ObjPlace& place : geometry.places) {
        std::optional<uint32_t> parent;
        if (place.object > 0 && !place.group.empty()) parent = node_for(place.object, "", std::nullopt);
        owners.push_back(node_for(place.object, place.group, parent));
    }
    return owners;
}

}  // namespace

Model read_obj(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning) {
    ObjGeometry geometry(bytes);
    if (geometry.first_odd_line)
        warn(on_warning, "line {}, and any like it, is not OBJ and is skipped", *geometry.first_odd_line);
    for (const std::string_view key : geometry.ignored)
        warn(on_warning, "its \"{}\" statements are ignored; export it as polygons with a material library", key);
    const bool has_colors = !geometry.meshes.pools.colors.empty();
    std::vector<LocalMesh> meshes = build_obj_meshes(geometry, on_warning);

    std::map<std::string_view, std::vector<size_t>> users;
    for (size_t mesh = 0; mesh < meshes.size(); ++mesh) users[geometry.places[mesh].material].push_back(mesh);
    std::vector<std::string_view> names;
    names.reserve(users.size());
    for (const auto& [name, numbers] : users) names.push_back(name);
    std::vector<ClassicMaterial> classic = find_obj_materials(names, geometry.libraries, has_colors, path, on_warning);
    // The colours of a scan have its light in them.
    if (meshes.size() == 1 && meshes[0].mesh.topology == Topology::points) classic[0].shading.unlit = has_colors;
    const auto materials = convert_materials(classic, maps_beside(path), on_warning);

    Model model;
    const std::vector<uint32_t> owners = add_obj_nodes(model, geometry, path.stem());
    for (size_t material = 0; material < names.size(); ++material) {
        for (const size_t number : users[names[material]]) {
            auto& [mesh, origin] = meshes[number];
            mesh.name = model.nodes[owners[number]].name;
            add_local_part(model, owners[number], finish_part(std::move(mesh), materials[material], on_warning),
                           origin);
        }
    }
    return model;
}

}  // namespace dewdrop
