#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace dewdrop {

/// How much one joint moves one vertex.
struct Influence {
    uint32_t joint = 0;  ///< Index into the skin's joints.
    float weight = 0;
};

/// Offsets added to a mesh's vertices, times a weight. Each array is empty or has an entry per vertex.
struct MorphTarget {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec3> tangents;
};

/// Numbers for each vertex that only a shader material reads.
struct Attribute {
    std::string name;           ///< As in glTF: TEXCOORD_2 and up, COLOR_1 and up, or any name that starts with "_".
    uint32_t components = 1;    ///< 1 to 4.
    std::vector<float> values;  ///< Vertex by vertex.
};

/// What a mesh is made of. Points and lines have no indices: each vertex is a point, or each two in a row are a line.
/// They are unlit unless they have normals, and nothing collides with them.
enum class Topology : uint8_t { triangles, lines, points };

/// Geometry with one material. Each attribute is empty or has an entry per position. Whatever first uses a mesh
/// throws if that is not so, an index is out of range, or a position is not finite.
struct Mesh {
    std::vector<uint32_t> indices;              ///< Three per triangle, anticlockwise seen from the front.
    std::vector<glm::vec3> positions;           ///< Metres, unless a transform scales them.
    std::vector<glm::vec3> normals;             ///< Unit length. With none, each triangle is shaded flat.
    std::vector<glm::vec4> tangents;            ///< The bitangent is cross(normal, xyz) * w. Normal maps need them.
    std::array<std::vector<glm::vec2>, 2> uvs;  ///< (0, 0) is the top left corner of a texture.
    std::vector<glm::vec4> colors;              ///< Linear; multiplies the material's colour.
    std::vector<float> access;  ///< Baked ambient occlusion: 1 is open, 0 is closed. Dims ambient light only.
    std::vector<Attribute> attributes;

    uint32_t influences_per_vertex = 0;  ///< At most 8.
    std::vector<Influence> influences;   ///< Vertex by vertex; each vertex's weights sum to 1.
    std::vector<MorphTarget> morph_targets;

    Topology topology = Topology::triangles;
    std::string name;

    size_t triangle_count() const { return indices.size() / 3; }
};

}  // namespace dewdrop
