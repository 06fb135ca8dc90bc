#pragma once

#include <future>

#include "viewer/options.hpp"
#include "viewer/scene_loader.hpp"
#include "viewer/state.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/window.hpp"

namespace dewdrop::viewer {

/// The main loop. It only handles input and draws the panels: loading, drawing and tracing each have a thread, and wake
/// it when they have something to show.
class Viewer {
public:
    /// Throws if there is no such scene, no display or no usable device.
    explicit Viewer(Options options);

    /// Until the window is closed.
    void run();

private:
    bool take_news();
    void take_load(Load load);
    void take_drawn(Drawn drawn);
    void adopt(std::shared_ptr<LoadedScene> scene, bool is_edit);
    void drop(const std::filesystem::path& file);
    /// Loads, saves and closes as the user wishes, and asks before edits are lost. Says if there is more to show.
    bool tend_document();
    void take_waiting_load();
    void answer(Answer answer);
    bool save();
    void handle_input(double seconds);
    const Ground* ground();
    void ask_for_pictures();
    void show();
    void take_screenshot();
    double seconds_to_wait() const;
    WarningHandler warning_handler();

    Options options_;
    Window window_;
    Device device_;
    State state_;
    Controls controls_;
    Rectangle canvas_{.size = {1, 1}};  ///< Where the picture lies.
    SceneSource source_;
    std::optional<Request> last_good_;  ///< To go back to, until a new scene has been drawn.
    std::shared_future<Ground> ground_;
    std::optional<Load> waiting_load_;  ///< Until the user has let go, or has answered.
    std::shared_ptr<const Bitmap> traced_bitmap_;
    Frame traced_frame_;  ///< With a copy of that.
    std::string title_;
    bool was_saved_ = false;  ///< And not yet loaded again.
    bool is_closed_ = false;
    Mailbox<std::string> warnings_;

    SceneLoader loader_;
    RealtimePictures realtime_;
    TracedPictures traced_;
};

}  // namespace dewdrop::viewer
