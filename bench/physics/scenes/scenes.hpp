#pragma once

#include <random>
#include <vector>

#include <dewdrop/physics.hpp>

namespace dewdrop::physics::scenes {

using BodyList = std::vector<BodySettings>;

/// Seeded, and the same with every standard library.
class Dice {
public:
    explicit Dice(uint32_t seed) : engine_(seed) {}

    float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24f; }
    glm::vec3 vector(float low, float high) {
        return glm::vec3{between(low, high), between(low, high), between(low, high)};
    }
    glm::quat rotation() { return normalize(glm::quat{between(-1, 1), vector(-1, 1)}); }
    /// A sphere, box, capsule or hull about a metre wide, by `kind` modulo 4.
    Shape convex(uint32_t kind);

private:
    std::mt19937 engine_;
};

/// A fixed slab whose top is at height 0.
BodySettings ground(float friction = 0.5f);
BodySettings cube_at(const glm::dvec3& position, float edge = 1);
/// A bowl of rolling hills with this many cells; flat if `amplitude` is 0.
HeightField hills(uint32_t columns, uint32_t rows, const glm::vec2& size, float amplitude);
/// The same triangles as a mesh.
Shape as_mesh(const HeightField& field);

/// The ground, then unit cubes from the bottom up.
BodyList tower(int height);
/// The ground, then cubes of 2 m in a square pyramid, each layer 0.5 m above the last. The top one comes last.
BodyList pyramid(int layers);
/// A bowl of 2,000 triangles, then mixed convex bodies above it.
BodyList mixed_on_mesh(int count);
/// The ground, then heaps of 100 mixed convex bodies about to fall.
BodyList heaps(int count);
/// The ground, then towers of ten unit cubes about to settle.
BodyList stacks(int count);
/// A level square of 1 m that will swing down and hang from one edge, or from two corners.
ClothSettings hanging_cloth(uint32_t resolution, bool by_corners = false);

std::vector<BodyId> add_all(World& world, const BodyList& bodies);

struct Stretch {
    float mean = 0;   ///< Of the threads that run down from the pinned edge, end to end.
    float worst = 0;  ///< Of any one thread between two vertices.
};

/// As shares of the length at rest, for the vertices of hanging_cloth().
Stretch stretch_of(const std::vector<glm::vec3>& positions, uint32_t resolution);

}  // namespace dewdrop::physics::scenes
