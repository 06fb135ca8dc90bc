#include "batch/scene/emitters.hpp"

#include "shading/material_record.hpp"

namespace dewdrop::batch {

bool glows(const Material& material) {
    return !material.unlit && dot(material.emission, vec3(1)) > 0;
}

Emitters emitters_of(const Layout& layout) {
    Emitters emitters;
    std::vector<double> powers;
    double total = 0;
    for (uint32_t body = 0; body < layout.members.size(); ++body) {
        for (uint32_t part = 0; part < layout.members[body].size(); ++part) {
            const Member& member = layout.members[body][part];
            const Material& material = *layout.materials[member.material];
            if (!glows(material)) continue;
            const double brightness = dot(shading::pack_material(material).factors.emission, vec3(1));
            const Mesh& mesh = *member.mesh;
            for (size_t first = 0; first < mesh.indices.size(); first += 3) {
                const uvec3 vertices(mesh.indices[first], mesh.indices[first + 1], mesh.indices[first + 2]);
                const auto edge_to = [&](uint32_t vertex) {
                    return glm::dmat3(member.to_world) *
                           glm::dvec3(mesh.positions[vertex] - mesh.positions[vertices.x]);
                };
                const double power = brightness * length(cross(edge_to(vertices.y), edge_to(vertices.z))) / 2;
                if (!(power > 0)) continue;
                emitters.triangles.push_back({uvec4(vertices, part), body});
                powers.push_back(total += power);
            }
        }
    }
    float so_far = 0;
    for (size_t index = 0; index < powers.size(); ++index) {
        GlowingTriangle& triangle = emitters.triangles[index];
        triangle.chance_so_far = float(powers[index] / total);
        triangle.chance = triangle.chance_so_far - std::exchange(so_far, triangle.chance_so_far);
    }
    if (total > 0) emitters.density = float(1 / total);
    return emitters;
}

}  // namespace dewdrop::batch
