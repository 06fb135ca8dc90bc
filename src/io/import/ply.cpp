#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <tbb/parallel_for_each.h>

#include "io/formats.hpp"
#include "io/import/classic_material.hpp"
#include "io/import/mesh_builder.hpp"
#include "io/import/ply_file.hpp"
#include "io/import/vertex_color.hpp"
#include "io/local_origin.hpp"
#include "scene/validation/finite.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {
namespace {

using PlyRecord = std::vector<std::vector<double>>;
using PlyNames = std::initializer_list<std::string_view>;

std::optional<size_t> find_property(const PlyElement& element, PlyNames names, bool is_list) {
    for (size_t i = 0; i < element.properties.size(); ++i) {
        const PlyProperty& property = element.properties[i];
        if (property.is_list == is_list && std::ranges::count(names, property.name) > 0) return i;
    }
    return std::nullopt;
}

/// Up to three properties that make one vector, each of which may go by several names.
class PlyVector {
public:
    PlyVector(const PlyElement& element, std::initializer_list<PlyNames> components) {
        for (const PlyNames names : components) {
            if (const auto column = find_property(element, names, false)) columns_.push_back(*column);
        }
        if (columns_.size() < components.size()) columns_.clear();
        const PlyType type = columns_.empty() ? PlyType::float32 : element.properties[columns_[0]].type;
        full_scale_ = type >= PlyType::float32 ? 1 : type == PlyType::uint16 ? UINT16_MAX : UINT8_MAX;
    }

    explicit operator bool() const { return !columns_.empty(); }

    glm::dvec3 in(const PlyRecord& record) const {
        glm::dvec3 vector(0);
        for (size_t i = 0; i < columns_.size(); ++i) vector[static_cast<int>(i)] = record[columns_[i]][0];
        return vector;
    }

    /// From 0 to 1 over the range of an integer type.
    glm::vec3 share_in(const PlyRecord& record) const { return in(record) / full_scale_; }

private:
    std::vector<size_t> columns_;
    double full_scale_ = 1;
};

/// The colour of a vertex, an edge or a face, as the file encodes it.
struct PlyColor {
    explicit PlyColor(const PlyElement& element)
        : rgb(element, {{"red", "r", "diffuse_red"}, {"green", "g", "diffuse_green"}, {"blue", "b", "diffuse_blue"}}),
          alpha(element, {{"alpha", "diffuse_alpha"}}),
          splat(element, {{"f_dc_0"}, {"f_dc_1"}, {"f_dc_2"}}) {}

    explicit operator bool() const { return rgb || splat; }

    glm::vec4 in(const PlyRecord& record) const {
        constexpr double kFirstHarmonic = 0.28209479177;
        return {rgb ? rgb.share_in(record) : glm::vec3(0.5 + kFirstHarmonic * splat.in(record)),
                alpha ? alpha.share_in(record).x : 1};
    }

    PlyVector rgb, alpha, splat;
};

class PlyGeometry {
public:
    PlyGeometry(PlyFile& file, const WarningHandler& on_warning) : file_(file), on_warning_(on_warning) {
        const bool is_cloud = std::ranges::none_of(file.elements(), [](const PlyElement& element) {
            return element.count > 0 && (element.name == "face" || element.name == "tristrips" || is_edges(element));
        });
        for (const PlyElement& element : file.elements()) {
            if (element.count == 0) continue;
            if (element.name == "vertex" && meshes.pools.positions.empty()) {
                read_vertices(element, is_cloud);
            } else if (element.name == "face" || element.name == "tristrips") {
                read_faces(element);
            } else if (is_edges(element)) {
                read_edges(element);
            } else {
                if (element.name == "material") warn(on_warning, "its element \"material\" is ignored");
                for (size_t i = 0; i < element.count; ++i) file.read_record(element, record_);
            }
        }
        if (!colors_hold_access) decode_colors();
    }

    MeshBuilder meshes;
    std::vector<size_t> textures;     ///< For each mesh, the number of its image.
    bool colors_hold_access = false;  ///< A baked file's own colours only show its access, so that takes their place.
    bool has_alpha = false;

private:
    static PlyVector ends_of(const PlyElement& element) { return {element, {{"vertex1"}, {"vertex2"}}}; }
    static bool is_edges(const PlyElement& element) { return element.name == "edge" && ends_of(element); }

    void read_vertices(const PlyElement& element, bool is_cloud) {
        const PlyVector position(element, {{"x"}, {"y"}, {"z"}}), access(element, {{"access"}});
        const PlyVector normal(element, {{"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"}});
        const PlyVector uv(element, {{"s", "u", "texture_u"}, {"t", "v", "texture_v"}});
        const PlyColor color(element);
        if (!position) fail("its vertices have no x, y and z");
        if (color.splat)
            warn(on_warning_, "its Gaussian splats are drawn as points, without their scale, rot and opacity");
        VertexPools& pools = meshes.pools;
        for (size_t i = 0; i < element.count; ++i) {
            file_.read_record(element, record_);
            const glm::dvec3 place = position.in(record_);
            if (is_cloud && !all_finite(place)) continue;  // A depth camera marks in this way where it saw nothing.
            if (!all_finite(place)) file_.reject(fmt::format("vertex {} is NaN or infinite", i));
            if (largest_magnitude(place) > kMaxCoordinate)
                file_.reject(fmt::format("vertex {}: {} is too large: a coordinate is at most {}", i,
                                         largest_magnitude(place), kMaxCoordinate));
            pools.positions.push_back(place);
            if (normal && !color.splat) pools.normals.emplace_back(normal.in(record_));
            if (uv) pools.uvs.emplace_back(uv.in(record_).x, 1 - uv.in(record_).y);
            if (color) pools.colors.push_back(access ? glm::vec4(access.in(record_), 1) : color.in(record_));
        }
        if (const size_t lost = element.count - pools.positions.size())
            warn(on_warning_, "{} points are NaN or infinite, and are left out", lost);
        colors_hold_access = color && access;
        has_normals_ = !pools.normals.empty();
        has_uvs_ = static_cast<bool>(uv);
        has_colors_ = static_cast<bool>(color);
    }

    FaceCorner corner_at(double index, const PlyElement& element, size_t number) const {
        const size_t count = meshes.pools.positions.size();
        if (!(index >= 0 && index < static_cast<double>(count)))
            file_.reject(fmt::format("{} {}: index {} is out of range: there are {} vertices", element.name, number,
                                     index, count));
        const auto vertex = static_cast<uint32_t>(index);
        const auto if_given = [&](bool given) { return given ? vertex : FaceCorner::kNone; };
        return {vertex, if_given(has_normals_), if_given(has_uvs_), if_given(has_colors_)};
    }

    /// Adds `corners_`, in the colour of their own element if the vertices have none.
    void add_corners(Topology topology, size_t texture, const PlyColor& color) {
        if (color && !has_colors_) {
            for (FaceCorner& corner : corners_) corner.color = meshes.pools.colors.size();
            meshes.pools.colors.push_back(color.in(record_));
        }
        const auto [entry, is_new] = mesh_numbers_.try_emplace({topology, texture}, textures.size());
        if (is_new) {
            meshes.start_mesh(topology);
            textures.push_back(texture);
        }
        meshes.add(entry->second, corners_);
    }

    /// An index of -1 starts another strip.
    void read_strips(const std::vector<double>& indices, const PlyElement& element, size_t number,
                     const PlyColor& color) {
        for (size_t i = 0, length = 0; i < indices.size(); ++i) {
            length = indices[i] == -1 ? 0 : length + 1;
            if (length < 3) continue;
            corners_.clear();
            for (size_t back = 3; back-- > 0;) corners_.push_back(corner_at(indices[i - back], element, number));
            if (length % 2 == 0) std::swap(corners_[0], corners_[1]);
            add_corners(Topology::triangles, 0, color);
        }
    }

    void read_faces(const PlyElement& element) {
        const std::optional<size_t> indices = find_property(element, {"vertex_indices", "vertex_index"}, true);
        const std::optional<size_t> uvs = find_property(element, {"texcoord"}, true);
        const PlyVector texture(element, {{"texnumber"}});
        const PlyColor color(element);
        if (!indices) fail("its faces have no list of vertex_indices");
        for (size_t face = 0; face < element.count; ++face) {
            file_.read_record(element, record_);
            if (element.name == "tristrips") {
                read_strips(record_[*indices], element, face, color);
                continue;
            }
            corners_.clear();
            for (const double index : record_[*indices]) corners_.push_back(corner_at(index, element, face));
            for (size_t i = 0; uvs && record_[*uvs].size() == 2 * corners_.size() && i < corners_.size(); ++i) {
                corners_[i].uv = meshes.pools.uvs.size();
                meshes.pools.uvs.emplace_back(record_[*uvs][2 * i], 1 - record_[*uvs][2 * i + 1]);
            }
            const double image = texture.in(record_).x, images = static_cast<double>(file_.texture_files().size());
            if (corners_.size() >= 3)
                add_corners(Topology::triangles, static_cast<size_t>(image >= 0 && image < images ? image : images),
                            color);
        }
    }

    void read_edges(const PlyElement& element) {
        const PlyVector ends = ends_of(element);
        const PlyColor color(element);
        for (size_t edge = 0; edge < element.count; ++edge) {
            file_.read_record(element, record_);
            corners_ = {corner_at(ends.in(record_).x, element, edge), corner_at(ends.in(record_).y, element, edge)};
            add_corners(Topology::lines, file_.texture_files().size(), color);
        }
    }

    /// Some writers let floats run to 255, and some leave every alpha at 0.
    void decode_colors() {
        glm::vec4 most(0);
        float least_alpha = 1;
        for (const glm::vec4& color : meshes.pools.colors) {
            most = glm::max(most, color);
            least_alpha = std::min(least_alpha, color.a);
        }
        constexpr float kFarAboveWhite = 16;
        const float full_scale = std::max({most.r, most.g, most.b}) > kFarAboveWhite ? UINT8_MAX : 1;
        has_alpha = most.a > 0 && least_alpha < 1;
        tbb::parallel_for_each(meshes.pools.colors, [&](glm::vec4& color) {
            color = linear_vertex_color({glm::vec3(color) / full_scale, has_alpha ? color.a : 1});
        });
    }

    PlyFile& file_;
    const WarningHandler& on_warning_;
    PlyRecord record_;
    std::vector<FaceCorner> corners_;
    std::map<std::pair<Topology, size_t>, size_t> mesh_numbers_;
    bool has_normals_ = false;  ///< These three are of the vertices, as against the faces.
    bool has_uvs_ = false;
    bool has_colors_ = false;
};

}  // namespace

Model read_ply(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning) {
    PlyFile file(bytes);
    PlyGeometry geometry(file, on_warning);
    if (geometry.meshes.pools.positions.empty()) fail(kNoGeometryMessage);
    const bool has_colors = !geometry.meshes.pools.colors.empty() && !geometry.colors_hold_access;
    const bool is_cloud = geometry.meshes.empty();
    std::vector<LocalMesh> meshes;
    if (is_cloud) {
        meshes.push_back(point_cloud_of(std::move(geometry.meshes.pools)));
        geometry.textures.push_back(0);
    } else {
        meshes = std::move(geometry.meshes).build();
    }

    std::vector<ClassicMaterial> classic(meshes.size(), stand_in_material("", has_colors));
    for (size_t i = 0; i < meshes.size(); ++i) {
        classic[i].shading.unlit = is_cloud && has_colors;  // The colours of a scan have its light in them.
        if (geometry.textures[i] < file.texture_files().size())
            classic[i].maps[ClassicMaterial::color].file = file.texture_files()[geometry.textures[i]];
    }
    const auto materials = convert_materials(classic, maps_beside(path), on_warning);
    Model model{{{path.stem()}}};
    for (size_t i = 0; i < meshes.size(); ++i) {
        auto& [mesh, origin] = meshes[i];
        mesh.name = path.stem();
        if (geometry.colors_hold_access) {
            for (const glm::vec4& color : std::exchange(mesh.colors, {}))
                mesh.access.push_back(color.r > 0 ? std::min(color.r, 1.0f) : 0);
        }
        const auto material = std::make_shared<Material>(*materials[i]);
        if (geometry.has_alpha && mesh.topology == Topology::triangles) material->alpha_mode = AlphaMode::blend;
        add_local_part(model, 0, finish_part(std::move(mesh), material, on_warning), origin);
    }
    return model;
}

}  // namespace dewdrop
