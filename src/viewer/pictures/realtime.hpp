#pragma once

#include <functional>
#include <thread>

#include "viewer/editing/edits.hpp"
#include "viewer/loaded_scene.hpp"
#include "viewer/mailbox.hpp"
#include "viewer/pictures/hand.hpp"
#include "viewer/pictures/resolution.hpp"
#include "viewer/pictures/views.hpp"

namespace dewdrop::viewer {

/// What the user wants to see.
struct Request {
    std::shared_ptr<LoadedScene> scene;
    double time = 0;
    std::optional<Camera> camera;  ///< Unset is the scene's,
    std::string camera_name;       ///< of this name.
    Edits edits;
    std::optional<Tug> tug;

    uint64_t revision = 0;  ///< Differs whenever any of the following does.
    RenderOptions options;  ///< At full size.
    size_t view = 0;
    bool may_shrink = true;
    bool alternates_eyes = false;     ///< For shutter glasses.
    std::optional<glm::dvec2> probe;  ///< A place in the picture, to be told what is there.
};

struct Probed {
    glm::dvec3 point{0};
    uint32_t object_id = 0;  ///< 0 where there is nothing.
};

/// The answer to a Request.
struct Drawn {
    std::shared_ptr<LoadedScene> scene;
    uint64_t revision = 0;
    std::string error;  ///< If there is one, what follows is that of the last good frame.

    Snapshot snapshot;
    std::shared_ptr<const Frame> picture;
    std::shared_ptr<const Frame> right_eye;  ///< If the eyes alternate, `picture` is the left's.
    glm::uvec2 size{0};
    bool is_full_size = false;
    FrameStats stats;
    double seconds = 0;  ///< Of simulating and drawing.
    std::vector<physics::Contact> contacts;
    bool is_holding = false;
    std::optional<Probed> probed;
};

/// Simulates and draws on a thread of its own, so that the window never waits. While the picture changes it is drawn
/// small enough to be quick; then it is refined at full size, and then the thread sleeps.
class RealtimePictures {
public:
    /// `on_drawn` is called on that thread, for each new picture or error.
    RealtimePictures(Renderer renderer, bool keeps_on_device, std::function<void()> on_drawn);

    /// It replaces any that has not been started. Asking for the same again draws nothing.
    void request(Request request) { requests_.put(std::move(request)); }
    std::optional<Drawn> take() { return results_.take(); }

private:
    void work(const std::stop_token& stop);
    void serve(Request request);
    void refine();
    bool is_temporal() const;
    void draw(double scale);

    Renderer renderer_;
    bool keeps_on_device_;
    std::function<void()> on_drawn_;
    Mailbox<Request> requests_;
    Mailbox<Drawn> results_;

    Request request_;
    Drawn drawn_;
    Editor editor_;
    Hand hand_;
    Resolution resolution_;
    int refinements_left_ = 0;
    double refine_at_ = 0;
    std::jthread thread_;
};

}  // namespace dewdrop::viewer
