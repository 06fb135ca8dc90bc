#include "viewer/pictures/realtime.hpp"

#include <algorithm>
#include <bit>

#include "viewer/now.hpp"
#include "viewer/pictures/sameness.hpp"
#include "viewer/projection.hpp"

namespace dewdrop::viewer {
namespace {

constexpr int kRefinements = 16;       ///< Frames, in which the temporal filter sees each sample position twice.
constexpr double kStillSeconds = 0.2;  ///< Without a change, after which a picture counts as still.

double aspect_of_eye(const RenderOptions& options) {
    const glm::dvec2 size = glm::dvec2(options.width, options.height) / eye_grid(options.stereo);
    return size.x / size.y;
}

/// A parallel projection has no depth for two eyes to see. What is at the screen keeps its size.
void give_perspective(Camera& camera) {
    if (camera.ortho_height == 0) return;
    camera.fov = glm::degrees(2 * std::atan(std::exchange(camera.ortho_height, 0) / 2 / camera.convergence));
}

Probed probe(const Frame& frame, const Camera& camera, const RenderOptions& options, const glm::dvec2& place) {
    const glm::dvec2 size(options.width, options.height);
    const glm::uvec2 pixel = glm::clamp(place * size, glm::dvec2(0), size - 1.0);
    const double depth = *frame.passes.at(Pass::depth).at(pixel.x, pixel.y);
    return {point_seen(camera, aspect_of_eye(options), glm::fract(place * eye_grid(options.stereo)), depth),
            static_cast<uint32_t>(*frame.passes.at(Pass::id).at(pixel.x, pixel.y))};
}

}  // namespace

RealtimePictures::RealtimePictures(Renderer renderer, bool keeps_on_device, std::function<void()> on_drawn)
    : renderer_(std::move(renderer)),
      keeps_on_device_(keeps_on_device),
      on_drawn_(std::move(on_drawn)),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

void RealtimePictures::work(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        std::optional<Request> request =
            refinements_left_ > 0 ? requests_.take(stop, refine_at_ - seconds_now()) : requests_.take(stop);
        try {
            if (request) serve(std::move(*request));
            if (refinements_left_ > 0 && seconds_now() >= refine_at_) refine();
        } catch (const std::exception& error) {
            refinements_left_ = 0;
            const bool is_new = std::exchange(drawn_.error, error.what()) != error.what();
            results_.put(drawn_);
            // The same error again would bring the same request again, for ever.
            if (is_new) on_drawn_();
        }
    }
}

void RealtimePictures::serve(Request request) {
    const bool is_new = request.scene != request_.scene || request.revision != request_.revision;
    if (request.scene != request_.scene) {
        editor_ = {};
        hand_ = {};
    }
    request_ = std::move(request);
    drawn_.scene = request_.scene;
    drawn_.revision = request_.revision;

    const double start = seconds_now();
    LoadedScene& scene = *request_.scene;
    hand_.update(request_.tug, scene.simulation);
    Snapshot snapshot = scene.simulation.snapshot(request_.time, aspect_of_eye(request_.options), request_.camera_name);
    snapshot.camera = request_.camera.value_or(snapshot.camera);
    if (request_.options.stereo != Stereo::off || request_.alternates_eyes) give_perspective(snapshot.camera);
    editor_.apply(request_.edits, scene.sky, snapshot);

    const bool has_changed =
        is_new || !drawn_.error.empty() || !look_the_same(snapshot, drawn_.snapshot, scene.has_shaders);
    const bool has_news = hand_.is_holding() != drawn_.is_holding || snapshot.time != drawn_.snapshot.time;
    drawn_.snapshot = std::move(snapshot);
    drawn_.is_holding = hand_.is_holding();
    if (!has_changed) {
        if (has_news) results_.put(drawn_);
        return;
    }

    const View& view = kViews.at(request_.view);
    drawn_.contacts = view.contacts ? scene.simulation.contacts() : std::vector<physics::Contact>();
    // Interlacing needs each row of the picture to be one of the screen's.
    const bool may_shrink = request_.may_shrink && request_.options.stereo != Stereo::interlaced;
    draw(may_shrink ? resolution_.scale() : 1);
    drawn_.seconds = seconds_now() - start;
    results_.put(drawn_);
    on_drawn_();
    refinements_left_ = is_temporal() ? kRefinements : drawn_.is_full_size ? 0 : 1;
    refine_at_ = seconds_now() + kStillSeconds;
}

void RealtimePictures::refine() {
    const double start = seconds_now();
    draw(1);
    refinements_left_ = is_temporal() ? refinements_left_ - 1 : 0;
    drawn_.seconds = seconds_now() - start;
    results_.put(drawn_);
    on_drawn_();
}

/// On a slow device, the frames that the temporal filter needs would keep the next movement waiting.
bool RealtimePictures::is_temporal() const {
    return resolution_.scale() == 1 && !kViews.at(request_.view).pass;
}

void RealtimePictures::draw(double scale) {
    const View& view = kViews.at(request_.view);
    RenderOptions options = request_.options;
    // Two eyes share a picture evenly.
    const glm::dvec2 grid = eye_grid(options.stereo);
    const glm::uvec2 size = glm::max(glm::round(glm::dvec2(options.width, options.height) * scale / grid), 1.0) * grid;
    options.width = size.x;
    options.height = size.y;
    if (scale < 1) {
        // Shadow maps that suit a whole window would take most of a small frame's time.
        const uint32_t largest = options.shadow_size > 0 ? options.shadow_size : 2048;
        options.shadow_size = std::min(std::max(std::bit_ceil(std::max(size.x, size.y)), 256U), largest);
    }
    options.samples = 1;
    options.temporal = is_temporal();
    options.debug_view = view.debug;
    options.read_picture = !view.pass;
    options.pass_detail_error = options.detail_error;
    if (request_.probe) options.passes = {Pass::depth, Pass::id};
    if (view.pass) options.passes.push_back(*view.pass);

    options.keep_on_device = keeps_on_device_ && options.passes.empty();
    const auto draw_eye = [&](Stereo stereo, uint32_t number) {
        options.stereo = stereo;
        options.view = number;
        Frame frame = renderer_.render(drawn_.snapshot, options);
        if (view.pass) frame.picture = paint_pass(*view.pass, frame.passes.at(*view.pass), options.display);
        return std::make_shared<const Frame>(std::move(frame));
    };

    const double start = seconds_now();
    const auto right_eye = request_.alternates_eyes ? draw_eye(Stereo::right_eye, 1) : nullptr;
    drawn_.picture = draw_eye(right_eye ? Stereo::left_eye : request_.options.stereo, 0);
    drawn_.right_eye = right_eye;
    resolution_.note(seconds_now() - start, scale);
    drawn_.probed.reset();
    if (request_.probe) drawn_.probed = probe(*drawn_.picture, drawn_.snapshot.camera, options, *request_.probe);
    drawn_.size = size;
    drawn_.is_full_size = scale == 1;
    drawn_.stats = drawn_.picture->stats;
    drawn_.error.clear();
}

}  // namespace dewdrop::viewer
