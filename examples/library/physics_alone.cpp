// Rolls a heavy ball into a tower of crates, with no scene and no GPU.

#include <iostream>
#include <vector>

#include <dewdrop/physics.hpp>

using namespace dewdrop::physics;

int main() try {
    World world;  // 60 steps a second.
    const BodyId ground =
        world.add({.shape = Shape::box({200, 1, 200}), .motion = Motion::fixed, .placement = {{0, -0.5, 0}}});

    const Shape cube = Shape::box({1, 1, 1});
    std::vector<BodyId> crates(4);
    for (size_t level = 0; level < crates.size(); ++level) {
        crates[level] = world.add({.shape = cube, .placement = {{0, 0.5 + level, 0}}, .mass = 10});
    }
    const BodyId ball =
        world.add({.shape = Shape::sphere(0.7f), .placement = {{-6, 0.7, 0.2}}, .velocity = {12, 0, 0}, .mass = 200});

    for (int step = 1; step <= 300; ++step) {
        world.step();
        for (const ContactEvent& event : world.events()) {
            const bool is_ball = event.first == ball || event.second == ball;
            const bool is_ground = event.first == ground || event.second == ground;
            if (event.type == ContactEvent::Type::began && is_ball && !is_ground) {
                std::cout << "At " << step / 60.0 << " s the ball hits a crate at " << event.speed << " m/s\n";
            }
        }
    }
    for (const BodyId crate : crates) {
        const glm::dvec3 place = world.state(crate).placement.position;
        std::cout << "A crate ends at " << place.x << ", " << place.y << ", " << place.z << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
