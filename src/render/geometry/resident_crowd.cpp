#include "render/geometry/resident_crowd.hpp"

#include "core/fail.hpp"
#include "place_characters.comp.hpp"
#include "render/lens.hpp"
#include "scene/bounds.hpp"

namespace dewdrop::render {
namespace {

static_assert(sizeof(GpuCharacter) == sizeof(Character) && offsetof(GpuCharacter, speed) == offsetof(Character, speed));
static_assert(offsetof(glm::quat, w) == offsetof(vec4, w));

CrowdTime crowd_time(double seconds) {
    constexpr double latest = 1e11;
    if (!(std::abs(seconds) < latest)) fail("a crowd cannot be shown at a time of {} seconds", seconds);
    return {uint64_t(std::llround(std::ldexp(seconds, kTickBits))), float(seconds)};
}

}  // namespace

ResidentCrowd::ResidentCrowd(gpu::Device& device, std::shared_ptr<const Crowd> crowd,
                             const std::vector<std::shared_ptr<const ResidentMesh>>& parts,
                             std::shared_ptr<const ResidentTerrain> ground)
    : device_(device),
      source_(std::move(crowd)),
      ground_(std::move(ground)),
      characters_(device.upload(source_->characters)),
      record_(device.allocate(sizeof(GpuCrowd))),
      instances_(device.allocate(sizeof(Instance) * source_->characters.size())),
      states_(device.allocate(sizeof(PoseState) * source_->characters.size())) {
    std::vector<const Pose*> frames;
    std::vector<GpuClip> clips;
    for (const BakedClip& clip : source_->model->clips) {
        clips.push_back({uint32_t(frames.size()), uint32_t(clip.frames.size()), clip.duration});
        for (const Pose& frame : clip.frames) frames.push_back(&frame);
    }
    poses_ = ResidentPoses(device, frames);
    clips_ = device.upload(clips);

    Bounds character_bounds;
    for (const auto& part : parts) {
        Bounds& bounds = part_bounds_.emplace_back();
        for (const Pose* frame : frames) bounds.include(part->pose_bounds.in(*frame));
        character_bounds.include(bounds);
    }
    for (const Character& character : source_->characters) {
        const glm::dmat3 rotation = glm::mat3_cast(character.rotation);
        starts_.include(character.position);
        velocities_.include(rotation[2] * double(character.travel));
        reach_.include(transformed(character_bounds, glm::dmat4x3(rotation * double(character.scale))));
    }
}

void ResidentCrowd::place(gpu::Commands& commands, double time, double previous_time) const {
    const auto [high, low] = split_double(source_->origin);
    const GpuCrowd record{characters_.address(),
                          clips_.address(),
                          ground_ ? ground_->heights() : GpuHeights{},
                          crowd_time(time),
                          crowd_time(previous_time),
                          high,
                          low,
                          source_->area};
    device_.write(record_, std::as_bytes(std::span(&record, 1)));
    const auto count = uint32_t(source_->characters.size());
    commands.dispatch({spirv::place_characters_comp},
                      PlacingParameters{record, instances_.address(), states_.address(), count},
                      gpu::in_rows(gpu::groups_for(count, kPlacingGroupSize)));
}

Bounds ResidentCrowd::bounds(double time) const {
    if (starts_.empty() || reach_.empty()) return {};
    Bounds places{starts_.min + glm::min(velocities_.min * time, velocities_.max * time),
                  starts_.max + glm::max(velocities_.min * time, velocities_.max * time)};
    const bool travels = velocities_.min != glm::dvec3(0) || velocities_.max != glm::dvec3(0);
    for (const int axis : {0, 2}) {
        const double half = source_->area[axis / 2] / 2;
        if (half == 0 || !travels) continue;
        places.min[axis] = std::min(starts_.min[axis], -half);
        places.max[axis] = std::max(starts_.max[axis], half);
    }
    if (ground_) {
        places.min.y += ground_->bounds().min.y;
        places.max.y += ground_->bounds().max.y;
    }
    return {source_->origin + places.min + reach_.min, source_->origin + places.max + reach_.max};
}

void ResidentCrowd::attach(Draw& draw) const {
    draw.instances = instances_.address();
    draw.pose_states = states_.address();
    draw.crowd = record_.address();
}

}  // namespace dewdrop::render
