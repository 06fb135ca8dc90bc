#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <dewdrop/physics/body.hpp>

namespace dewdrop::physics {

/// Holds a vertex where it starts, relative to a body or to the world.
struct ClothPin {
    uint32_t vertex = 0;
    BodyId body;  ///< Null is the world. The pinned vertex follows the body and does not pull on it.
};

struct Fabric {
    float density = 0.2f;  ///< kg/m^2; silk is near 0.05 and denim near 0.4.
    /// N/m of the springs along the threads, across each cell, and over each fold. 0 leaves that kind out, except
    /// that `stretch` must be above 0.
    float stretch = 1e5f;
    float shear = 20;
    float bend = 0.5f;
    /// Metres kept between a vertex and a body. If absent, 0.4 of the vertices' spacing, from 2 to 20 mm, which keeps
    /// the edges of a box from showing through between them.
    std::optional<float> thickness;
    float friction = 0.5f;  ///< Combined with a body's as between two bodies.
    float damping = 0.2f;   ///< The share of velocity lost per second.
    float drag = 1;         ///< The coefficient of air resistance face-on; 0 ignores the air and the wind.
    bool tethers = true;    ///< Keeps each vertex within its distance at rest, along the cloth, of the nearest pins.
    bool self_collision = false;
};

/// The shape of a cloth at rest. Vertices at one position act as one, so a mesh may be split along its UV seams.
struct ClothMesh {
    std::vector<glm::vec3> positions;  ///< Metres; at most 1,048,576.
    std::vector<uint32_t> indices;     ///< Three per triangle.

    /// A level sheet that faces +Y, centred on the origin, with `resolution` vertices along X and Z. They are numbered
    /// row by row from -Z, each row from -X.
    static ClothMesh grid(const glm::vec2& size, const glm::uvec2& resolution);
};

struct ClothSettings {
    ClothMesh mesh;
    Placement placement;
    Fabric fabric;
    std::vector<ClothPin> pins;
    uint32_t collides_with = ~uint32_t{0};  ///< The layers of the bodies and other cloths that it touches.
    uint32_t layers = 1;                    ///< Two cloths collide as two bodies do.
};

using ClothId = Handle<ClothSettings>;

struct ClothState {
    glm::dvec3 origin{0};
    std::vector<glm::vec3> positions;  ///< From `origin`, along the world's axes; one per vertex of the mesh.
    std::vector<glm::vec3> normals;
};

}  // namespace dewdrop::physics
