#include <cstring>
#include <numeric>

#include "io/formats.hpp"
#include "io/import/classic_material.hpp"
#include "io/import/text_reader.hpp"
#include "io/mesh_repair.hpp"

namespace dewdrop {
namespace {

constexpr size_t kStlHeaderBytes = 84;    // A comment, then the number of triangles.
constexpr size_t kStlTriangleBytes = 50;  // A normal, three corners, and two bytes of flags.

uint64_t declared_stl_triangles(std::string_view bytes) {
    uint32_t count = 0;
    if (bytes.size() >= kStlHeaderBytes) std::memcpy(&count, &bytes[kStlHeaderBytes - sizeof count], sizeof count);
    return count;
}

/// Binary files may also start with "solid", but under 16 million triangles their count has a zero byte.
bool is_text_stl(std::string_view bytes) {
    if (bytes.size() == kStlHeaderBytes + declared_stl_triangles(bytes) * kStlTriangleBytes) return false;
    if (bytes.substr(0, kStlHeaderBytes).find('\0') != std::string_view::npos) return false;
    TextReader reader(bytes);
    return reader.has_more() && is_same_word(reader.word(), "solid");
}

std::vector<glm::vec3> read_binary_stl(std::string_view bytes) {
    const uint64_t count = declared_stl_triangles(bytes), needed = kStlHeaderBytes + count * kStlTriangleBytes;
    if (bytes.size() < needed) {
        fail("it is truncated or not STL: {} triangles need {} bytes, but it has {}", count, needed, bytes.size());
    }
    std::vector<glm::vec3> corners(count * 3);
    for (size_t i = 0; i < count; ++i) {
        std::memcpy(&corners[i * 3], &bytes[kStlHeaderBytes + i * kStlTriangleBytes + sizeof(glm::vec3)],
                    3 * sizeof(glm::vec3));
    }
    return corners;
}

std::vector<glm::vec3> read_text_stl(std::string_view text) {
    std::vector<glm::vec3> corners;
    TextReader reader(text);
    reader.ignore_line_ends();
    while (reader.has_more()) {
        reader.expect("solid");
        reader.skip_line();
        while (!is_same_word(reader.peek().substr(0, std::strlen("endsolid")), "endsolid")) {
            reader.expect("facet");
            reader.expect("normal");
            for (int axis = 0; axis < 3; ++axis) reader.word();  // Often wrong; the winding decides.
            reader.expect("outer");
            reader.expect("loop");
            for (int corner = 0; corner < 3; ++corner) {
                reader.expect("vertex");
                corners.push_back(reader.vector<3>());
            }
            reader.expect("endloop");
            reader.expect("endfacet");
        }
        reader.skip_line();
    }
    return corners;
}

}  // namespace

Model read_stl(std::string_view bytes, const std::filesystem::path& path, const WarningHandler& on_warning) {
    Mesh mesh{.positions = is_text_stl(bytes) ? read_text_stl(bytes) : read_binary_stl(bytes)};
    if (mesh.positions.empty()) fail(kNoFacesMessage);
    mesh.indices.resize(mesh.positions.size());
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    weld_vertices(mesh);
    const auto material = std::make_shared<const Material>(Material{.double_sided = true});
    return {{{.name = path.stem(), .parts = {finish_part(std::move(mesh), material, on_warning)}}}};
}

}  // namespace dewdrop
