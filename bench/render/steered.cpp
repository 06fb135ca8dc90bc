#include "steered.hpp"

#include <array>
#include <ctime>

#include <fmt/core.h>

#include <dewdrop/crowd_animator.hpp>
#include <dewdrop/stage.hpp>
#include <dewdrop/walker.hpp>

#include "sequences.hpp"

namespace dewdrop::bench {
namespace {

constexpr uint32_t kCharacters = 1000, kAbreast = 40;
constexpr double kStep = 1.0 / 60, kFade = 0.4;  // Seconds.
constexpr std::array kClips{"Idle", "Walk", "Run"};

/// Each goes round a circle of its own.
Transform place_of(uint32_t character, int frame) {
    const glm::dquat heading = glm::angleAxis(character + frame * kStep * (1 + character % 5), glm::dvec3(0, 1, 0));
    const glm::dvec3 middle(character % kAbreast - kAbreast / 2.0, 0, -glm::floor(double(character) / kAbreast));
    return {middle * 1.5 + heading * glm::dvec3(-0.4, 0, 0), heading};
}

/// It changes as often as a fade ends.
uint32_t clip_of(uint32_t character, int frame) {
    return uint32_t((character + frame) * kStep / kFade) % kClips.size();
}

double thread_milliseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e3 * double(time.tv_sec) + 1e-6 * double(time.tv_nsec);
}

bool measure(const char* name, const std::function<void(int frame, Snapshot&)>& steer, bool has_gpu,
             const std::filesystem::path& pictures) {
    const RenderOptions options{.width = has_gpu ? 1920U : 320U,
                                .height = has_gpu ? 1080U : 180U,
                                .samples = 1,
                                .shadows = has_gpu,
                                .global_illumination = false};
    Snapshot snapshot{.camera = {.position = {0, 8, 10}}, .environment = {.color = glm::vec3(0.3f)}, .lights = {{}}};
    snapshot.camera.look_at({0, 0, -8});
    int frame = 0;
    const auto next = [&](int /*number*/) {
        snapshot.time = ++frame * kStep;
        steer(frame, snapshot);
        return snapshot;
    };
    Renderer renderer;
    const int frames = has_gpu ? 600 : 40;
    draw_sequence(renderer, next, frames, options, kFramesUnderWay);
    const double start = thread_milliseconds();
    const Sequence drawn = draw_sequence(renderer, next, frames, options, kFramesUnderWay);
    const double busy = (thread_milliseconds() - start) / frames;

    const bool is_right = drawn.last.picture.rgba == Renderer().render(snapshot, options).picture.rgba;
    fmt::print(
        "{} steered characters, {}, at {}x{} on {}\n"
        "  {:.3f} ms of the program's thread a frame, {:.3f} of it to steer; {:.2f} ms by the clock; {}\n",
        kCharacters, name, options.width, options.height, drawn.last.stats.device, busy, drawn.snapshot_milliseconds,
        drawn.milliseconds, is_right ? "the picture equals one drawn from nothing" : "THE PICTURES DIFFER");
    if (!pictures.empty()) save_bitmap(pictures / fmt::format("steered_{}.png", name), drawn.last.picture);
    return is_right;
}

}  // namespace

bool measure_steered_characters(bool has_gpu, const std::filesystem::path& pictures) {
    const auto model = std::make_shared<const Model>(make_walker());
    CrowdAnimator crowd(make_crowd(*model, {.count = kCharacters, .clips = {kClips.begin(), kClips.end()}}));
    std::vector<glm::vec3> positions(kCharacters);
    std::vector<glm::quat> rotations(kCharacters);
    const auto steer_crowd = [&](int frame, Snapshot& snapshot) {
        for (uint32_t character = 0; character < kCharacters; ++character) {
            const Transform place = place_of(character, frame);
            positions[character] = place.position;
            rotations[character] = place.rotation;
            crowd.play(character, clip_of(character, frame), kFade);
        }
        crowd.move(positions, rotations);
        snapshot.crowds = {crowd.crowd(snapshot.time)};
    };

    Stage stage;
    std::vector<std::shared_ptr<Animator>> animators;
    while (animators.size() < kCharacters)
        stage.add_animated(animators.emplace_back(std::make_shared<Animator>(model)));
    const auto steer_each = [&](int frame, Snapshot& snapshot) {
        for (uint32_t character = 0; character < kCharacters; ++character) {
            animators[character]->play(kClips[clip_of(character, frame)], {.fade = kFade});
            animators[character]->advance(kStep);
            stage.move(1 + character, place_of(character, frame));
        }
        snapshot.drawables = stage.drawables();
    };
    const bool is_crowd_right = measure("crowd", steer_crowd, has_gpu, pictures);
    return measure("animators", steer_each, has_gpu, pictures) && is_crowd_right;
}

}  // namespace dewdrop::bench
