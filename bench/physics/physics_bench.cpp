// physics_bench [pyramid] [mixed] [cloth] [threads] [scaling] [--alone]
//
// Runs the named benchmarks, or all, with the default settings and sleeping off. Beside Bullet, the two engines take
// turns of a few steps, so that both meet the same load on the machine. --alone leaves Bullet out, for profiling.

#include <chrono>
#include <functional>
#include <set>

#include <fmt/core.h>
#include <malloc.h>

#include "bullet.hpp"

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
    }

    void run_threads() {
        race_threads("pyramid", pyramid(15), 500);
        race_threads("500 mixed bodies", mixed_on_mesh(500), 500);
        race_threads("5,000 bodies in heaps", heaps(5000), 160);
    }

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

    void race_threads(const std::string& name, const BodyList& bodies, int steps) {
        World one(kOneThread), two({.sleep = false, .threads = 2});
        add_all(one, bodies);
        add_all(two, bodies);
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
    for (const std::string& name : names) fmt::print(stderr, "there is no benchmark called {}\n", name);
    return benchmarks.all_right() && names.empty() ? 0 : 1;
}
