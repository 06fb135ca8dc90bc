#include "scenes.hpp"

namespace dewdrop::physics::scenes {

Shape Dice::convex(uint32_t kind) {
    if (kind % 4 == 0) return Shape::sphere(between(0.3f, 0.5f));
    if (kind % 4 == 1) return Shape::box(vector(0.5f, 1));
    if (kind % 4 == 2) {
        const float radius = between(0.2f, 0.3f);
        return Shape::capsule(radius, between(0.8f, 1.2f));
    }
    std::vector<glm::vec3> points(16);
    for (glm::vec3& point : points) point = normalize(vector(-1, 1)) * 0.55f;
    return Shape::convex_hull(points);
}

BodySettings ground(float friction) {
    return {
        .shape = Shape::box({400, 2, 400}), .motion = Motion::fixed, .placement = {{0, -1, 0}}, .friction = friction};
}

BodySettings cube_at(const glm::dvec3& position, float edge) {
    return {.shape = Shape::box(glm::vec3(edge)), .placement = {position}, .mass = 1.0f};
}

HeightField hills(uint32_t columns, uint32_t rows, const glm::vec2& size, float amplitude) {
    HeightField field{columns + 1, rows + 1, size};
    for (uint32_t row = 0; row <= rows; ++row) {
        for (uint32_t column = 0; column <= columns; ++column) {
            const glm::vec2 place = glm::vec2(column, row) / glm::vec2(columns, rows) * 2.0f - 1.0f;
            field.heights.push_back(amplitude *
                                    (std::sin(9 * place.x) * std::cos(7 * place.y) + 8 * dot(place, place)));
        }
    }
    return field;
}

Shape as_mesh(const HeightField& field) {
    ClothMesh mesh = ClothMesh::grid(field.size, {field.columns, field.rows});
    for (size_t index = 0; index < mesh.positions.size(); ++index) mesh.positions[index].y = field.heights[index];
    return Shape::mesh(mesh.positions, mesh.indices);
}

BodyList tower(int height) {
    BodyList bodies{ground()};
    for (int level = 0; level < height; ++level) bodies.push_back(cube_at({0, level + 0.5, 0}));
    return bodies;
}

BodyList pyramid(int layers) {
    BodyList bodies{ground()};
    BodySettings cube = cube_at({}, 2);
    for (int layer = 0; layer < layers; ++layer) {
        const int side = layers - layer;
        for (int index = 0; index < side * side; ++index) {
            const int column = index % side, row = index / side;
            cube.placement.position = {2 * column - side + 1, 1 + 2.5 * layer, 2 * row - side + 1};
            bodies.push_back(cube);
        }
    }
    return bodies;
}

BodyList mixed_on_mesh(int count) {
    BodyList bodies{{.shape = as_mesh(hills(40, 25, {50, 40}, 0.6f)), .motion = Motion::fixed}};
    Dice dice(1);
    for (int index = 0; index < count; ++index) {
        const glm::ivec3 cell(index % 10, index / 100, index / 10 % 10);
        bodies.push_back({.shape = dice.convex(index + cell.y),
                          .placement = {glm::dvec3(cell) * 2.0 + glm::dvec3(-9, 5, -9), dice.rotation()},
                          .mass = 1.0f});
    }
    return bodies;
}

BodyList heaps(int count) {
    BodyList bodies{ground()};
    Dice dice(2);
    std::vector<Shape> shapes(16);
    for (uint32_t kind = 0; kind < shapes.size(); ++kind) shapes[kind] = dice.convex(kind);
    for (int index = 0; index < count; ++index) {
        const int heap = index / 100;
        const glm::ivec3 cell(index % 4, index % 100 / 16, index % 100 / 4 % 4);
        const glm::ivec3 site(heap % 10 - 5, 0, heap / 10 - 5);
        bodies.push_back(
            {.shape = shapes[(index % 100 + cell.y) % shapes.size()],
             .placement = {glm::dvec3(cell) * 1.5 + glm::dvec3(site) * 30.0 + glm::dvec3(0, 1, 0), dice.rotation()},
             .mass = 1.0f});
    }
    return bodies;
}

BodyList stacks(int count) {
    BodyList bodies{ground()};
    for (int index = 0; index < count; ++index) {
        const glm::ivec3 cell(index / 10 % 32, index % 10, index / 320);
        bodies.push_back(
            {.placement = {glm::dvec3(cell) * glm::dvec3(2, 1.05, 2) + glm::dvec3(0, 0.5, 0)}, .mass = 1.0f});
    }
    return bodies;
}

ClothSettings hanging_cloth(uint32_t resolution, bool by_corners) {
    ClothSettings cloth{ClothMesh::grid({1, 1}, glm::uvec2(resolution))};
    for (uint32_t vertex = 0; vertex < resolution; vertex += by_corners ? resolution - 1 : 1)
        cloth.pins.push_back({vertex});
    return cloth;
}

std::vector<BodyId> add_all(World& world, const BodyList& bodies) {
    std::vector<BodyId> ids;
    ids.reserve(bodies.size());
    for (const BodySettings& body : bodies) ids.push_back(world.add(body));
    return ids;
}

Stretch stretch_of(const std::vector<glm::vec3>& positions, uint32_t resolution) {
    const auto cells = static_cast<float>(resolution - 1);
    Stretch stretch;
    for (uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
        const auto strain = [&](uint32_t other) { return distance(positions[vertex], positions[other]) * cells - 1; };
        if (vertex % resolution > 0) stretch.worst = std::max(stretch.worst, strain(vertex - 1));
        if (vertex < resolution) continue;
        stretch.worst = std::max(stretch.worst, strain(vertex - resolution));
        stretch.mean += strain(vertex - resolution) / (cells * (cells + 1));
    }
    return stretch;
}

}  // namespace dewdrop::physics::scenes
