#include <numbers>

#include <glm/geometric.hpp>

#include <dewdrop/primitive.hpp>

#include "core/fail.hpp"

namespace dewdrop {
namespace {

constexpr uint32_t kMeridians = 96;
constexpr uint32_t kBandsPerHemisphere = 24;

/// Appends the face that looks along cross(right, up) of a box with these half edges.
void add_box_face(Mesh& mesh, const glm::vec3& right, const glm::vec3& up, const glm::vec3& half) {
    const glm::vec3 normal = glm::cross(right, up);
    for (const uint32_t corner : {0, 1, 2, 0, 2, 3}) mesh.indices.push_back(mesh.positions.size() + corner);
    for (const glm::vec2 uv : {glm::vec2(0, 1), glm::vec2(1, 1), glm::vec2(1, 0), glm::vec2(0, 0)}) {
        mesh.positions.push_back((normal + right * (2 * uv.x - 1) + up * (1 - 2 * uv.y)) * half);
        mesh.normals.push_back(normal);
        mesh.tangents.emplace_back(right, 1);
        mesh.uvs[0].push_back(uv);
    }
}

Mesh make_box_mesh(const glm::vec3& size) {
    const glm::vec3 x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
    Mesh mesh;
    for (const glm::vec3& right : {x, -z, -x, z}) add_box_face(mesh, right, y, size / 2.0f);
    for (const glm::vec3& up : {-z, z}) add_box_face(mesh, x, up, size / 2.0f);
    return mesh;
}

Mesh make_plane_mesh(const glm::vec3& size) {
    Mesh mesh;
    add_box_face(mesh, {1, 0, 0}, {0, 0, -1}, {size.x / 2, 0, size.z / 2});
    return mesh;
}

/// Appends a circle of latitude, `band` steps from the top, and joins it to the one before.
void add_latitude(Mesh& mesh, uint32_t band, double radius, double center_y, double v) {
    const bool is_bottom = band == 2 * kBandsPerHemisphere;
    const double polar = band * std::numbers::pi / (2 * kBandsPerHemisphere);
    const double ring = is_bottom ? 0 : std::sin(polar);  // Poles and the seam close exactly, so no ray slips through.
    for (uint32_t meridian = 0; meridian <= kMeridians; ++meridian) {
        const double azimuth = (meridian % kMeridians) * 2 * std::numbers::pi / kMeridians;
        const glm::dvec3 normal(-std::sin(azimuth) * ring, std::cos(polar), -std::cos(azimuth) * ring);
        const auto here = static_cast<uint32_t>(mesh.positions.size());
        mesh.positions.emplace_back(normal * radius + glm::dvec3(0, center_y, 0));
        mesh.normals.emplace_back(normal);
        mesh.tangents.emplace_back(-std::cos(azimuth), 0, std::sin(azimuth), 1);
        mesh.uvs[0].emplace_back(static_cast<double>(meridian) / kMeridians, v);
        if (band == 0 || meridian == kMeridians) continue;
        const uint32_t above = here - (kMeridians + 1);
        if (!is_bottom) mesh.indices.insert(mesh.indices.end(), {above, here, here + 1});
        if (band > 1) mesh.indices.insert(mesh.indices.end(), {above, here + 1, above + 1});
    }
}

/// A sphere is a capsule whose straight part has no length.
Mesh make_capsule_mesh(double radius, double straight) {
    const double band_length = radius * std::numbers::pi / (2 * kBandsPerHemisphere);
    const double outline = radius * std::numbers::pi + straight;
    Mesh mesh;
    for (uint32_t band = 0; band <= kBandsPerHemisphere; ++band) {
        add_latitude(mesh, band, radius, straight / 2, band * band_length / outline);
    }
    for (uint32_t band = kBandsPerHemisphere + (straight > 0 ? 0 : 1); band <= 2 * kBandsPerHemisphere; ++band) {
        add_latitude(mesh, band, radius, -straight / 2, (band * band_length + straight) / outline);
    }
    return mesh;
}

/// The side has the whole texture around it, and each end has the circle within it.
Mesh make_cylinder_mesh(float radius, float height) {
    Mesh mesh;
    const auto add_vertex = [&](const glm::vec3& position, const glm::vec3& normal, const glm::vec3& right,
                                glm::vec2 uv) {
        mesh.positions.push_back(position);
        mesh.normals.push_back(normal);
        mesh.tangents.emplace_back(right, 1);
        mesh.uvs[0].push_back(uv);
    };
    const auto outward_at = [](uint32_t meridian) {
        const double azimuth = (meridian % kMeridians) * 2 * std::numbers::pi / kMeridians;
        return glm::vec3(-std::sin(azimuth), 0, -std::cos(azimuth));
    };
    for (uint32_t meridian = 0; meridian <= kMeridians; ++meridian) {
        const glm::vec3 outward = outward_at(meridian);
        for (const float v : {0.0f, 1.0f}) {
            add_vertex(outward * radius + glm::vec3(0, (0.5f - v) * height, 0), outward, {outward.z, 0, -outward.x},
                       {static_cast<float>(meridian) / kMeridians, v});
        }
        const uint32_t top = 2 * meridian;
        if (meridian < kMeridians)
            mesh.indices.insert(mesh.indices.end(), {top, top + 1, top + 3, top, top + 3, top + 2});
    }
    for (const float side : {1.0f, -1.0f}) {
        const glm::vec3 normal(0, side, 0);
        const auto center = static_cast<uint32_t>(mesh.positions.size());
        add_vertex(normal * height / 2.0f, normal, {1, 0, 0}, glm::vec2(0.5f));
        for (uint32_t step = 0; step < kMeridians; ++step) {
            const glm::vec3 outward = outward_at(side > 0 ? step : kMeridians - step);
            add_vertex(outward * radius + normal * height / 2.0f, normal, {1, 0, 0},
                       (glm::vec2(outward.x, outward.z * side) + 1.0f) / 2.0f);
            mesh.indices.insert(mesh.indices.end(), {center, center + 1 + step, center + 1 + (step + 1) % kMeridians});
        }
    }
    return mesh;
}

}  // namespace

Mesh make_mesh(const Primitive& primitive) {
    const auto [type, size, radius, height] = primitive;
    for (const double length : {size.x, type == PrimitiveType::plane ? 1 : size.y, size.z, radius, height}) {
        if (!(length > 0) || std::isinf(static_cast<float>(length)))
            fail("a shape has a length of {}, not above 0", length);
    }
    if (type == PrimitiveType::box) return make_box_mesh(size);
    if (type == PrimitiveType::plane) return make_plane_mesh(size);
    if (type == PrimitiveType::sphere) return make_capsule_mesh(radius, 0);
    if (type == PrimitiveType::cylinder)
        return make_cylinder_mesh(static_cast<float>(radius), static_cast<float>(height));
    if (height < 2 * radius) fail("a capsule's height of {} is less than twice its radius of {}", height, radius);
    return make_capsule_mesh(radius, height - 2 * radius);
}

}  // namespace dewdrop
