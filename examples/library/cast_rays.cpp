// Casts rays on the CPU: prints a model as text, with its shadows. cast_rays helmet.glb

#include <iostream>
#include <string_view>

#include <dewdrop/dewdrop.hpp>

using namespace dewdrop;

int main(int argc, char** argv) try {
    if (argc != 2) {
        std::cerr << "usage: cast_rays MODEL\n";
        return 2;
    }
    const glm::ivec2 size(72, 36);  // A letter is twice as high as it is wide, so this is square.
    const Snapshot snapshot = Simulation(load_scene(argv[1])).snapshot(/*time=*/0, /*aspect=*/1);
    const RayCaster caster(snapshot);

    const glm::dvec3 to_sun = glm::normalize(glm::dvec3(1, 3, 2));
    const std::string_view shades = ".:-=+*#%@";
    for (int row = 0; row < size.y; ++row) {
        for (int column = 0; column < size.x; ++column) {
            const glm::dvec2 point = (glm::dvec2(column, row) + 0.5) / glm::dvec2(size);
            const std::optional<RayHit> hit = caster.closest_hit(camera_ray(snapshot.camera, point, /*aspect=*/1));
            if (!hit) {
                std::cout << ' ';
                continue;
            }
            // It starts a little way off, so as not to hit the surface that it leaves.
            const Ray shadow_ray{.origin = hit->position, .direction = to_sun, .near = 1e-4 * hit->distance};
            const double light = caster.any_hit(shadow_ray) ? 0 : std::abs(glm::dot(glm::dvec3(hit->normal), to_sun));
            std::cout << shades[std::lround(light * (shades.size() - 1))];
        }
        std::cout << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
