// Writes training data: colour, depth and ids of shapes dropped at random. dataset FOLDER COUNT

#include <iostream>
#include <random>

#include <dewdrop/dewdrop.hpp>

using namespace dewdrop;

static Scene random_scene(unsigned seed) {
    std::mt19937 generator(seed);
    const auto random = [&](double low, double high) { return std::uniform_real_distribution(low, high)(generator); };
    Scene scene{.camera = {.position = {{random(-4, 4), random(3, 5), 6}}, .target = {{0, 0, 0}}}, .sky = 1};

    // An object's id is its place in the list, from 1.
    scene.objects.push_back({.shape = {{.type = PrimitiveType::plane, .size = {60, 1, 60}}}, .body = RigidBody{}});
    for (int i = 0; i < 8; ++i) {
        const Material paint{.color = {random(0, 0.8), random(0, 0.8), random(0, 0.8), 1}};
        scene.objects.push_back({.shape = {{.type = i % 2 == 0 ? PrimitiveType::box : PrimitiveType::capsule}},
                                 .material = std::make_shared<Material>(paint),
                                 .transform = {{random(-2, 2), 1 + 2 * i, random(-2, 2)}},
                                 .body = RigidBody{}});
    }
    return scene;
}

int main(int argc, char** argv) try {
    if (argc != 3) {
        std::cerr << "usage: dataset FOLDER COUNT\n";
        return 2;
    }
    const RenderOptions options{.width = 256, .height = 256, .samples = 2, .passes = {Pass::depth, Pass::id}};
    Renderer renderer;
    for (int number = 0; number < std::stoi(argv[2]); ++number) {
        const Snapshot landed = Simulation(random_scene(number)).snapshot(/*time=*/3, /*aspect=*/1);
        const Frame frame = renderer.render(landed, options);

        const std::string stem = std::string(argv[1]) + "/" + std::to_string(number);
        save_bitmap(stem + ".png", frame.picture);
        save_image(stem + ".depth.exr", frame.passes.at(Pass::depth));
        save_image(stem + ".id.exr", frame.passes.at(Pass::id));
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
