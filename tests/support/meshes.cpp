#include "support/meshes.hpp"

#include <cmath>

#include <glm/gtc/constants.hpp>

namespace dewdrop::test {

Mesh lumpy_ball(uint32_t rings) {
    const uint32_t columns = 2 * rings;
    Mesh mesh;
    for (uint32_t ring = 0; ring <= rings; ++ring) {
        for (uint32_t column = 0; column < columns; ++column) {
            const float polar = glm::pi<float>() * ring / rings, azimuth = glm::pi<float>() * column / rings;
            const float across = ring % rings == 0 ? 0 : std::sin(polar);
            const glm::vec3 direction(across * std::cos(azimuth), std::cos(polar), across * std::sin(azimuth));
            mesh.positions.push_back(
                direction * (1 + 0.08f * std::sin(7 * direction.x) * std::sin(6 * direction.y + 5 * direction.z)));
            const uint32_t here = ring * columns + column, next = ring * columns + (column + 1) % columns;
            if (ring < rings)
                mesh.indices.insert(mesh.indices.end(),
                                    {here, next, here + columns, next, next + columns, here + columns});
        }
    }
    return mesh;
}

}  // namespace dewdrop::test
