#pragma once

#include <cstdint>

#include <dewdrop/camera.hpp>

#include "viewer/ground.hpp"

namespace dewdrop::viewer {

enum class CameraMode : uint8_t { orbit, fly, walk };

/// The camera in the user's hands. Until it is first moved it follows the scene's own. Up is +Y.
class Navigator {
public:
    static constexpr double kEyeHeight = 1.7;  ///< Metres, when walking.
    static constexpr double kWalkingSpeed = 2.5;

    const Camera& camera() const { return camera_; }
    CameraMode mode() const { return mode_; }
    bool follows_scene() const { return follows_scene_ || !has_camera_; }
    /// What the camera orbits: the point on its axis that its eyes converge on.
    glm::dvec3 pivot() const;

    /// Has no effect once the camera has been moved.
    void follow(const Camera& scene_camera);
    void return_to_scene();
    void set_mode(CameraMode mode);
    /// For changes to the lens.
    void set_camera(const Camera& camera);
    /// It starts out focused on the pivot.
    void set_depth_of_field(bool on);

    // A drag is in heights of the picture, to the right and down.
    void turn(const glm::dvec2& drag);  ///< Around the pivot, or on the spot when flying or walking.
    void pan(const glm::dvec2& drag);   ///< What lies at the pivot's depth stays under the pointer.
    /// Toward the pivot for positive notches of the wheel. When flying or walking it changes the speed instead.
    void zoom(double notches);
    /// Turns to a point and makes it the pivot, and the focus of the lens.
    void focus(const glm::dvec3& point);

    /// Goes right, up and back, by `way` times the speed. When walking it stays level and on the ground, if that is
    /// given.
    void travel(const glm::dvec3& way, double seconds, const Ground* ground);

private:
    void walk(const glm::dvec3& way, double metres, const Ground& ground);

    Camera camera_;
    CameraMode mode_ = CameraMode::orbit;
    bool follows_scene_ = true;
    bool has_camera_ = false;  ///< Until the scene's is known, there is none to move.
    bool has_landed_ = false;
    double pace_ = 1;
};

}  // namespace dewdrop::viewer
