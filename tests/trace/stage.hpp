// Small scenes for the tracer's tests and benchmarks.
#pragma once

#include <memory>

#include <dewdrop/primitive.hpp>
#include <dewdrop/snapshot.hpp>
#include <dewdrop/transform.hpp>

namespace dewdrop::test {

inline Material matte(float albedo) {
    return {.color = {albedo, albedo, albedo, 1}, .double_sided = true, .specular = 0};
}

inline Material glowing(float radiance) {
    Material material = matte(0);
    material.emission = glm::vec3(radiance);
    return material;
}

inline Material metal(float roughness) {
    return {.color = glm::vec4(1), .double_sided = true, .metallic = 1, .roughness = roughness};
}

/// A thickness of 0 is a thin wall.
inline Material glass(float roughness, float thickness = 1) {
    return {.color = glm::vec4(1), .roughness = roughness, .transmission = 1, .thickness = thickness};
}

inline Mesh ball(double radius) {
    return make_mesh({.type = PrimitiveType::sphere, .radius = radius});
}

/// Faces +Y.
inline Mesh sheet(double side) {
    return make_mesh({.type = PrimitiveType::plane, .size = glm::dvec3(side)});
}

inline Mesh block(const glm::dvec3& size) {
    return make_mesh({.type = PrimitiveType::box, .size = size});
}

struct Stage : Snapshot {
    DrawableList list;

    void add_copies(Mesh mesh, Material material, const std::vector<Transform>& places) {
        Drawable drawable{.mesh = std::make_shared<Mesh>(std::move(mesh)),
                          .material = std::make_shared<Material>(std::move(material)),
                          .object_id = static_cast<uint32_t>(list.size() + 1)};
        for (const Transform& place : places) drawable.transforms.emplace_back(place.matrix());
        list.push_back(std::make_shared<Drawable>(std::move(drawable)));
        drawables = std::make_shared<DrawableList>(list);
    }

    void add(Mesh mesh, Material material, const Transform& place = {}) {
        add_copies(std::move(mesh), std::move(material), {place});
    }

    void look(const glm::dvec3& from, const glm::dvec3& at, double fov) {
        camera.position = from;
        camera.fov = fov;
        camera.look_at(at);
    }
};

/// A glass ball that throws a caustic on the floor, under a lamp a few centimetres wide.
inline Stage caustic_stage() {
    Stage stage;
    stage.add(sheet(6), matte(0.7f));
    stage.add(ball(0.4), glass(0), {{0, 0.55, 0}});
    stage.add(sheet(0.04), glowing(6000), {{-1.5, 2.5, 0}});
    stage.look({0.4, 2.2, 2}, {0.3, 0.1, 0}, 35);
    return stage;
}

}  // namespace dewdrop::test
