#include "batch/worlds/world_placer.hpp"

#include <algorithm>

#include "place_worlds.comp.hpp"

namespace dewdrop::batch {

WorldPlacer::WorldPlacer(gpu::Device& device, const BatchScene& scene, const BatchOptions& options, bool has_shaders)
    : device_(device), scene_(scene), options_(options), has_shaders_(has_shaders) {
    forest_.reserve_forest(scene.body_count, options.worlds);
    instances_ = device.allocate(sizeof(RayInstance) * scene.body_count * options.worlds);
}

void WorldPlacer::keep_zeroed(gpu::Buffer& buffer, uint64_t bytes) {
    if (buffer.size() == bytes) return;
    buffer = device_.allocate(bytes);
    device_.submit([&](gpu::Commands& commands) { commands.fill(buffer, 0); });
}

PlacedWorlds WorldPlacer::place(const WorldState& state, const WorldState::Update& update, bool is_for_pictures) {
    const size_t views = size_t{state.camera_count()} * options_.worlds;
    device_.reserve(cameras_, sizeof(CameraModel) * views);
    if (has_shaders_) device_.reserve(moments_, sizeof(Moment) * views);
    const bool has_motion = is_for_pictures && std::ranges::count(options_.passes, Pass::motion) > 0;
    if (has_motion) {
        keep_zeroed(drawn_instances_, instances_.size());
        keep_zeroed(drawn_cameras_, sizeof(CameraModel) * views);
        device_.reserve(earlier_instances_, drawn_instances_.size());
        device_.reserve(earlier_cameras_, drawn_cameras_.size());
    }
    const gpu::Address items = forest_.reserve_forest(scene_.body_count, update.slots);
    WorldPlacingParameters parameters{.scene = scene_,
                                      .placed = {.worlds = update.worlds.address(),
                                                 .instances = instances_.address(),
                                                 .forest = forest_.tree(),
                                                 .cameras = cameras_.address(),
                                                 .moments = moments_.address(),
                                                 .earlier_instances = earlier_instances_.address(),
                                                 .earlier_cameras = earlier_cameras_.address(),
                                                 .slot_count = update.slots,
                                                 .camera_count = state.camera_count()},
                                      .lenses = state.lenses(),
                                      .items = items,
                                      .drawn_instances = has_motion ? drawn_instances_.address() : 0,
                                      .drawn_cameras = drawn_cameras_.address(),
                                      .fault = state.fault(),
                                      .size = {options_.width, options_.height},
                                      .detail_error = is_for_pictures ? options_.detail_error : 0};
    state.describe(parameters.fields);
    device_.submit([&](gpu::Commands& commands) {
        const uint32_t threads = update.slots * (scene_.body_count + state.camera_count());
        commands.dispatch({spirv::place_worlds_comp}, parameters, in_rows(groups_for(threads, kItemGroupSize)));
        commands.barrier();
        forest_.build(commands);
    });
    return parameters.placed;
}

}  // namespace dewdrop::batch
