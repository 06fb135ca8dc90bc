#include "render/frames/frame_queue.hpp"

#include "render/options.hpp"
#include "render/output/read_back.hpp"

namespace dewdrop::render {
namespace {

/// Enough for one frame to wait its turn, one to be drawn, and two to be on their way to the host.
constexpr uint32_t kMostInFlight = 4;

}  // namespace

FrameQueue::FrameQueue(std::shared_ptr<GpuScene> scene, const WarningHandler& on_warning) : scene_(std::move(scene)) {
    const auto device_lock = scene_->lock();
    recorder_.emplace(scene_, on_warning);
    labels_.emplace(*scene_, on_warning);
}

FrameQueue::~FrameQueue() {
    {
        const std::scoped_lock lock(mutex_);
        is_closing_ = true;
    }
    has_task_.notify_all();
    for (std::thread& worker : workers_) worker.join();
    const auto device_lock = scene_->lock();
    recorder_.reset();
    labels_.reset();
}

std::future<Frame> FrameQueue::draw_async(const Snapshot& snapshot, const RenderOptions& options) {
    std::unique_lock lock(mutex_);
    progress_.wait(lock, [&] { return unfinished_tasks_ < kMostInFlight; });
    if (workers_.size() <= unfinished_tasks_) workers_.emplace_back([this] { work(); });
    lock.unlock();
    Flight flight = start(snapshot, options);
    lock.lock();
    ++unfinished_tasks_;
    std::future<Frame> frame = tasks_.emplace_back(std::move(flight), std::promise<Frame>()).second.get_future();
    lock.unlock();
    has_task_.notify_one();
    return frame;
}

FrameQueue::Flight FrameQueue::start(const Snapshot& snapshot, const RenderOptions& options) {
    check_options(options);
    if (!wants_labels(options)) return record(snapshot, options);
    auto device_lock = scene_->lock();
    const RenderOptions resolved = recorder_->view(options.view).next_job(snapshot, options).options;
    device_lock.unlock();
    Frame labels = labels_->find(snapshot, resolved);
    Flight flight = record(snapshot, without_labels(options));
    flight.labels = std::move(labels);
    return flight;
}

FrameQueue::Flight FrameQueue::record(const Snapshot& snapshot, const RenderOptions& options) {
    auto device_lock = scene_->lock();
    std::unique_lock lock(mutex_);
    // Frames that must be drawn again go first, since this one may use their history.
    while (checked_ < first_trusted_) {
        device_lock.unlock();
        progress_.wait(lock, [&] { return checked_ >= first_trusted_; });
        lock.unlock();
        device_lock.lock();
        lock.lock();
    }
    lock.unlock();

    ViewState& view = recorder_->view(options.view);
    Flight flight{view.next_job(snapshot, options)};
    flight.recorded = recorder_->record(flight.job, false);
    view.advance(flight.job);
    lock.lock();
    flight.number = started_++;
    return flight;
}

Frame FrameQueue::finish(Flight flight) {
    // Whatever fails, the flight must take its turn, or those after it would wait for ever.
    std::exception_ptr error;
    const auto attempt = [&](const auto& action) {
        try {
            action();
        } catch (...) {
            error = std::current_exception();
        }
    };
    Frame frame;
    if (flight.recorded.images) attempt([&] { frame = blank_frame(flight.job.options); });
    std::unique_lock lock(mutex_);
    progress_.wait(lock, [&] { return checked_ == flight.number; });
    lock.unlock();
    attempt([&] { check(flight); });
    lock.lock();
    ++checked_;
    lock.unlock();
    progress_.notify_all();
    if (error) std::rethrow_exception(error);

    frame.stats = flight.recorded.statistics();
    frame.on_device = flight.recorded.kept_images;
    if (flight.recorded.images) fill_images(frame, flight.recorded.images->wait());
    frame.passes.merge(flight.labels.passes);
    frame.objects = std::move(flight.labels.objects);
    return frame;
}

void FrameQueue::check(Flight& flight) {
    // Only this function writes `first_trusted_`, and for one flight at a time.
    const bool is_trusted = flight.number >= first_trusted_;
    if (is_trusted && flight.recorded.is_complete()) return;
    const auto device_lock = scene_->lock();
    if (is_trusted) {
        {
            const std::scoped_lock lock(mutex_);
            first_trusted_ = started_;
        }
        recorder_->recover_from(flight.recorded);
    }
    flight.recorded = recorder_->record(flight.job, true);
}

void FrameQueue::work() {
    std::unique_lock lock(mutex_);
    while (true) {
        has_task_.wait(lock, [&] { return is_closing_ || !tasks_.empty(); });
        if (tasks_.empty()) return;
        auto [flight, promise] = std::move(tasks_.front());
        tasks_.pop_front();
        lock.unlock();
        try {
            Frame frame = finish(std::move(flight));
            promise.set_value(std::move(frame));
        } catch (...) {
            promise.set_exception(std::current_exception());
        }
        lock.lock();
        --unfinished_tasks_;
        progress_.notify_all();
    }
}

}  // namespace dewdrop::render
