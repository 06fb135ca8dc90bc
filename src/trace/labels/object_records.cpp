#include "trace/labels/object_records.hpp"

#include <algorithm>
#include <numeric>

#include <tbb/parallel_for.h>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "scene/animation/deform.hpp"
#include "scene/unit_vector.hpp"

namespace dewdrop::trace {
namespace {

bool is_empty(const Outline& outline) {
    return outline.low.x > outline.high.x;
}

/// Sets where each one's marks start, and returns the words that they take in all.
size_t lay_out_marks(std::span<Outline> outlines) {
    size_t words = 0;
    for (Outline& outline : outlines) {
        if (is_empty(outline)) continue;
        const uvec2 size = outline.high + 1U - outline.low;
        outline.first_word = uint32_t(words);
        words += (size_t{size.x} * size.y + kMarksInWord - 1) / kMarksInWord;
    }
    constexpr double kBytesPerPixel = 2.5;
    check_memory(kBytesPerPixel * kMarksInWord * double(words), "the masks of the objects", "use a smaller size");
    if (words > UINT32_MAX) fail("the masks of the objects are too large; use a smaller size");
    return words;
}

PixelMask mask_of(const Outline& outline, std::span<const uint32_t> marks, uint32_t kind) {
    const uvec2 size = outline.high + 1U - outline.low;
    std::vector<uint8_t> values(size_t{size.x} * size.y + kMarksInWord);
    for (size_t first = 0; first + kMarksInWord < values.size(); first += kMarksInWord) {
        const uint32_t word = marks[outline.first_word + first / kMarksInWord] / kind;
        for (uint32_t place = 0; place < kMarksInWord; ++place) values[first + place] = word >> 2 * place & 1;
    }
    const auto row_at = [&](uint32_t y) { return std::span(values).subspan(size_t{y} * size.x, size.x); };
    PixelMask mask;
    uvec2 low = size, end(0);
    for (uint32_t y = 0; y < size.y; ++y) {
        const std::span<const uint8_t> row = row_at(y);
        const uint32_t count = std::accumulate(row.begin(), row.end(), 0U);
        if (count == 0) continue;
        mask.count += count;
        low = min(low, uvec2(std::ranges::find(row, 1) - row.begin(), y));
        end = max(end, uvec2(row.rend() - std::find(row.rbegin(), row.rend(), 1), y + 1));
    }
    if (mask.count == 0) return mask;
    mask.corner = outline.low + low;
    mask.size = end - low;
    mask.values.reserve(size_t{mask.size.x} * mask.size.y);
    for (uint32_t y = low.y; y < end.y; ++y)
        mask.values.insert(mask.values.end(), row_at(y).begin() + low.x, row_at(y).begin() + end.x);
    return mask;
}

/// A mirroring goes into the scale along X, and any shear is left out.
Transform pose_in_camera(const glm::dmat4& to_world, const shading::precise::CameraModel& camera) {
    const glm::dmat3 axes = glm::transpose(camera.axes) * glm::dmat3(to_world);
    const double side = glm::determinant(axes) < 0 ? -1 : 1;
    const glm::dvec3 scale(side * glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    const auto axis = [&](int own) {
        const glm::dvec3 across = unit_or(glm::cross(axes[(own + 1) % 3], axes[(own + 2) % 3]), glm::vec3(0));
        return scale[own] != 0 ? axes[own] / scale[own] : across;
    };
    return {(glm::dvec3(to_world[3]) - camera.position) * camera.axes,
            glm::normalize(glm::quat_cast(glm::dmat3(axis(0), axis(1), axis(2)))), scale};
}

Bounds box_in_model(const LabelledInstance& instance) {
    if (const Crowd* crowd = instance.surfaces[0]->crowd)
        return crowd->model->clips[crowd->characters[instance.copy].clip].bounds;
    if (glm::determinant(instance.to_world) == 0) return {glm::dvec3(0), glm::dvec3(0)};
    Bounds box;
    const glm::dmat4 to_model = glm::inverse(instance.to_world);
    for (const LabelledSurface* surface : instance.surfaces) {
        const Drawable* drawable = surface->drawable;
        if (!drawable) continue;
        const glm::dmat4x3 transform = to_model * glm::dmat4(drawable->transforms[surface->copy]);
        const auto posed =
            drawable->pose ? deform_positions(*drawable->mesh, *drawable->pose) : std::vector<glm::vec3>();
        for (const glm::vec3& point : drawable->pose ? posed : drawable->mesh->positions)
            box.include(transform * glm::dvec4(point, 1));
    }
    return box;
}

ObjectRecord record_of(const LabelledInstance& instance, const Sightings& seen) {
    const LabelledSurface& first = *instance.surfaces[0];
    ObjectRecord record{first.label.instance_id, first.object_id, instance.copy, first.label.class_id,
                        first.crowd ? first.crowd->name : first.drawable->name};
    const LabelNames* names = seen.snapshot.label_names.get();
    if (names && record.class_id > 0 && record.class_id <= names->classes.size())
        record.class_name = names->classes[record.class_id - 1];
    record.pose = pose_in_camera(instance.to_world, seen.view.camera);
    return record;
}

/// The copies of an object share one box.
void add_boxes(std::span<const LabelledInstance* const> instances, std::span<ObjectRecord> records) {
    const auto is_like_last = [&](size_t index) {
        return index > 0 && instances[index]->object && instances[index]->object == instances[index - 1]->object;
    };
    tbb::parallel_for(size_t{0}, records.size(), [&](size_t index) {
        if (!is_like_last(index)) records[index].box = box_in_model(*instances[index]);
    });
    for (size_t index = 0; index < records.size(); ++index) {
        if (is_like_last(index)) records[index].box = records[index - 1].box;
    }
}

void add_joints(std::span<const LabelledInstance* const> instances, const LabelView& view, SurfaceFinder& finder,
                std::span<ObjectRecord> records) {
    struct Question {
        Keypoint* joint;
        uint32_t instance_id;
        double distance;
    };
    std::vector<Question> questions;
    std::vector<vec2> places;
    for (size_t index = 0; index < records.size(); ++index) {
        const PlacedObject* object = instances[index]->object;
        if (!object || !object->joint_names) continue;
        records[index].joints.resize(std::min(object->joints.size(), object->joint_names->size()));
        for (size_t number = 0; number < records[index].joints.size(); ++number) {
            const glm::dvec3 point = instances[index]->to_world * glm::dvec4(object->joints[number], 1);
            const Appearance shown = appearance_in(view, point);
            Keypoint& joint = records[index].joints[number];
            joint = {(*object->joint_names)[number], (point - view.camera.position) * view.camera.axes};
            if (shown.point.is_in_image) joint.pixel = shown.point.place - 0.5;
            if (!shown.is_in_picture) continue;
            questions.push_back({&joint, records[index].instance_id, shown.distance});
            places.emplace_back(shown.point.place);
        }
    }
    if (places.empty()) return;
    const std::vector<Intersection> hits = finder.look(view, places);
    for (size_t index = 0; index < hits.size(); ++index) {
        constexpr double kSlack = 1e-4;  // A robot's base lies in the floor.
        const auto& [joint, instance_id, distance] = questions[index];
        joint->is_visible = hits[index].triangle == kNone || hits[index].distance >= distance * (1 - kSlack) ||
                            finder.surfaces()[hits[index].instance].label.instance_id == instance_id;
    }
}

}  // namespace

std::vector<ObjectRecord> object_records(const Sightings& seen, const InstanceList& list, SurfaceFinder& finder) {
    if (list.instances.empty()) return {};
    std::vector<Outline> outlines(list.instances.size(), {uvec2(UINT32_MAX), uvec2(0), 0});
    finder.measure(seen.view, list.instance_of, outlines);
    std::vector<uint32_t> marks(lay_out_marks(outlines));
    if (marks.empty()) return {};
    finder.mark(seen.view, list.instance_of, outlines, marks);

    std::vector<const LabelledInstance*> instances;
    for (size_t index = 0; index < outlines.size(); ++index) {
        if (!is_empty(outlines[index])) instances.push_back(&list.instances[index]);
    }
    std::vector<ObjectRecord> records(instances.size());
    tbb::parallel_for(size_t{0}, records.size(), [&](size_t index) {
        const Outline& outline = outlines[instances[index] - list.instances.data()];
        records[index] = record_of(*instances[index], seen);
        records[index].visible = mask_of(outline, marks, kMarkVisible);
        records[index].whole = mask_of(outline, marks, kMarkWhole);
    });
    add_boxes(instances, records);
    add_joints(instances, seen.view, finder, records);
    return records;
}

}  // namespace dewdrop::trace
