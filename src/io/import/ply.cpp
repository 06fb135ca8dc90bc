#include <algorithm>
#include <optional>
#include <utility>

#include "io/formats.hpp"
#include "io/import/classic_material.hpp"
#include "io/import/ply_file.hpp"
#include "io/import/polygons.hpp"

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

    glm::vec3 in(const PlyRecord& record) const {
        glm::vec3 vector(0);
        for (size_t i = 0; i < columns_.size(); ++i)
            vector[static_cast<int>(i)] = static_cast<float>(record[columns_[i]][0]);
        return vector;
    }

    glm::vec4 color_in(const PlyRecord& record) const { return linear_vertex_color({in(record) / full_scale_, 1}); }

private:
    std::vector<size_t> columns_;
    float full_scale_ = 1;
};

PlyVector color_of(const PlyElement& element) {
    return {element, {{"red", "r", "diffuse_red"}, {"green", "g", "diffuse_green"}, {"blue", "b", "diffuse_blue"}}};
}

class PlyGeometry {
public:
    explicit PlyGeometry(PlyFile& file) : file_(file) {
        for (const PlyElement& element : file.elements()) {
            if (element.name == "vertex" && pools.positions.empty()) {
                read_vertices(element);
            } else if (element.name == "face") {
                read_faces(element);
            } else {
                for (size_t i = 0; i < element.count; ++i) file.read_record(element, record_);
            }
        }
    }

    VertexPools pools;
    FaceList faces;
    bool colors_hold_access = false;  ///< A baked file's own colours only show its access, so that takes their place.

private:
    void read_vertices(const PlyElement& element) {
        const PlyVector position(element, {{"x"}, {"y"}, {"z"}}), normal(element, {{"nx"}, {"ny"}, {"nz"}});
        const PlyVector uv(element, {{"s", "u", "texture_u"}, {"t", "v", "texture_v"}}), color = color_of(element);
        const PlyVector access(element, {{"access"}});
        if (!position) fail("its vertices have no x, y and z");
        for (size_t i = 0; i < element.count; ++i) {
            file_.read_record(element, record_);
            pools.positions.push_back(position.in(record_));
            if (normal) pools.normals.push_back(normal.in(record_));
            if (uv) pools.uvs.emplace_back(uv.in(record_).x, 1 - uv.in(record_).y);
            if (color) pools.colors.push_back(access ? glm::vec4(access.in(record_), 1) : color.color_in(record_));
        }
        colors_hold_access = color && access;
        has_normals_ = static_cast<bool>(normal);
        has_uvs_ = static_cast<bool>(uv);
        has_colors_ = static_cast<bool>(color);
    }

    FaceCorner corner_at(double index, size_t face) const {
        if (!(index >= 0 && index < static_cast<double>(pools.positions.size()))) {
            fail("face {}: index {} is out of range: there are {} vertices", face, index, pools.positions.size());
        }
        const auto vertex = static_cast<uint32_t>(index);
        const auto if_given = [&](bool given) { return given ? vertex : FaceCorner::kNone; };
        return {vertex, if_given(has_normals_), if_given(has_uvs_), if_given(has_colors_)};
    }

    void read_faces(const PlyElement& element) {
        const std::optional<size_t> indices = find_property(element, {"vertex_indices", "vertex_index"}, true);
        const std::optional<size_t> uvs = find_property(element, {"texcoord"}, true);
        const PlyVector color = color_of(element);
        if (!indices) fail("its faces have no list of vertex_indices");
        std::vector<FaceCorner> polygon;
        for (size_t face = 0; face < element.count; ++face) {
            file_.read_record(element, record_);
            polygon.clear();
            for (const double index : record_[*indices]) polygon.push_back(corner_at(index, face));
            for (size_t i = 0; uvs && record_[*uvs].size() == 2 * polygon.size() && i < polygon.size(); ++i) {
                polygon[i].uv = pools.uvs.size();
                pools.uvs.emplace_back(record_[*uvs][2 * i], 1 - record_[*uvs][2 * i + 1]);
            }
            if (color && !has_colors_) {
                for (FaceCorner& corner : polygon) corner.color = pools.colors.size();
                pools.colors.push_back(color.color_in(record_));
            }
            faces.add(polygon, pools, kSmoothUnlessCreased);
        }
    }

    PlyFile& file_;
    PlyRecord record_;
    bool has_normals_ = false;  ///< These three are of the vertices, as against the faces.
    bool has_uvs_ = false;
    bool has_colors_ = false;
};

}  // namespace

Model read_ply(std::string_view bytes, const std::filesystem::path& path, const WarningHandler& on_warning) {
    PlyFile file(bytes);
    if (std::ranges::count(file.elements(), "face", &PlyElement::name) == 0) fail(kNoFacesMessage);
    PlyGeometry geometry(file);
    if (geometry.faces.empty()) fail(kNoFacesMessage);
    ClassicMaterial classic;
    classic.maps[ClassicMaterial::color].file = file.texture_file();
    if (!geometry.pools.colors.empty() && !geometry.colors_hold_access) classic.shading.diffuse = glm::vec3(1);
    const auto material = convert_materials({&classic, 1}, maps_in(path.parent_path()), on_warning).front();
    Mesh mesh = std::move(geometry.faces).into_mesh(geometry.pools);
    if (geometry.colors_hold_access) {
        for (const glm::vec4& color : std::exchange(mesh.colors, {}))
            mesh.access.push_back(color.r > 0 ? std::min(color.r, 1.0f) : 0);
    }
    return {{{.name = path.stem(), .parts = {finish_part(std::move(mesh), material, on_warning)}}}};
}

}  // namespace dewdrop
