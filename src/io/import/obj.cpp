#include <algorithm>
#include <map>
#include <set>

#include "core/error_context.hpp"
#include "core/files.hpp"
#include "io/formats.hpp"
#include "io/import/mtl.hpp"
#include "io/import/polygons.hpp"
#include "io/import/text_reader.hpp"
#include "io/referenced_file.hpp"

namespace dewdrop {
namespace {

/// An OBJ file's triangles, gathered by the name of their material.
class ObjGeometry {
public:
    explicit ObjGeometry(std::string_view text) : reader_(text, "#") {
        for (; reader_.has_more(); reader_.skip_line()) read_statement(reader_.word());
        std::erase_if(faces, [](const auto& entry) { return entry.second.empty(); });
    }

    VertexPools pools;
    std::map<std::string_view, FaceList> faces;
    std::vector<std::string_view> libraries;
    std::optional<size_t> first_odd_line;  ///< That starts with what can be no keyword.
    size_t left_out = 0;                   ///< Points, lines and curved surfaces.

private:
    void read_statement(std::string_view key) {
        if (key == "v") {
            read_position();
        } else if (key == "f") {
            read_face();
        } else if (key == "vn") {
            pools.normals.push_back({reader_.number(), reader_.number(), reader_.number()});
        } else if (key == "vt") {
            pools.uvs.push_back({reader_.number(), 1 - (reader_.line_has_more() ? reader_.number() : 0)});
        } else if (key == "s") {
            group_ = reader_.has_number() ? reader_.integer(0, UINT32_MAX) : reader_.peek() == "on";
        } else if (key == "usemtl") {
            current_ = &faces[reader_.rest_of_line()];
        } else if (key == "mtllib") {
            libraries.push_back(reader_.rest_of_line());
        } else if (key == "p" || key == "l" || key == "surf") {
            ++left_out;
        } else if (key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_2") != std::string_view::npos && !first_odd_line) {
            first_odd_line = reader_.line();
        }
    }

    void read_position() {
        pools.positions.push_back(reader_.vector<3>());
        // One more number is a weight for curves; three are a colour.
        glm::vec4 color(1);
        int extras = 0;
        for (; extras < 3 && reader_.line_has_more(); ++extras) color[extras] = reader_.finite();
        if (extras < 3) return;
        if (std::max({color.r, color.g, color.b}) > 2) color = {glm::vec3(color) / float{UINT8_MAX}, 1};
        pools.colors.resize(pools.positions.size(), glm::vec4(1));
        pools.colors.back() = linear_vertex_color(color);
    }

    /// Takes one index off the front of "1/2/3". They count from 1, or back from the end if negative.
    uint32_t take_index(std::string_view& corner, size_t count, std::string_view kind) const {
        const std::string_view digits = corner.substr(0, corner.find('/'));
        corner.remove_prefix(std::min(digits.size() + 1, corner.size()));
        if (digits.empty()) return FaceCorner::kNone;
        const int64_t given = reader_.integer_in(digits, -INT64_MAX, INT64_MAX);
        const size_t index = given < 0 ? count + given : given - 1;
        if (index >= count) reader_.fail("index {} is out of range: there are {} {} so far", given, count, kind);
        return index;
    }

    void read_face() {
        polygon_.clear();
        while (reader_.line_has_more()) {
            std::string_view text = reader_.word();
            FaceCorner corner{take_index(text, pools.positions.size(), "positions")};
            if (corner.position == FaceCorner::kNone) reader_.fail("a corner has no position");
            corner.uv = take_index(text, pools.uvs.size(), "texture coordinates");
            corner.normal = take_index(text, pools.normals.size(), "normals");
            if (!pools.colors.empty()) corner.color = corner.position;
            polygon_.push_back(corner);
        }
        if (polygon_.size() < 3 && reader_.unread().empty()) reader_.fail("the file is truncated, inside a face");
        left_out += polygon_.size() < 3;
        current_->add(polygon_, pools, group_);
    }

    TextReader reader_;
    FaceList* current_ = &faces[""];
    uint32_t group_ = kSmoothUnlessCreased;
    std::vector<FaceCorner> polygon_;
};

/// A `mtllib` line holds one name, which may have spaces, or several. A renamed pair of files is found by its stem.
std::vector<std::filesystem::path> find_libraries(const std::filesystem::path& model, std::string_view line) {
    const std::filesystem::path folder = model.parent_path();
    if (const auto whole = look_for_referenced_file(folder, std::string(line))) return {*whole};
    std::vector<std::filesystem::path> found;
    for (TextReader names(line, "", "\""); names.has_more();) {
        std::string name(names.word());
        std::erase(name, '"');
        if (const auto file = look_for_referenced_file(folder, name)) found.push_back(*file);
    }
    const auto namesake = look_for_referenced_file(folder, model.stem().string() + ".mtl");
    if (found.empty() && namesake) found.push_back(*namesake);
    return found;
}

/// One for each entry of `geometry.faces`, in order.
std::vector<ClassicMaterial> materials_of(const ObjGeometry& geometry, const std::filesystem::path& path,
                                          const WarningHandler& on_warning) {
    std::map<std::string, ClassicMaterial, std::less<>> known;
    std::set<std::filesystem::path> seen;
    bool has_all_libraries = !geometry.libraries.empty();
    for (const std::string_view line : geometry.libraries) {
        const std::vector<std::filesystem::path> files = find_libraries(path, line);
        if (files.empty()) warn(on_warning, "the material library {} is missing", line);
        has_all_libraries &= !files.empty();
        for (const std::filesystem::path& file : files) {
            if (!seen.insert(file).second) continue;
            const std::string text = read_file(file);
            const std::filesystem::path folder = file.lexically_proximate(path.parent_path()).parent_path();
            for (const ClassicMaterial& material : with_context(file, [&] { return read_mtl(text, folder); })) {
                known.emplace(material.name, material);
            }
        }
    }
    std::vector<ClassicMaterial> used;
    for (const auto& [name, faces] : geometry.faces) {
        const auto found = known.find(name);
        used.push_back(found != known.end() ? found->second : ClassicMaterial{std::string(name)});
        if (found != known.end()) continue;
        if (!geometry.pools.colors.empty()) used.back().shading.diffuse = glm::vec3(1);
        if (!name.empty() && has_all_libraries) warn(on_warning, "no library has the material \"{}\"", name);
    }
    return used;
}

}  // namespace

Model read_obj(std::string_view bytes, const std::filesystem::path& path, const WarningHandler& on_warning) {
    ObjGeometry geometry(bytes);
    if (geometry.first_odd_line)
        warn(on_warning, "line {}, and any like it, is not OBJ and is skipped", *geometry.first_odd_line);
    if (geometry.faces.empty()) fail(kNoFacesMessage);
    if (geometry.left_out > 0) {
        warn(on_warning, "{} points, lines or curved surfaces are left out; only faces are drawn", geometry.left_out);
    }
    const auto materials =
        convert_materials(materials_of(geometry, path, on_warning), maps_in(path.parent_path()), on_warning);
    Node node{path.stem()};
    for (auto& [name, faces] : geometry.faces) {
        node.parts.push_back(
            finish_part(std::move(faces).into_mesh(geometry.pools), materials[node.parts.size()], on_warning));
    }
    return {{std::move(node)}};
}

}  // namespace dewdrop
