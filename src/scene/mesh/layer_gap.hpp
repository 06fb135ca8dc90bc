#pragma once

#include <optional>
#include <vector>

#include <dewdrop/bounds.hpp>
#include <dewdrop/mesh.hpp>

namespace dewdrop {

/// A mesh of triangles, made ready to be compared with others in the same space. The mesh must outlive it.
class LayerProbe {
public:
    explicit LayerProbe(const Mesh& mesh);

    /// If a good part of this mesh lies just over or under `other` and faces the same way, as a shirt on a body or a
    /// label on a bottle does: the usual distance between them.
    std::optional<float> gap_to(const LayerProbe& other) const;
    /// Whether most of this mesh has `other` in front of it.
    bool is_covered_by(const LayerProbe& other) const;

private:
    /// The middle and the normal of one of some evenly spaced triangles.
    std::pair<glm::vec3, glm::vec3> sample_at(size_t sample) const;
    /// Whether a ray leaves through the back of a triangle.
    bool covers(const glm::vec3& point, const glm::vec3& direction) const;
    /// To the nearest triangle on a line along `normal` that faces that way too; `reach` if none is nearer.
    float distance_along(const glm::vec3& point, const glm::vec3& normal, float reach) const;
    std::array<glm::vec3, 3> corners(size_t triangle) const;

    const Mesh* mesh_;
    Bounds bounds_;
    std::vector<Bounds> runs_;  ///< Of triangles that follow one another.
};

}  // namespace dewdrop
