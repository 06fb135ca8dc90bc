#include "batch/state/array_forms.hpp"

#include <fmt/ranges.h>

#include "core/fail.hpp"

namespace dewdrop::batch {
namespace {

constexpr std::string_view kPoseDemand =
    "a rotation with a position in its last column and 0 0 0 1 in its last row, with no scale or mirroring";
constexpr std::string_view kDirectionDemand = "longer than 0";
constexpr std::string_view kColorDemand = "at least 0 in each channel";

/// Without the axis of the worlds.
std::vector<size_t> row_shape(const ArrayForm& form, size_t items) {
    std::vector<size_t> shape = form.item_shape;
    if (!form.items.empty()) shape.insert(shape.begin(), items);
    return shape;
}

}  // namespace

std::vector<GivenArray> arrays_of(const BatchState& state) {
    std::vector<GivenArray> arrays;
    const auto add = [&](const std::optional<ArrayView>& array, ArrayForm form) {
        if (array) arrays.push_back({std::move(form), &*array});
    };
    add(state.positions, {"positions", kPositions, "bodies", {3}, kPoint});
    if (state.rotations && !state.rotations->shape.empty() && state.rotations->shape.back() == 3) {
        add(state.rotations,
            {"rotations", kRotations, "bodies", {3, 3}, kRotationMatrix, 9, "a rotation, with no scale or mirroring"});
    } else {
        add(state.rotations,
            {"rotations", kRotations, "bodies", {4}, kQuaternion, 9, "a quaternion x y z w that is not all 0"});
    }
    add(state.scales, {"scales", kScales, "bodies", {3}});
    add(state.visible, {"visible", kVisible, "bodies", {}, kAnyNumbers, 1});
    add(state.camera_to_world,
        {"camera_to_world", kCameraPoses, "cameras", {4, 4}, kPoseMatrix, kPoseFloats, kPoseDemand});
    add(state.intrinsics,
        {"intrinsics", kIntrinsics, "cameras", {4}, kCalibration, 4, "fx, fy, cx and cy, with fx and fy above 0"});
    add(state.light_positions, {"light_positions", kLightPositions, "lights", {3}, kPoint});
    add(state.light_directions, {"light_directions", kLightDirections, "lights", {3}, kDirection, 3, kDirectionDemand});
    add(state.light_colors, {"light_colors", kLightColors, "lights", {3}, kColor, 3, kColorDemand});
    add(state.environments,
        {"environments", kEnvironments, "", {}, kIndex, 1, "-1 or an index into the batch's environments"});
    add(state.environment_colors, {"environment_colors", kEnvironmentColors, "", {3}, kColor, 3, kColorDemand});
    add(state.colors, {"colors", kColors, "materials", {3}, kColor, 3, kColorDemand});
    add(state.textures,
        {"textures", kTextures, "materials", {}, kIndex, 1, "-1 or an index into the batch's textures"});
    return arrays;
}

std::vector<GivenArray> arrays_of(const Lidar& lidar) {
    return {{{"directions", kLidarDirections, "rays", {3}, kDirection, 3, kDirectionDemand}, &lidar.directions},
            {{"sensor_to_world", kLidarPoses, "sensors", {4, 4}, kPoseMatrix, kPoseFloats, kPoseDemand},
             &lidar.sensor_to_world}};
}

bool check_form(const GivenArray& given, size_t worlds, size_t items, std::optional<int> cuda_device) {
    const auto& [form, array] = given;
    if (array->cuda_device && array->cuda_device != cuda_device) {
        fail("{} is on CUDA device {}, but the batch is on {}; move it there or to the host", form.name,
             *array->cuda_device,
             cuda_device ? fmt::format("CUDA device {}", *cuda_device) : "a device that CUDA does not know");
    }
    const std::vector<size_t> row = row_shape(form, items);
    const std::span shape(array->shape);
    const bool has_rows = shape.size() == row.size() + 1 && (shape[0] == worlds || shape[0] == 1);
    if (!std::ranges::equal(has_rows ? shape.subspan(1) : shape, row)) {
        fail("{} has the shape {}, but needs [{}{}{}], for {} worlds{}", form.name, array->shape, worlds,
             row.empty() ? "" : ", ", fmt::join(row, ", "), worlds,
             form.items.empty() ? "" : fmt::format(" and {} {}", items, form.items));
    }
    if (!array->data && worlds * items > 0) fail("{} has no data", form.name);
    return !has_rows || shape[0] == 1;
}

void fail_on_item(const GivenArray& given, size_t items, uint64_t fault) {
    const auto& [form, array] = given;
    const size_t item = uint32_t(fault) / 2;
    std::vector<size_t> place;
    if (array->shape.size() > row_shape(form, items).size()) place.push_back(item / items);
    if (!form.items.empty()) place.push_back(item % items);
    const std::string name = place.empty() ? std::string(form.name) : fmt::format("{}{}", form.name, place);
    if (fault % 2 == 0) fail("{} has a number that is NaN, infinite or over {:g}", name, kLargestNumber);
    fail("{} must be {}", name, form.demand);
}

}  // namespace dewdrop::batch
