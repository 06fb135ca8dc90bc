#include "gpu_scene/crowd/resident_crowd.hpp"

#include "core/fail.hpp"
#include "gpu_scene/rays/rays.h"
#include "gpu_scene/split_double.hpp"
#include "place_characters.comp.hpp"
#include "scene/bounds.hpp"

namespace dewdrop::gpu_scene {
namespace {

static_assert(sizeof(GpuCharacter) == sizeof(Character) && offsetof(GpuCharacter, speed) == offsetof(Character, speed));
static_assert(sizeof(Character) == kCharacterRows * sizeof(vec4) &&
              offsetof(Character, tint) == kTintRow * sizeof(vec4));
static_assert(sizeof(GpuCrossFade) == sizeof(CrossFade));
static_assert(offsetof(glm::quat, w) == offsetof(vec4, w));

CrowdTime crowd_time(double seconds) {
    constexpr double latest = 1e11;
    if (!(std::abs(seconds) < latest)) fail("a crowd cannot be shown at a time of {} seconds", seconds);
    return {uint64_t(std::llround(std::ldexp(seconds, kTickBits))), float(seconds)};
}

}  // namespace

ResidentCrowd::ResidentCrowd(gpu::Device& device, const Crowd& crowd, std::shared_ptr<const ResidentClips> clips,
                             const std::vector<std::shared_ptr<const ResidentMesh>>& parts,
                             std::shared_ptr<const ResidentTerrain> ground)
    : device_(device),
      origin_(crowd.origin),
      area_(crowd.area),
      ground_(std::move(ground)),
      epoch_(crowd.epoch),
      clips_(std::move(clips)),
      poses_(clips_->poses()),
      characters_(device.upload(crowd.characters)),
      fades_(device.upload(crowd.fades)),
      record_(device.allocate(sizeof(GpuCrowd))),
      instances_(device.allocate(sizeof(Instance) * crowd.characters.size(), gpu::Memory::transient)),
      states_(device.allocate(sizeof(PoseState) * crowd.characters.size(), gpu::Memory::transient)) {
    if (const gpu::Buffer& frames = clips_->poses().rows; fades_ && frames) {
        const uint64_t frame_bytes = frames.size() / clips_->frame_count();
        poses_.rows = device.allocate(frames.size() + frame_bytes * crowd.characters.size(), gpu::Memory::transient);
        device.submit([&](gpu::Commands& commands) { commands.copy(frames, poses_.rows, frames.size()); });
    }

    Bounds character_bounds;
    for (const auto& part : parts) character_bounds.include(clips_->bounds_of(part, *crowd.model));
    for (const Character& character : crowd.characters) {
        const glm::dmat3 rotation = glm::mat3_cast(character.rotation);
        scales_ = {std::min(scales_.x, character.scale), std::max(scales_.y, character.scale)};
        starts_.include(character.position);
        velocities_.include(rotation[2] * double(character.travel));
        reach_.include(transformed(character_bounds, glm::dmat4x3(rotation * double(character.scale))));
    }
}

void ResidentCrowd::place(gpu::Commands& commands, double time, double previous_time) const {
    const auto [high, low] = split_double(origin_);
    const GpuCrowd record{characters_.address(),
                          clips_->clips(),
                          ground_ ? ground_->heights() : GpuHeights{},
                          crowd_time(time - epoch_),
                          crowd_time(previous_time - epoch_),
                          high,
                          low,
                          area_};
    device_.write(record_, std::as_bytes(std::span(&record, 1)));
    const auto count = uint32_t(characters_.size() / sizeof(GpuCharacter));
    commands.dispatch(
        {spirv::place_characters_comp},
        PlacingParameters{record, instances_.address(), states_.address(), fades_.address(), poses_.rows.address(),
                          clips_->frame_count(),
                          uint32_t(clips_->poses().rows.size() / sizeof(vec4) / clips_->frame_count()), count},
        gpu::in_rows(gpu::groups_for(count, kPlacingGroupSize)));
}

Bounds ResidentCrowd::bounds(double time) const {
    if (starts_.empty() || reach_.empty()) return {};
    time -= epoch_;
    Bounds places{starts_.min + glm::min(velocities_.min * time, velocities_.max * time),
                  starts_.max + glm::max(velocities_.min * time, velocities_.max * time)};
    const bool travels = velocities_.min != glm::dvec3(0) || velocities_.max != glm::dvec3(0);
    for (const int axis : {0, 2}) {
        const double half = area_[axis / 2] / 2;
        if (half == 0 || !travels) continue;
        places.min[axis] = std::min(starts_.min[axis], -half);
        places.max[axis] = std::max(starts_.max[axis], half);
    }
    if (ground_) {
        places.min.y += ground_->bounds().min.y;
        places.max.y += ground_->bounds().max.y;
    }
    return {origin_ + places.min + reach_.min, origin_ + places.max + reach_.max};
}

void ResidentCrowd::attach(Draw& draw) const {
    draw.instances = instances_.address();
    draw.pose_states = states_.address();
    draw.crowd = record_.address();
}

}  // namespace dewdrop::gpu_scene
