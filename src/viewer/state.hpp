#pragma once

#include <string>
#include <vector>

#include "viewer/editing/document.hpp"
#include "viewer/editing/gizmo.hpp"
#include "viewer/navigator.hpp"
#include "viewer/pictures/realtime.hpp"
#include "viewer/pictures/traced.hpp"
#include "viewer/timeline.hpp"

namespace dewdrop::viewer {

enum class Shot : uint8_t { none, picture, window };

/// What is asked before edits would be lost, and the answers.
enum class Question : uint8_t { none, close, open, changed_on_disk };
enum class Answer : uint8_t { none, save, discard, cancel };

/// What the keys and panels change, and what they show.
struct State {
    Request request;  ///< Its time, camera and size are filled in from the rest.
    Drawn drawn;
    Traced traced;
    Navigator navigator;
    Timeline timeline;
    Document document;
    Edits written;  ///< The request's, as they were last put in the document.

    bool is_tracing = false;
    bool is_split = false;
    bool denoises = true;
    float split_at = 0.5f;  ///< Real time is to the left of this share of the width.
    bool adapts_resolution = true;
    bool shows_panels = true;
    bool shows_keys = false;
    size_t chosen_light = 0;
    size_t chosen_material = 0;
    std::optional<uint32_t> chosen_object;
    GizmoMode gizmo_mode = GizmoMode::move;
    bool probe_focuses = false;  ///< Otherwise the request's probe only chooses.
    Question question = Question::none;

    // Wishes for the main loop.
    Shot shot = Shot::none;
    bool wants_reload = false;
    bool wants_to_save = false;
    bool wants_to_close = false;
    Answer answer = Answer::none;

    std::string loading;  ///< The name of the file, while it loads.
    std::string error;    ///< Of the last load.
    std::vector<std::string> warnings;
    std::string notice;
    double notice_until = 0;

    /// Call it after changing the request's options, view or probe.
    void revise() { ++request.revision; }
    void notify(std::string text);

    /// Changes the document, or shows why it cannot.
    void edit(const std::function<void(SceneText&)>& change);
    /// Puts what the user has changed in the request's edits into the document.
    void write_edits();
    void undo();
    void redo();
    /// That of the chosen object, as it is being edited.
    ObjectEdit chosen_edit() const;
    /// Nothing if no object is chosen, or it cannot be moved by hand now. `size` is the picture's.
    std::optional<Gizmo> gizmo(const glm::vec2& size, float reach) const;

    // Tracing needs a still, shaded picture for one eye, so each of these ends what it cannot go with.
    void set_tracing(bool on);
    void set_split(bool on);
    void set_playing(bool on);
    void set_view(size_t view);
    void set_stereo(Stereo stereo);
    void set_alternating_eyes(bool on);
};

}  // namespace dewdrop::viewer
