#include <cstring>
#include <numeric>

#include "io/formats.hpp"
#include "io/import/classic_material.hpp"
#include "io/import/mesh_builder.hpp"
#include "io/import/text_reader.hpp"
#include "io/import/vertex_color.hpp"
#include "io/local_origin.hpp"
#include "io/mesh_repair.hpp"

namespace dewdrop {
namespace {

constexpr size_t kStlHeaderBytes = 84;    // A comment, then the number of triangles.
constexpr size_t kStlTriangleBytes = 50;  // A normal, three corners, and two bytes that may hold a colour.

uint64_t declared_stl_triangles(std::string_view bytes) {
    uint32_t count = 0;
    if (bytes.size() >= kStlHeaderBytes) std::memcpy(&count, &bytes[kStlHeaderBytes - sizeof count], sizeof count);
    return count;
}

/// Binary files may also start with "solid", but under 16 million triangles their count has a zero byte. Text with a
/// stray character at its start is known by its other words.
bool is_text_stl(std::string_view bytes) {
    constexpr size_t kRoomForOneFacet = 1024;
    if (bytes.size() == kStlHeaderBytes + declared_stl_triangles(bytes) * kStlTriangleBytes) return false;
    const std::string_view start = bytes.substr(0, kRoomForOneFacet);
    for (const std::string_view word : {"outer loop", "OUTER LOOP", "endfacet", "ENDFACET"}) {
        if (start.find(word) != std::string_view::npos) return true;
    }
    if (start.substr(0, 8).find(std::string_view("s\0o\0l", 5)) != std::string_view::npos) return true;  // UTF-16.
    if (bytes.substr(0, kStlHeaderBytes).find('\0') != std::string_view::npos) return false;
    TextReader reader(bytes);
    return reader.has_more() && is_same_word(reader.word(), "solid");
}

/// Five bits a channel. Magics says "COLOR=" and a default in the header, has red lowest, and sets the top bit for that
/// default. VisCAM and SolidView have blue lowest, and set the top bit for a colour.
std::vector<glm::vec4> read_stl_colors(std::string_view bytes, size_t count) {
    constexpr std::string_view kMark = "COLOR=";
    constexpr uint16_t kTopBit = 0x8000, kLevels = 31;
    const size_t mark = bytes.substr(0, kStlHeaderBytes - 2 * sizeof(uint32_t)).find(kMark);
    const bool is_magics = mark != std::string_view::npos;
    glm::vec4 usual(glm::vec3(kStandInGrey), 1);
    if (is_magics) {
        const auto channel = [&](size_t i) { return static_cast<uint8_t>(bytes[mark + kMark.size() + i]) / 255.0f; };
        usual = linear_vertex_color({channel(0), channel(1), channel(2), 1});
    }
    std::vector<glm::vec4> colors;
    bool has_any_bits = false;
    for (size_t i = 0; i < count; ++i) {
        uint16_t bits = 0;
        std::memcpy(&bits, &bytes[kStlHeaderBytes + (i + 1) * kStlTriangleBytes - sizeof bits], sizeof bits);
        has_any_bits |= bits != 0;
        if (((bits & kTopBit) != 0) == is_magics) continue;
        const glm::vec3 rising = glm::vec3(bits & kLevels, bits >> 5 & kLevels, bits >> 10 & kLevels) / float{kLevels};
        colors.resize(3 * i, usual);
        colors.resize(3 * i + 3,
                      linear_vertex_color({is_magics ? rising : glm::vec3(rising.z, rising.y, rising.x), 1}));
    }
    if (!has_any_bits) colors.clear();  // Many writers name a default, and leave these bytes unused.
    if (!colors.empty() || (is_magics && has_any_bits)) colors.resize(3 * count, usual);
    return colors;
}

LocalMesh read_binary_stl(std::string_view bytes) {
    const uint64_t count = declared_stl_triangles(bytes), needed = kStlHeaderBytes + count * kStlTriangleBytes;
    if (bytes.size() < needed) {
        fail("it is truncated or not STL: {} triangles need {} bytes, but it has {}", count, needed, bytes.size());
    }
    Mesh mesh{.positions = std::vector<glm::vec3>(count * 3), .colors = read_stl_colors(bytes, count)};
    for (size_t i = 0; i < count; ++i) {
        std::memcpy(&mesh.positions[i * 3], &bytes[kStlHeaderBytes + i * kStlTriangleBytes + sizeof(glm::vec3)],
                    3 * sizeof(glm::vec3));
    }
    return {std::move(mesh)};
}

LocalMesh read_text_solid(TextReader& reader) {
    reader.expect("solid");
    LocalMesh solid{{.name = std::string(reader.rest_of_line())}};
    std::vector<glm::dvec3> corners;
    Bounds bounds;
    while (!is_same_word(reader.peek().substr(0, std::strlen("endsolid")), "endsolid")) {
        reader.expect("facet");
        reader.expect("normal");
        for (int axis = 0; axis < 3; ++axis) reader.word();  // Often wrong; the winding decides.
        reader.expect("outer");
        reader.expect("loop");
        for (int corner = 0; corner < 3; ++corner) {
            reader.expect("vertex");
            bounds.include(corners.emplace_back(reader.position()));
        }
        reader.expect("endloop");
        reader.expect("endfacet");
    }
    reader.skip_line();
    solid.origin = local_origin(bounds);
    for (const glm::dvec3& corner : corners) solid.mesh.positions.emplace_back(corner - solid.origin);
    return solid;
}

}  // namespace

Model read_stl(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning) {
    std::vector<LocalMesh> solids;
    if (is_text_stl(bytes)) {
        TextReader reader(bytes);
        reader.ignore_line_ends();
        while (reader.has_more()) solids.push_back(read_text_solid(reader));
    } else {
        solids.push_back(read_binary_stl(bytes));
    }
    std::erase_if(solids, [](const LocalMesh& solid) { return solid.mesh.positions.empty(); });
    if (solids.empty()) fail(kNoGeometryMessage);

    const ClassicMaterial classic = stand_in_material("", !solids[0].mesh.colors.empty());
    const auto material = convert_materials({&classic, 1}, {}, on_warning).front();
    Model model;
    for (auto& [mesh, origin] : solids) {
        if (solids.size() == 1 || mesh.name.empty()) mesh.name = path.stem();
        mesh.indices.resize(mesh.positions.size());
        std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
        weld_vertices(mesh);
        Node& node = model.nodes.emplace_back(Node{.name = mesh.name, .transform = {origin}});
        node.parts.push_back(finish_part(std::move(mesh), material, on_warning));
    }
    return model;
}

}  // namespace dewdrop
