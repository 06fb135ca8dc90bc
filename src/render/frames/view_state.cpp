#include "render/frames/view_state.hpp"

#include <algorithm>

namespace dewdrop::render {

FrameJob ViewState::next_job(const Snapshot& snapshot, const RenderOptions& options) const {
    FrameJob job{std::make_shared<const Snapshot>(snapshot), options, frame_count_, histories_, histories_};
    std::vector<Pass>& passes = job.options.passes;
    std::ranges::sort(passes);
    passes.erase(std::unique(passes.begin(), passes.end()), passes.end());
    if (!options.motion_from) job.options.motion_from = last_snapshot_ ? last_snapshot_ : job.snapshot;

    const auto renew = [&](size_t eye) {
        job.histories_after[eye] = job.is_temporal() ? std::make_shared<History>() : nullptr;
    };
    if (options.stereo != Stereo::right_eye) renew(0);
    if (options.stereo != Stereo::off && options.stereo != Stereo::left_eye) renew(1);
    return job;
}

void ViewState::advance(const FrameJob& job) {
    last_snapshot_ = job.snapshot;
    histories_ = job.histories_after;
    ++frame_count_;
}

void ViewState::show(std::shared_ptr<World> world, double time) {
    const std::optional<std::vector<Bounds>> changes = world->changes_since(world_.get(), version_);
    if (changes) {
        shadows.invalidate(*changes);
    } else {
        shadows.invalidate_all();
    }
    if (time != time_) {
        shadows.invalidate(world->crowd_regions(time_));
        shadows.invalidate(world->crowd_regions(time));
        shadows.invalidate(world->shaped_by_time());
    }
    world_ = std::move(world);
    version_ = world_->version();
    time_ = time;
}

void ViewState::set_moment(const Moment& moment) {
    const Moment before = std::exchange(moment_, moment);
    if (moment.view != before.view || moment.projection != before.projection)
        shadows.invalidate(world_->shaped_by_camera(time_));
}

}  // namespace dewdrop::render
