#pragma once

#include <dewdrop/simulation.hpp>

#include "scene/animation/deform.hpp"

namespace dewdrop::test {

/// The vertices of every copy of every drawable, in the world.
inline std::vector<glm::dvec3> posed_vertices(const Snapshot& snapshot) {
    std::vector<glm::dvec3> vertices;
    for (const auto& drawable : *snapshot.drawables) {
        const std::vector<glm::vec3> positions =
            deform_positions(*drawable->mesh, drawable->pose ? *drawable->pose : Pose());
        for (const glm::dmat4x3& transform : drawable->transforms) {
            for (const glm::vec3& position : positions) vertices.push_back(transform * glm::dvec4(position, 1));
        }
    }
    return vertices;
}

inline Scene scene_of(Model model) {
    return {.objects = {{.model = std::make_shared<const Model>(std::move(model))}}};
}

}  // namespace dewdrop::test
