// physics_bench [pyramid] [mixed] [cloth] [threads] [scaling] [asleep] [bins] [--alone]
// physics_bench [many_drops] [many_bins]
//
// Runs the named benchmarks, or all, with the default settings and sleeping off. Beside Bullet, the two engines take
// turns of a few steps, so that both meet the same load on the machine. --alone leaves Bullet out, for profiling.
// The last two take minutes, and run only if they are named.

#include <chrono>
#include <functional>
#include <set>

#include <fmt/core.h>
#include <malloc.h>

#include "bullet.hpp"
#include "trials.hpp"

namespace {

using namespace dewdrop::physics;          // NOLINT(google-build-using-namespace)
using namespace dewdrop::physics::scenes;  // NOLINT(google-build-using-namespace)

constexpr WorldSettings kOneThread{.sleep = false, .threads = 1};

/// Milliseconds a step for each of two contenders.
std::array<double, 2> race(int steps, const std::array<std::function<void()>, 2>& contenders) {
    constexpr int kTurn = 20;
    std::array<double, 2> milliseconds{};
    for (int done = 0; done < steps; done += kTurn) {
        for (int index = 0; index < 2; ++index) {
            const auto start = std::chrono::steady_clock::now();
            for (int step = 0; step < kTurn; ++step) contenders[index]();
            milliseconds[index] +=
                std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / steps;
        }
    }
    return milliseconds;
}

class Benchmarks {
public:
    explicit Benchmarks(bool with_bullet) : with_bullet_(with_bullet) {}

    bool all_right() const { return all_right_; }

    void run_pyramid() {
        const BodyList bodies = pyramid(15);
        World world(kOneThread);
        const BodyId top = add_all(world, bodies).back();
        BulletWorld bullet(bodies);
        compare("pyramid of 1,240 boxes", 500, world, bullet);
        const double error = world.state(top).placement.position.y - 29;
        check(std::abs(error) < 0.05, fmt::format("the top box is {:+.1f} mm from its ideal height (Bullet: {:+.1f})",
                                                  1e3 * error, 1e3 * (bullet.position(bodies.size() - 1).y - 29)));
    }

    void run_mixed() {
        const BodyList bodies = mixed_on_mesh(500);
        World world(kOneThread);
        const std::vector<BodyId> ids = add_all(world, bodies);
        BulletWorld bullet(bodies);
        compare("500 mixed bodies on 2,000 triangles", 500, world, bullet);
        int lost = 0, lost_by_bullet = 0;
        for (size_t index = 1; index < ids.size(); ++index) {
            lost += world.state(ids[index]).placement.position.y < -1;
            lost_by_bullet += bullet.position(index).y < -1;
        }
        float deepest = 0;
        for (const Contact& contact : world.contacts()) deepest = std::max(deepest, contact.depth);
        check(lost == 0 && deepest < 0.01f,
              fmt::format("{} fell through (Bullet: {}); the deepest overlap is {:.1f} mm", lost, lost_by_bullet,
                          1e3 * deepest));
    }

    void run_cloth() {
        race_cloth(true);
        race_cloth(false);
        race_cloth_over_boxes();
    }

    void run_threads() {
        race_threads("pyramid", pyramid(15), 500);
        race_threads("500 mixed bodies", mixed_on_mesh(500), 500);
        race_threads("5,000 bodies in heaps", heaps(5000), 160);
        race_threads("256x256 cloth on a ball",
                     {{.shape = Shape::sphere(0.3f), .motion = Motion::fixed, .placement = {{0, -0.35, 0}}}}, 40,
                     ClothSettings{ClothMesh::grid({1, 1}, {256, 256})});
    }

    void run_asleep() {
        World crowded({.threads = 1}), empty({.threads = 1});
        const BodyId sleeper = add_all(crowded, stacks(10000)).back();
        empty.add(ground());
        for (World* world : {&crowded, &empty}) {
            world->advance(3);
            world->add({.shape = Shape::sphere(0.5f), .placement = {{-150, 0.5, -9}}, .velocity = {2, 0, 0}});
            world->step();
        }
        const auto times = race(4000, {[&] { crowded.step(); }, [&] { empty.step(); }});
        fmt::print("a rolling ball: {:.1f} us a step beside 10,000 bodies that are asleep, and {:.1f} us alone\n",
                   1e3 * times[0], 1e3 * times[1]);
        check(crowded.state(sleeper).asleep, "they sleep");
    }

    void run_bins(uint32_t count, bool with_bullet) {
        all_right_ = ::run_bins(count, with_bullet && with_bullet_) && all_right_;
    }
    void run_drops(uint32_t count) { all_right_ = ::run_drops(count) && all_right_; }

    void run_scaling() {
        race_sizes("heaps of mixed bodies", heaps(1000), heaps(10000));
        race_sizes("towers of boxes", stacks(1000), stacks(10000));
        race_sizes("one pyramid", pyramid(14), pyramid(31));
    }

private:
    // Bullet's stretch falls about as its iterations rise. It gets too few to match ours, or to come within 2%.
    void race_cloth(bool tethers) {
        constexpr uint32_t kSide = 64;
        constexpr int kSteps = 300;
        constexpr int kBulletIterations = 160;
        ClothSettings settings = hanging_cloth(kSide);
        settings.fabric.tethers = tethers;
        World world(kOneThread);
        const ClothId cloth = world.add(settings);
        BulletWorld bullet(settings, kSide, kBulletIterations);
        compare(fmt::format("64x64 cloth {} tethers", tethers ? "with" : "without"), kSteps, world, bullet);
        const Stretch ours = stretch_of(world.state(cloth).positions, kSide);
        const Stretch theirs = stretch_of(bullet.cloth_positions(), kSide);
        check(ours.mean < 0.02f && (!with_bullet_ || ours.mean <= theirs.mean),
              fmt::format("stretch {:.2f}%, worst thread {:.2f}% (Bullet, {} iterations: {:.2f}%, {:.2f}%)",
                          100 * ours.mean, 100 * ours.worst, kBulletIterations, 100 * theirs.mean, 100 * theirs.worst));
    }

    void race_cloth_over_boxes() {
        BodyList boxes{ground()};
        for (int index = 0; index < 1024; ++index)
            boxes.push_back(cube_at(
                glm::dvec3(glm::ivec3(index % 32, 0, index / 32)) * 0.625 + glm::dvec3(-9.7, 0.05, -9.7), 0.1f));
        const ClothSettings sheet{ClothMesh::grid({20, 20}, {64, 64}), {{0, 0.3, 0}}};
        World both(kOneThread), only_boxes(kOneThread), only_cloth(kOneThread);
        add_all(both, boxes);
        add_all(only_boxes, boxes);
        only_cloth.add(ground());
        only_cloth.add(sheet);
        const ClothId cloth = both.add(sheet);
        const auto times = race(300, {[&] { both.step(); },
                                      [&] {
                                          only_boxes.step();
                                          only_cloth.step();
                                      }});
        fmt::print("64x64 cloth over 1,024 boxes: {:.2f} ms a step, {:.2f}x the sum of each alone\n", times[0],
                   times[0] / times[1]);
        const float highest =
            0.3f + std::ranges::max(both.state(cloth).positions, {}, [](const glm::vec3& point) { return point.y; }).y;
        check(highest > 0.1f && highest < 0.3f, fmt::format("its highest vertex is at {:.2f} m", highest));
    }

    static void race_sizes(const std::string& name, const BodyList& few, const BodyList& many) {
        constexpr int kSteps = 200;
        const size_t bytes_before = heap_bytes();
        World small(kOneThread), large(kOneThread);
        add_all(small, few);
        add_all(large, many);
        const auto times = race(kSteps, {[&] { small.step(); }, [&] { large.step(); }});
        small = World();
        fmt::print("{}, from {} to {} bodies: {:.2f} ms to {:.2f} ms a step, {:.1f}x; {} bytes a body\n", name,
                   few.size() - 1, many.size() - 1, times[0], times[1], times[1] / times[0],
                   (heap_bytes() - bytes_before) / many.size());
    }

    static size_t heap_bytes() {
        const struct mallinfo2 heap = mallinfo2();
        return heap.uordblks + heap.hblkhd;
    }

    void check(bool right, const std::string& finding) {
        fmt::print("    {}: {}\n", right ? "ok" : "WRONG", finding);
        all_right_ = all_right_ && right;
    }

    void compare(const std::string& name, int steps, World& world, BulletWorld& bullet) const {
        const auto times = race(steps, {[&] { world.step(); },
                                        [&] {
                                            if (with_bullet_) bullet.step();
                                        }});
        fmt::print("{}: {:.2f} ms a step, hash {:016x}", name, times[0], world.hash());
        fmt::print("{}\n",
                   with_bullet_ ? fmt::format("; Bullet {:.2f} ms, {:.2f}x", times[1], times[1] / times[0]) : "");
    }

    void race_threads(const std::string& name, const BodyList& bodies, int steps,
                      const std::optional<ClothSettings>& cloth = {}) {
        World one(kOneThread), two({.sleep = false, .threads = 2});
        for (World* world : {&one, &two}) {
            add_all(*world, bodies);
            if (cloth) world->add(*cloth);
        }
        const auto times = race(steps, {[&] { one.step(); }, [&] { two.step(); }});
        fmt::print("{}: {:.2f} ms a step on 1 thread, {:.2f} ms on 2, {:.2f}x\n", name, times[0], times[1],
                   times[0] / times[1]);
        check(one.hash() == two.hash(), fmt::format("hashes {:016x} and {:016x}", one.hash(), two.hash()));
    }

    bool with_bullet_;
    bool all_right_ = true;
};

}  // namespace

int main(int count, char** arguments) {
    std::set<std::string> names(arguments + 1, arguments + count);
    Benchmarks benchmarks(names.erase("--alone") == 0);
    const bool runs_all = names.empty();
    const auto is_wanted = [&](const char* name) { return names.erase(name) > 0 || runs_all; };
    if (is_wanted("pyramid")) benchmarks.run_pyramid();
    if (is_wanted("mixed")) benchmarks.run_mixed();
    if (is_wanted("cloth")) benchmarks.run_cloth();
    if (is_wanted("threads")) benchmarks.run_threads();
    if (is_wanted("scaling")) benchmarks.run_scaling();
    if (is_wanted("asleep")) benchmarks.run_asleep();
    if (is_wanted("bins")) benchmarks.run_bins(30, true);
    if (names.erase("many_drops") > 0) benchmarks.run_drops(100'000);
    if (names.erase("many_bins") > 0) benchmarks.run_bins(1000, false);
    for (const std::string& name : names) fmt::print(stderr, "there is no benchmark called {}\n", name);
    return benchmarks.all_right() && names.empty() ? 0 : 1;
}
