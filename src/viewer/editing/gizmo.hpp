#pragma once

#include <array>
#include <optional>
#include <vector>

#include <dewdrop/projector.hpp>

#include "viewer/editing/edits.hpp"

namespace dewdrop::viewer {

enum class GizmoMode : uint8_t { move, turn, scale };

/// Handles around an object, and what dragging one does to it. Places are in pixels of the picture, as Projector has
/// them. It moves and turns by the world's axes, and scales along its own.
class Gizmo {
public:
    /// The one after the three axes, which moves across the view or scales evenly.
    static constexpr int kMiddle = 3;

    /// `placement` is where the scene has the object, and `reach` is the pixels from the middle to a handle's end.
    Gizmo(GizmoMode mode, const Camera& camera, const glm::dvec2& size, const glm::dmat4x3& placement,
          const ObjectEdit& edit, double reach);

    /// An axis or a ring, or for the middle one point. It is empty if it cannot be seen or used.
    const std::vector<glm::dvec2>& handle(int number) const { return handles_.at(number); }
    std::optional<int> handle_near(const glm::dvec2& place, double tolerance) const;

    /// The edit after a drag that began when this was made.
    ObjectEdit dragged(int handle, const glm::dvec2& from, const glm::dvec2& to) const;

private:
    void add_handle(int axis, double length, double reach);
    /// Metres along an axis to where it passes nearest to a place's ray.
    double along(int axis, const glm::dvec2& place) const;
    glm::dvec3 shift_of(int handle, const glm::dvec2& from, const glm::dvec2& to) const;

    GizmoMode mode_;
    Camera camera_;
    Projector projector_;
    ObjectEdit edit_;
    glm::dmat3 to_parent_;
    glm::dvec3 middle_;
    glm::dmat3 axes_{1};
    std::array<std::vector<glm::dvec2>, 4> handles_;
};

}  // namespace dewdrop::viewer
