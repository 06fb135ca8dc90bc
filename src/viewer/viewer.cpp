#include "viewer/viewer.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "viewer/editing/scene_keys.hpp"
#include "viewer/now.hpp"
#include "viewer/screenshots.hpp"
#include "viewer/ui/panels.hpp"

namespace dewdrop::viewer {
namespace {

Options checked(Options options) {
    if (!std::filesystem::exists(options.scene)) throw Error(options.scene.string() + ": there is no such file");
    return options;
}

/// For a terminal's history. The window shows only the latest.
void print_message(const char* kind, const std::string& message) {
    fmt::print(stderr, "dewdrop: {}: {}\n", kind, message);
}

template <typename T>
bool is_ready(const std::shared_future<T>& future) {
    return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

Viewer::Viewer(Options options)
    : options_(checked(std::move(options))),
      window_(options_.size, options_.ui_scale),
      device_({options_.device, options_.validate, true}),
      source_{options_.scene, options_.overrides},
      loader_(Window::wake),
      realtime_(Renderer({.on_warning = warning_handler(), .shared_device = device_}),
                window_.present_from(device_, options_.validate), Window::wake),
      traced_({options_.device, options_.validate, warning_handler()}, Window::wake) {
    state_.set_stereo(options_.stereo);
    loader_.open(source_);
}

WarningHandler Viewer::warning_handler() {
    return [this](const std::string& message) {
        print_message("warning", message);
        warnings_.put(message);
    };
}

void Viewer::run() {
    // Panels take a few frames to find their sizes and to answer a click.
    constexpr int kFramesAfterAChange = 4;
    constexpr double kLongestFrame = 0.25;
    int frames_owed = kFramesAfterAChange;
    double before = seconds_now();
    while (!is_closed_) {
        const bool was_moving = state_.timeline.is_playing || state_.drawn.is_holding || controls_.is_travelling();
        window_.wait(frames_owed > 0 || state_.drawn.right_eye ? 0 : seconds_to_wait());
        const double seconds = std::min(seconds_now() - before, kLongestFrame);
        before = seconds_now();
        frames_owed = take_news() || window_.has_events() ? kFramesAfterAChange - 1 : frames_owed - 1;
        handle_input(was_moving ? seconds : 0);
        ask_for_pictures();
        show();
        if (tend_document()) frames_owed = kFramesAfterAChange;
    }
    window_.hide();
}

double Viewer::seconds_to_wait() const {
    constexpr double kForEver = 3600;
    const bool is_waiting = !state_.loading.empty() || (ground_.valid() && !is_ready(ground_)) ||
                            state_.drawn.scene != state_.request.scene ||
                            (state_.drawn.error.empty() && state_.drawn.snapshot.time != state_.request.time);
    // Pictures wake the loop as they are drawn, so this is only for when none is.
    if (state_.timeline.is_playing || state_.request.tug || controls_.is_travelling() || is_waiting) return 0.1;
    return state_.notice_until > seconds_now() ? state_.notice_until - seconds_now() : kForEver;
}

bool Viewer::take_news() {
    bool has_text = false;
    if (std::optional<Load> load = loader_.take()) {
        take_load(std::move(*load));
        has_text = true;
    }
    if (std::optional<std::string> warning = warnings_.take()) {
        if (std::ranges::count(state_.warnings, *warning) == 0) state_.warnings.push_back(std::move(*warning));
        has_text = true;
    }
    if (std::optional<Drawn> drawn = realtime_.take()) {
        has_text |= drawn->error != state_.drawn.error;
        take_drawn(std::move(*drawn));
    }
    if (!traced_.latest().error.empty()) {
        state_.error = traced_.latest().error;
        print_message("error", state_.error);
        state_.set_tracing(false);
        has_text = true;
    }
    return has_text;
}

void Viewer::take_load(Load load) {
    state_.loading = load.is_finished ? "" : load.source.path.filename().string();
    if (!load.is_finished) return;
    for (const std::string& warning : load.warnings) print_message("warning", warning);
    state_.error = std::move(load.error);
    if (!load.scene) return print_message("error", state_.error);
    waiting_load_ = std::move(load);
}

void Viewer::adopt(std::shared_ptr<LoadedScene> scene, bool is_edit) {
    Request& request = state_.request;
    Timeline& timeline = state_.timeline;
    const bool is_first = !request.scene;
    const bool has_motion = scene->duration > 0;
    if (is_first || request.scene->text.path() != scene->text.path()) {
        state_.navigator = {};
        state_.chosen_light = state_.chosen_material = 0;
        timeline.seek(is_first ? options_.time : 0);
        state_.set_playing(has_motion && !(is_first && options_.paused));
        state_.chosen_object.reset();
    } else {
        // Physics would have to catch up with however long it has been playing.
        if (timeline.is_playing && scene->has_physics) timeline.seek(0);
        if (has_motion && request.scene->duration == 0 && !state_.is_tracing) timeline.is_playing = true;
        if (!is_edit) state_.notify("Reloaded " + scene->path.filename().string());
    }
    timeline.set_scene(scene->duration, scene->step);

    if (!last_good_ && !is_first) last_good_ = request;
    // After an edit, what the scene file does not hold stays as the user has it.
    Edits unwritten;
    if (is_edit) {
        unwritten.lights = std::move(request.edits.lights);
        std::erase_if(unwritten.lights, [&](const auto& entry) {
            return table_of_light(*request.scene, entry.first) ||
                   scene->opening.lights.size() != request.scene->opening.lights.size();
        });
    } else {
        RenderOptions options = scene->render;
        options.stereo = request.options.stereo;
        options.rasterizer = request.options.rasterizer;
        request.options = options;
    }
    request.edits = state_.written = unwritten;
    if (state_.chosen_object >= scene->data.objects.size()) state_.chosen_object.reset();
    if (std::ranges::count(scene->data.other_cameras, request.camera_name, &SceneCamera::name) == 0)
        request.camera_name.clear();
    request.scene = std::move(scene);
    state_.revise();
}

void Viewer::take_drawn(Drawn drawn) {
    Request& request = state_.request;
    if (drawn.scene != request.scene) return;
    if (!drawn.error.empty()) {
        if (drawn.error != state_.drawn.error) print_message("error", drawn.error);
        if (last_good_) {
            state_.error = std::move(drawn.error);
            last_good_->revision = request.revision + 1;
            request = *std::exchange(last_good_, std::nullopt);
            if (state_.chosen_object >= request.scene->data.objects.size()) state_.chosen_object.reset();
            return;
        }
        state_.set_playing(false);
    }
    last_good_.reset();
    if (drawn.scene != state_.drawn.scene) ground_ = {};
    state_.drawn = std::move(drawn);
    state_.navigator.follow(state_.drawn.snapshot.camera);

    const std::optional<Probed>& probed = state_.drawn.probed;
    if (!probed || !request.probe || state_.drawn.revision != request.revision) return;
    request.probe.reset();
    const bool is_object = probed->object_id - 1 < request.scene->data.objects.size();
    state_.chosen_object = is_object ? std::optional(probed->object_id - 1) : std::nullopt;
    if (probed->object_id == 0) return;
    if (state_.probe_focuses) state_.navigator.focus(probed->point);
    const std::vector<NamedMaterial>& materials = request.scene->materials;
    const auto found = std::ranges::find(materials, probed->object_id, &NamedMaterial::object_id);
    if (found != materials.end()) state_.chosen_material = found - materials.begin();
}

void Viewer::handle_input(double seconds) {
    for (const Event& event : window_.take_events()) {
        if (event.type == Event::Type::drop) {
            drop(event.path);
        } else {
            controls_.handle(event, canvas_, state_);
        }
    }
    state_.navigator.travel(controls_.way(), seconds, ground());
    const bool time_runs = state_.timeline.is_playing || (state_.request.tug && state_.drawn.is_holding);
    if (time_runs && state_.drawn.scene == state_.request.scene)
        state_.timeline.advance(seconds, state_.drawn.snapshot.time);
}

const Ground* Viewer::ground() {
    const Drawn& drawn = state_.drawn;
    if (state_.navigator.mode() != CameraMode::walk || !drawn.picture || !drawn.error.empty()) return nullptr;
    if (!ground_.valid()) {
        // Unlike std::async, a task's future does not wait for it when dropped.
        std::packaged_task<Ground()> build(
            [opening = drawn.scene->opening, now = drawn.snapshot] { return Ground(opening, now); });
        ground_ = build.get_future();
        std::thread([build = std::move(build)]() mutable { build(); }).detach();
    }
    return is_ready(ground_) ? &ground_.get() : nullptr;
}

void Viewer::ask_for_pictures() {
    Request& request = state_.request;
    canvas_ = canvas_area(state_, window_.size());
    if (!request.scene) return;
    const glm::uvec2 size = glm::max(window_.to_pixels(canvas_.size), 2);
    const bool may_shrink = state_.adapts_resolution && state_.shot == Shot::none;
    if (size != glm::uvec2(request.options.width, request.options.height)) state_.revise();
    if (request.may_shrink && !may_shrink && !state_.drawn.is_full_size) state_.revise();
    request.options.width = size.x;
    request.options.height = size.y;
    request.may_shrink = may_shrink;
    request.time = state_.timeline.time();
    request.camera = state_.navigator.follows_scene() ? std::nullopt : std::optional(state_.navigator.camera());
    realtime_.request(request);

    if (!state_.is_tracing || !state_.drawn.picture || !state_.drawn.error.empty()) {
        traced_.stop();
    } else if (controls_.is_moving_view()) {
        traced_.interrupt();  // Or the two kinds of picture would flicker in turn.
    } else {
        traced_.show(
            state_.drawn.snapshot,
            {.width = size.x, .height = size.y, .display = request.options.display, .denoise = state_.denoises},
            request.scene && request.scene->has_shaders);
    }
    state_.traced = traced_.latest();
}

void Viewer::show() {
    if (std::exchange(traced_bitmap_, state_.traced.picture) != state_.traced.picture)
        traced_frame_.picture = traced_bitmap_ ? *traced_bitmap_ : Bitmap();
    const bool is_sharp = state_.drawn.is_full_size && state_.drawn.revision == state_.request.revision;
    const bool is_shooting = state_.shot != Shot::none && (is_sharp || !state_.drawn.picture);

    window_.begin_frame();
    const std::vector<Pane> panes = draw_canvas(state_, canvas_, traced_bitmap_ ? &traced_frame_ : nullptr);
    if (!is_shooting || state_.shot == Shot::window) draw_gizmo(state_, canvas_, window_);
    if (state_.shows_panels) {
        draw_side_panel(state_, canvas_);
        draw_time_bar(state_, canvas_);
    }
    if (!is_shooting || state_.shot == Shot::window) draw_overlays(state_, canvas_);
    draw_question(state_);
    window_.end_frame(panes, state_.drawn.right_eye.get());
    if (is_shooting) take_screenshot();
    const std::string title =
        source_.path.filename().string() + (state_.document.is_edited() ? "*" : "") + " - Dewdrop";
    if (std::exchange(title_, title) != title) window_.set_title(title);
}

void Viewer::take_screenshot() {
    const bool is_whole = std::exchange(state_.shot, Shot::none) == Shot::window;
    try {
        const Bitmap picture = window_.read(is_whole ? Rectangle{{0, 0}, window_.size()} : canvas_);
        state_.notify("Saved " + save_screenshot(picture, options_.screenshots, source_.path).string());
    } catch (const std::exception& error) {
        print_message("error", error.what());
        state_.notify(error.what());
    }
    Window::wake();
}

}  // namespace dewdrop::viewer
