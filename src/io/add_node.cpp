#include "io/add_node.hpp"

#include <cmath>

namespace dewdrop {
namespace {

constexpr double kShearTolerance = 1e-5;

/// Turns the columns of `axes` until they are at right angles (one-sided Jacobi), and returns the rotation that did.
glm::dmat3 remove_shear(glm::dmat3& axes) {
    constexpr int kRotations = 30;
    glm::dmat3 turn(1);
    for (int step = 0; step < kRotations; ++step) {
        const int a = step % 3, b = (step + 1) % 3;
        const double overlap = glm::dot(axes[a], axes[b]);
        if (std::abs(overlap) <= kShearTolerance * glm::length(axes[a]) * glm::length(axes[b])) continue;
        const double angle = std::atan2(2 * overlap, glm::dot(axes[a], axes[a]) - glm::dot(axes[b], axes[b])) / 2;
        glm::dmat3 plane_turn(1);
        plane_turn[a][a] = plane_turn[b][b] = std::cos(angle);
        plane_turn[a][b] = std::sin(angle);
        plane_turn[b][a] = -std::sin(angle);
        axes = axes * plane_turn;
        turn = turn * plane_turn;
    }
    return turn;
}

Transform from_square_axes(glm::dmat3 axes, const glm::dvec3& position) {
    glm::dvec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    if (glm::determinant(axes) < 0) scale.x = -scale.x;
    for (int i = 0; i < 3; ++i) {
        if (scale[i] != 0) axes[i] /= scale[i];
    }
    for (int i = 0; i < 3; ++i) {
        if (scale[i] == 0) axes[i] = glm::cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
    }
    return {position, glm::normalize(glm::quat_cast(axes)), scale};
}

}  // namespace

uint32_t add_node(Model& model, Node node, const glm::dmat4& matrix) {
    glm::dmat3 axes(matrix);
    const glm::dmat3 turn = remove_shear(axes);
    node.transform = from_square_axes(axes, matrix[3]);
    if (turn != glm::dmat3(1)) {
        model.nodes.push_back({.parent = node.parent, .transform = node.transform});
        node.parent = model.nodes.size() - 1;
        node.transform = {.rotation = glm::quat_cast(glm::transpose(turn))};
    }
    model.nodes.push_back(std::move(node));
    return model.nodes.size() - 1;
}

}  // namespace dewdrop
