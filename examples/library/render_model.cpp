// Draws any model or scene file: render_model helmet.glb helmet.png

#include <iostream>

#include <dewdrop/dewdrop.hpp>

int main(int argc, char** argv) try {
    if (argc != 3) {
        std::cerr << "usage: render_model MODEL PICTURE\n";
        return 2;
    }
    // A model alone is framed automatically, and lit if it has no lights.
    dewdrop::Simulation simulation(dewdrop::load_scene(argv[1]));
    const dewdrop::Snapshot snapshot = simulation.snapshot(/*time=*/0, /*aspect=*/640.0 / 360);

    dewdrop::Renderer renderer;
    const dewdrop::Frame frame = renderer.render(snapshot, {.width = 640, .height = 360, .samples = 4});
    dewdrop::save_bitmap(argv[2], frame.picture);
    std::cout << "Drawn on " << frame.stats.device << " in " << frame.stats.frame_ms << " ms\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
