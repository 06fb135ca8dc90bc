#include "moving.hpp"

#include <cmath>

#include <fmt/core.h>

#include <dewdrop/primitive.hpp>
#include <dewdrop/stage.hpp>

#include "sequences.hpp"

namespace dewdrop::bench {
namespace {

/// Cubes a metre wide that bob and spin on a grid, over a floor and in sunlight.
class Swarm {
public:
    Swarm(uint32_t count, bool in_bulk)
        : count_(count), side_(uint32_t(std::ceil(std::sqrt(count)))), in_bulk_(in_bulk) {
        const double metres = kSpacing * side_;
        const Part cube{std::make_shared<Mesh>(make_mesh({})),
                        std::make_shared<Material>(Material{.color = {0.8f, 0.3f, 0.1f, 1}})};
        if (in_bulk) {
            // A simulator would hand these over ready made.
            for (int frame = 0; frame < kBulkFrames; ++frame) {
                std::vector<Transform>& transforms = bulk_frames_.emplace_back(count);
                for (uint32_t index = 0; index < count; ++index) transforms[index] = place_of(index, frame);
            }
            stage_.add_many(cube, bulk_frames_[0]);
        } else {
            for (uint32_t index = 0; index < count; ++index) stage_.add(cube, place_of(index, 0));
        }
        const Primitive floor{.type = PrimitiveType::plane, .size = glm::dvec3(1.2 * metres)};
        stage_.add({std::make_shared<Mesh>(make_mesh(floor)), std::make_shared<Material>()});
        snapshot_ = {.camera = {.position = glm::dvec3(0, 0.45, 0.75) * metres},
                     .environment = {.color = glm::vec3(0.3f)},
                     .lights = {{.intensity = 3, .direction = glm::normalize(glm::vec3(0.5f, -0.8f, -0.35f))}},
                     .drawables = stage_.drawables()};
        snapshot_.camera.look_at({0, 0, 0.1 * metres});
    }

    const Snapshot& as_it_is() const { return snapshot_; }

    const Snapshot& moved_to(int frame) {
        if (in_bulk_) stage_.move_many(1, bulk_frames_[frame % kBulkFrames]);
        for (uint32_t index = 0; !in_bulk_ && index < count_; ++index) stage_.move(1 + index, place_of(index, frame));
        snapshot_.drawables = stage_.drawables();
        return snapshot_;
    }

private:
    static constexpr double kSpacing = 2;
    static constexpr int kBulkFrames = 3;

    Transform place_of(uint32_t index, int frame) const {
        const double angle = 0.05 * frame + 0.01 * (index % 628), sine = std::sin(angle);
        const glm::dvec2 place = (glm::dvec2(index % side_, index / side_) - side_ / 2.0) * kSpacing;
        return {{place.x, 1.5 + sine, place.y}, {std::cos(angle), 0, sine, 0}};
    }

    uint32_t count_;
    uint32_t side_;
    bool in_bulk_;
    Stage stage_;
    std::vector<std::vector<Transform>> bulk_frames_;
    Snapshot snapshot_;
};

bool measure_swarm(uint32_t objects, bool in_bulk, RenderOptions options, int frames,
                   const std::filesystem::path& pictures) {
    Swarm swarm(objects, in_bulk);
    options.samples = 1;
    options.passes = {Pass::depth};
    const auto moving = [&](int frame) { return swarm.moved_to(frame); };
    Renderer renderer;
    draw_sequence(renderer, moving, frames, options, kFramesUnderWay);
    const Sequence overlapped = draw_sequence(renderer, moving, frames, options, kFramesUnderWay);
    const Sequence waiting = draw_sequence(renderer, moving, frames, options, 0);
    const auto resting = [&](int /*frame*/) { return swarm.as_it_is(); };
    draw_sequence(renderer, resting, 2, options, 0);
    const Sequence still = draw_sequence(renderer, resting, frames, options, kFramesUnderWay);

    const Frame from_nothing = Renderer().render(swarm.as_it_is(), options);
    const bool is_right = overlapped.last.picture.rgba == from_nothing.picture.rgba &&
                          waiting.last.picture.rgba == from_nothing.picture.rgba;
    fmt::print("{} objects moved {} at {}x{}, {} shadows, on {}\n", objects, in_bulk ? "in bulk" : "one by one",
               options.width, options.height, options.shadows ? "with" : "without", from_nothing.stats.device);
    fmt::print(
        "  by the clock: {:.2f} ms overlapped, {:.2f} ms waiting; {:.2f} ms on the device, {:.2f} to move, {:.2f} to "
        "record\n"
        "  left still: {:.3f} ms, so moving takes {:.2f}x; {}\n",
        overlapped.milliseconds, waiting.milliseconds, overlapped.device_milliseconds(),
        overlapped.snapshot_milliseconds, overlapped.last.stats.counts.at("cpu_ms"), still.milliseconds,
        overlapped.milliseconds / still.milliseconds,
        is_right ? "the picture equals one drawn from nothing" : "THE PICTURES DIFFER");
    if (!pictures.empty())
        save_bitmap(pictures / fmt::format("moving_{}_{}.png", objects, options.width), overlapped.last.picture);
    return is_right;
}

}  // namespace

bool measure_moving_objects(bool has_gpu, const std::filesystem::path& pictures) {
    bool all_right = true;
    for (const bool shadows : {false, true}) {
        const RenderOptions small{.width = 64, .height = 64, .shadows = shadows, .global_illumination = false};
        all_right = measure_swarm(10'000, false, small, has_gpu ? 1000 : 60, {}) && all_right;
    }
    if (!has_gpu) return all_right;
    all_right =
        measure_swarm(10'000, false, {.width = 1920, .height = 1080, .global_illumination = false}, 300, pictures) &&
        all_right;
    return measure_swarm(1'000'000, true, {.width = 1920, .height = 1080, .global_illumination = false}, 60,
                         pictures) &&
           all_right;
}

}  // namespace dewdrop::bench
