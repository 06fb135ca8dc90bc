#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

#include "render/frames/frame_recorder.hpp"
#include "render/output/frame_labels.hpp"

namespace dewdrop::render {

/// A renderer's frames in flight. Each is recorded on the caller's thread, then checked and read back once it has run.
///
/// Frames are checked in order. One whose queues overflowed is drawn again, and so are all that were recorded after
/// it, since they may have used its shadow maps or its history.
class FrameQueue {
public:
    FrameQueue(std::shared_ptr<GpuScene> scene, const WarningHandler& on_warning);
    /// Finishes the frames in flight.
    ~FrameQueue();
    FrameQueue(const FrameQueue&) = delete;
    FrameQueue& operator=(const FrameQueue&) = delete;

    Frame draw(const Snapshot& snapshot, const RenderOptions& options) { return finish(start(snapshot, options)); }
    /// Another thread finishes the frame.
    std::future<Frame> draw_async(const Snapshot& snapshot, const RenderOptions& options);

private:
    struct Flight {
        FrameJob job;
        RecordedFrame recorded;
        uint64_t number = 0;
        Frame labels;
    };

    Flight start(const Snapshot& snapshot, const RenderOptions& options);
    Flight record(const Snapshot& snapshot, const RenderOptions& options);
    Frame finish(Flight flight);
    /// Call when it is the flight's turn.
    void check(Flight& flight);
    void work();

    std::shared_ptr<GpuScene> scene_;
    std::optional<FrameRecorder> recorder_;  ///< Made, used and destroyed under the scene's lock.
    std::optional<FrameLabels> labels_;

    std::mutex mutex_;  ///< Guards the rest. If both are held, the scene's lock is taken first.
    std::condition_variable progress_;
    std::condition_variable has_task_;
    uint64_t started_ = 0;
    uint64_t checked_ = 0;
    uint64_t first_trusted_ = 0;  ///< Flights before this one must be drawn again.
    uint32_t unfinished_tasks_ = 0;
    std::deque<std::pair<Flight, std::promise<Frame>>> tasks_;
    bool is_closing_ = false;
    std::vector<std::thread> workers_;
};

}  // namespace dewdrop::render
