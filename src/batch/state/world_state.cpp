#include "batch/state/world_state.hpp"

#include <numeric>

#include "copy_array.comp.hpp"
#include "core/fail.hpp"
#include "repeat_row.comp.hpp"
#include "scene/unit_vector.hpp"
#include "shading/camera_model.hpp"

namespace dewdrop::batch {
namespace {

/// No array is then past 4 GB, beyond which some drivers' offsets wrap around.
constexpr size_t kMostItems = 1 << 24;

struct CarriedPose {
    mat4x3 matrix;
    float carrier;
};
static_assert(sizeof(CarriedPose) == kPoseFloats * sizeof(float));

template <typename Range, typename Convert>
auto each_of(const Range& range, const Convert& convert) {
    std::vector<decltype(convert(range[0]))> results;
    results.reserve(range.size());
    for (const auto& value : range) results.push_back(convert(value));
    return results;
}

uvec3 groups_over(uint32_t threads) {
    return in_rows(groups_for(threads, kItemGroupSize));
}

}  // namespace

void check_total(size_t worlds, size_t items, std::string_view kind) {
    if (items > kMostItems / worlds)
        fail("{} worlds with {} {} each are over the limit of {} in all; use fewer worlds", worlds, items, kind,
             kMostItems);
}

WorldState::WorldState(gpu::Device& device, const Layout& layout, const BatchOptions& options)
    : device_(&device), layout_(&layout), options_(&options), fault_(device.allocate(sizeof(uint64_t))) {
    const auto relative = [&](const auto& placed) { return vec3(placed.position - glm::dvec3(layout.origin)); };
    set_row(kPositions, each_of(layout.rest_poses, relative));
    set_row(kRotations,
            each_of(layout.rest_poses, [](const Transform& pose) { return mat3(mat3_cast(pose.rotation)); }));
    set_row(kScales, std::vector(layout.rest_poses.size(), vec3(1)));
    set_row(kVisible, std::vector(layout.rest_poses.size(), 1.0f));
    set_row(kLightPositions, each_of(layout.lights, relative));
    set_row(kLightDirections, each_of(layout.lights, [](const Light& light) {
                return vec3(unit_or(light.direction, {0, -1, 0}));
            }));
    set_row(kLightColors,
            each_of(layout.lights, [](const Light& light) { return max(light.color * light.intensity, 0.0f); }));
    set_row(kEnvironments, std::vector{-1.0f});
    set_row(kEnvironmentColors, std::vector{vec3(1)});
    set_row(kColors, each_of(layout.materials, [](const auto& material) { return vec3(material->color); }));
    set_row(kTextures, std::vector(layout.materials.size(), -1.0f));
    std::vector<uint32_t> cameras(layout.cameras.size());
    std::iota(cameras.begin(), cameras.end(), 0);
    set_cameras(cameras);
}

template <typename Item>
void WorldState::set_row(uint32_t field, const std::vector<Item>& items) {
    fields_[field] = {device_->upload(items), uint32_t(items.size())};
}

void WorldState::set_cameras(std::span<const uint32_t> numbers) {
    std::vector<shading::CameraModel> lenses;
    std::vector<CarriedPose> poses;
    std::vector<vec4> intrinsics;
    for (const uint32_t number : numbers) {
        const Camera& camera = layout_->cameras[number];
        const std::optional<uint32_t> carrier = layout_->carriers[number];
        const Transform base = carrier ? layout_->rest_poses[*carrier] : Transform{layout_->origin};
        lenses.push_back(
            shading::relative_to(shading::model_of(camera, {options_->width, options_->height}), layout_->origin));
        poses.push_back(
            {glm::dmat4x3(inverse(base.matrix()) * Transform{camera.position, normalize(camera.rotation)}.matrix()),
             carrier ? float(*carrier) : -1});
        intrinsics.emplace_back(lenses.back().focal_length, lenses.back().principal_point);
    }
    lenses_ = device_->upload(lenses);
    set_row(kCameraPoses, poses);
    set_row(kIntrinsics, intrinsics);
}

void WorldState::repeat_camera(uint32_t count) {
    set_cameras(std::vector<uint32_t>(count, 0));
}

void WorldState::resize(uint32_t field, size_t items) {
    if (fields_[field].items != items) fields_[field] = {.items = uint32_t(items)};
}

gpu::Buffer WorldState::upload_choice(const std::vector<uint32_t>& worlds) const {
    std::vector<bool> is_chosen(options_->worlds);
    for (const uint32_t world : worlds) {
        if (world >= options_->worlds)
            fail("worlds has {}, but the batch's run from 0 to {}", world, options_->worlds - 1);
        if (is_chosen[world]) fail("worlds has {} twice", world);
        is_chosen[world] = true;
    }
    return device_->upload(worlds);
}

void WorldState::give_each_world_a_row(uint32_t field, uint32_t kept_floats) {
    Stored& stored = fields_[field];
    if (stored.world_stride > 0) return;
    const uint32_t row_floats = stored.items * kept_floats;
    const gpu::Buffer values = device_->allocate(sizeof(float) * row_floats * options_->worlds);
    const CopyParameters parameters{.source = stored.values.address(),
                                    .target = values.address(),
                                    .kept_floats = kept_floats,
                                    .items = stored.items,
                                    .rows = options_->worlds};
    if (stored.values) {
        device_->submit([&](gpu::Commands& commands) {
            commands.dispatch({spirv::repeat_row_comp}, parameters, groups_over(row_floats * options_->worlds));
        });
    }
    stored = {values, stored.items, row_floats};
}

WorldState::Update WorldState::receive(std::span<const GivenArray> arrays, const BatchState& state,
                                       Exchange& exchange) {
    Update update{.worlds = state.worlds ? upload_choice(*state.worlds) : gpu::Buffer(),
                  .slots = state.worlds ? uint32_t(state.worlds->size()) : options_->worlds};
    for (const GivenArray& given : arrays) {
        const auto& [form, array] = given;
        Stored& stored = fields_[form.field];
        const bool is_shared = form.field == kLidarDirections;
        const bool is_broadcast = check_form(given, is_shared ? 1 : update.slots, stored.items, exchange.cuda_device());
        check_total(is_shared ? 1 : options_->worlds, stored.items, form.items);
        if (stored.items == 0 || update.slots == 0) continue;
        if (is_shared) {
            device_->reserve(stored.values, sizeof(float) * stored.items * form.kept_floats);
        } else {
            give_each_world_a_row(form.field, form.kept_floats);
        }
        const gpu::Buffer source = exchange.receive(*array, state.cuda_stream);
        const size_t choices = form.field == kTextures ? options_->textures.size() : options_->environments.size();
        update.copies.push_back({given,
                                 source,
                                 {.source = source.address(),
                                  .target = stored.values.address(),
                                  .worlds = is_shared ? 0 : update.worlds.address(),
                                  .fault = fault_.address(),
                                  .origin = layout_->origin,
                                  .field = form.field,
                                  .type = uint32_t(array->type),
                                  .meaning = form.meaning,
                                  .given_numbers = uint32_t(bytes_of(ScalarType::uint8, form.item_shape)),
                                  .kept_floats = form.kept_floats,
                                  .items = stored.items,
                                  .rows = is_shared ? 1 : update.slots,
                                  .is_broadcast = is_broadcast,
                                  .choices = uint32_t(choices)}});
    }
    return update;
}

void WorldState::submit(Update& update) {
    update.outcome = device_->allocate(sizeof(uint64_t), gpu::Memory::host);
    update.submission = device_->submit([&](gpu::Commands& commands) {
        commands.fill(fault_, UINT32_MAX);
        for (const uint32_t only_checks : {1, 0}) {
            commands.barrier();
            for (const Update::Copy& copy : update.copies) {
                commands.dispatch({spirv::copy_array_comp, {only_checks}}, copy.parameters,
                                  groups_over(copy.parameters.rows * copy.parameters.items));
            }
        }
        commands.copy(fault_, update.outcome, sizeof(uint64_t));
    });
}

void WorldState::Update::finish() const {
    if (copies.empty() || !submission) return;
    submission->wait();
    const uint64_t found = outcome.mapped<const uint64_t>()[0];
    for (const Copy& copy : copies) {
        if (copy.parameters.field == found >> 32) fail_on_item(copy.given, copy.parameters.items, found);
    }
}

void WorldState::describe(std::span<Field, kFieldCount> fields) const {
    for (size_t field = 0; field < kFieldCount; ++field)
        fields[field] = {fields_[field].values.address(), fields_[field].world_stride};
}

}  // namespace dewdrop::batch
