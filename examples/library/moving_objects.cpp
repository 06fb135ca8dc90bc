// Builds a scene in code, then moves, adds and removes objects between frames. Writes moving_0.png and so on.

#include <cmath>
#include <deque>
#include <iostream>

#include <dewdrop/dewdrop.hpp>

using namespace dewdrop;

static Part make_part(const Primitive& shape, const Material& material) {
    return {std::make_shared<Mesh>(make_mesh(shape)), std::make_shared<Material>(material)};
}

int main() try {
    const Part floor = make_part({.type = PrimitiveType::plane, .size = {40, 1, 40}}, {.color = {0.5, 0.5, 0.5, 1}});
    const Part bead = make_part({.type = PrimitiveType::sphere, .radius = 0.25}, {.color = {0.8, 0.2, 0.05, 1}});

    Stage stage;
    stage.add(floor);
    const uint32_t walker = stage.add(make_walker());  // Or load_model("robot.glb").
    std::deque<uint32_t> trail;

    Snapshot snapshot;
    snapshot.camera.position = {0, 3.5, 6};
    snapshot.camera.look_at({0, 0.5, 0});
    snapshot.environment.color = {0.3, 0.4, 0.6};
    snapshot.lights = {{.intensity = 3, .direction = {-0.48, -0.8, -0.36}}};

    Renderer renderer;
    for (int frame = 0; frame < 6; ++frame) {
        const auto on_circle = [](double angle) { return 2.0 * glm::dvec3(-std::cos(angle), 0, std::sin(angle)); };
        const double angle = 0.5 * frame;
        stage.move(walker, {on_circle(angle), glm::angleAxis(angle, glm::dvec3(0, 1, 0))});
        trail.push_back(stage.add(bead, {on_circle(angle - 0.5) + glm::dvec3(0, 0.25, 0)}));
        if (trail.size() > 3) {
            stage.remove(trail.front());
            trail.pop_front();
        }

        // Each mesh goes to the device once. After that, only the matrices that changed do.
        snapshot.drawables = stage.drawables();
        const Frame drawn = renderer.render(snapshot, {.width = 320, .height = 180, .samples = 1});
        save_bitmap("moving_" + std::to_string(frame) + ".png", drawn.picture);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
