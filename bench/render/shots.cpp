#include "shots.hpp"

#include <random>

#include <dewdrop/simulation.hpp>

namespace dewdrop::bench {
namespace {

using Path = std::filesystem::path;

RenderOptions one_sample() {
    return {.width = 1920, .height = 1080, .samples = 1, .read_picture = false, .global_illumination = false};
}

/// The scene is simulated once, so only its crowds move.
Shot flight(const Scene& scene, const glm::dvec3& start, const glm::dvec3& velocity, const glm::dvec3& target) {
    return {one_sample(), [=, still = Simulation(scene).snapshot()](double seconds) {
                Snapshot snapshot = still;
                snapshot.time = seconds;
                snapshot.camera = {.position = start + velocity * seconds};
                snapshot.camera.look_at(target);
                return snapshot;
            }};
}

Scene daylit(const Path& model) {
    Scene scene = load_scene(model);
    scene.sky = 1;
    scene.lights = {
        {.color = {1, 0.95f, 0.85f}, .intensity = 3, .direction = glm::normalize(glm::vec3(0.5f, -0.8f, -0.35f))}};
    return scene;
}

void copy_on_grid(Object& object, glm::ivec2 count, glm::dvec2 spacing) {
    for (int index = 0; index < count.x * count.y; ++index) {
        const glm::dvec2 place = (glm::dvec2(index % count.x, index / count.x) - glm::dvec2(count - 1) / 2.0) * spacing;
        object.copies.push_back({.position = {place.x, 0, place.y}});
    }
}

Shot walk_down(const Scene& street) {
    return flight(street, {-18, 2, 2}, {3, 0, 0.6}, {0, 4, 0});
}

Shot street(const Path& data) {
    return walk_down(daylit(data / "mesh/bistro_street.glb"));
}

Shot street_still(const Path& data) {
    Shot shot = street(data);
    shot.options.samples = RenderOptions().samples;
    return shot;
}

Shot city(const Path& data) {
    Scene scene = daylit(data / "mesh/bistro_street.glb");
    copy_on_grid(scene.objects[0], {19, 8}, {90, 135});
    scene.objects[0].copies.resize(150);
    Shot shot = flight(scene, {0, 1450, 60}, {0, 0, 20}, {0, 0, -20});
    shot.options.detail_error = 0;
    shot.options.shadows = false;
    return shot;
}

Shot million(const Path& data) {
    Scene scene = daylit(data / "mesh/shaderball.glb");
    copy_on_grid(scene.objects[0], {1000, 1000}, {12, 12});
    return flight(scene, {-5900, 60, -5950}, {30, 0, 40}, {-5500, -40, -5500});
}

Shot night(const Path& data, int light_count, Stereo stereo) {
    constexpr int moving_count = 8;
    Scene scene = daylit(data / "mesh/bistro_street.glb");
    scene.lights[0].intensity = 0.5f;
    std::mt19937 random(1);
    const auto unit = [&] { return glm::dvec3{random(), random(), random()} / double(std::mt19937::max()); };
    for (int index = 0; index < light_count; ++index) {
        const bool moves = index < moving_count;
        scene.lights.push_back({.type = LightType::point,
                                .color = unit() * 0.8 + 0.2,
                                .intensity = moves ? 6 : 1000.0f / light_count,
                                .position = glm::dvec3(-25, 0.5, -35) + unit() * glm::dvec3(55, 8, 70),
                                .range = moves ? 15.0f : 4.0f,
                                .shadows = moves});
    }
    Shot shot = walk_down(scene);
    shot.options.shadow_cascades = 4;
    shot.options.bloom = 0.04f;
    shot.options.stereo = stereo;
    shot.at = [still = shot.at](double seconds) {
        Snapshot snapshot = still(seconds);
        for (int index = 0; index < moving_count; ++index) {
            const double angle = seconds + 2.4 * index;
            snapshot.lights[1 + index].position = {-12 + 2.5 * index + 2 * std::cos(angle), 2.5,
                                                   1 + 2 * std::sin(angle)};
        }
        return snapshot;
    };
    return shot;
}

/// Each character has two square metres. The camera looks in from above one corner.
Shot crowd(const Path& model, uint32_t count, const std::vector<std::string>& clips) {
    const double side = std::sqrt(2.0 * count);
    Scene scene = daylit(model);
    scene.crowds = {
        make_crowd(*scene.objects[0].model,
                   {.count = count, .area = glm::vec2(side), .clips = clips, .travel = {1}, .speed = {0.8f, 1.2f}})};
    scene.objects = {{.shape = Primitive{.type = PrimitiveType::plane, .size = glm::dvec3(1.1 * side)},
                      .material = std::make_shared<const Material>(Material{.color = {0.3f, 0.28f, 0.24f, 1}})}};
    const double height = 3 + side / 40;
    const glm::dvec3 start(-0.5 * side, height, -0.5 * side);
    return flight(scene, start, {1, 0, 1}, start + height * glm::dvec3(2.4, -1, 2.4));
}

Shot cesium_crowd(const Path& data, uint32_t count) {
    return crowd(data / "gltf/CesiumMan/CesiumMan.glb", count, {});
}

/// The same 16 km of land at any number of samples, crossed at 300 m/s.
Shot mountains(const Path& data, uint32_t samples) {
    Terrain terrain = make_terrain({.samples = glm::uvec2(samples),
                                    .size = glm::dvec2(16'384),
                                    .height = {0, 1800},
                                    .feature_size = 5000,
                                    .ruggedness = 0.8});
    const auto tiled = [&](const char* name) {
        return std::make_shared<const Material>(
            Material{.color_texture = {std::make_shared<const Bitmap>(load_bitmap(data / "terrain" / name))},
                     .roughness = 0.9f});
    };
    terrain.layers = {{tiled("grass.jpg"), 8},
                      {tiled("leaves.jpg"), 8, {500, 900, 300}},
                      {tiled("dirt.jpg"), 8, {.low = 1000, .fade = 300}},
                      {tiled("rock.jpg"), 20, {}, {.low = 35, .fade = 12}}};
    Scene scene{.environment = {.haze = 30'000},
                .sky = 1,
                .lights = {{.intensity = 3, .direction = glm::normalize(glm::vec3(0.8f, -0.4f, -0.3f))}}};
    scene.terrain = std::make_shared<const Terrain>(std::move(terrain));
    return flight(scene, {-6000, 1500, -6000}, {200, 0, 220}, {0, -200, 0});
}

/// A turbulent cloud that fills most of the picture, of particles about `pixels` across.
Shot cloud_of(double count, float pixels, ParticleBlend blend) {
    constexpr float metres_per_pixel = 30 * 0.8284f / 1080;
    const bool glows = blend == ParticleBlend::additive;
    Scene scene{.studio_lighting = false};
    scene.emitters = {{{.rate = count / 4,
                        .start = -10,
                        .life = 4,
                        .shape = EmitterShape::box,
                        .box = {36, 18, 10},
                        .spread = 60,
                        .gravity = {0, -1, 0},
                        .drag = 0.5f,
                        .turbulence = 1,
                        .turbulence_scale = 6,
                        .size = {pixels * metres_per_pixel},
                        .color = {{1, 0.5f, 0.1f}, {0.1f, 0.3f, 1}},
                        .opacity = {float((glows ? 6e5 : 1e5) / count)},
                        .blend = blend}}};
    return flight(scene, {0, 0, 30}, {1, 0, 0}, {0, 0, 0});
}

/// Particles that a full queue or an overflow lost would be missing here, but not from a cloud of half as many.
Shot cloud(double count, float pixels, ParticleBlend blend) {
    Shot shot = cloud_of(count, pixels, blend);
    shot.look_alike = cloud_of(count / 2, pixels, blend).at;
    return shot;
}

/// A coloured scan of a square kilometre of hills, nearly all in view, in points of the default size. A scanner writes
/// them row by row; in no order at all, they are the worst case for the caches.
Shot scan(uint32_t side, bool is_shuffled) {
    Mesh cloud{.topology = Topology::points};
    cloud.positions.reserve(size_t{side} * side);
    cloud.colors.reserve(size_t{side} * side);
    std::minstd_rand random(1);
    const auto unit = [&] { return float(random()) / float(std::minstd_rand::max()); };
    for (uint32_t row = 0; row < side; ++row) {
        for (uint32_t column = 0; column < side; ++column) {
            const glm::vec2 chance{unit(), unit()};
            const glm::vec2 place =
                1000.0f * (is_shuffled ? chance : (glm::vec2(column, row) + chance) / float(side)) - 500.0f;
            const float height = std::sin(place.x / 40) * std::cos(place.y / 55);
            cloud.positions.emplace_back(place.x, 25 * height + unit(), place.y);
            cloud.colors.push_back(
                glm::mix(glm::vec4(0.05, 0.2, 0.04, 1), glm::vec4(0.6, 0.5, 0.4, 1), (height + 1) / 2));
        }
    }
    const Part part{std::make_shared<const Mesh>(std::move(cloud)), std::make_shared<const Material>()};
    const Scene scene{.objects = {{.model = std::make_shared<const Model>(Model{.nodes = {{.parts = {part}}}})}}};
    return flight(scene, {0, 650, 800}, {20, 0, 0}, {0, 0, 110});
}

/// With global illumination. It is simulated for each frame, and its camera slides sideways.
Shot interior(const Path& data, const std::string& name) {
    const Scene scene = load_scene(data / "interiors" / (name + ".toml"));
    Shot shot{one_sample(), [simulation = std::make_shared<Simulation>(scene)](double seconds) {
                  Snapshot snapshot = simulation->snapshot(2 + seconds);
                  snapshot.camera.position += snapshot.camera.rotation * glm::dvec3(0.05 * seconds, 0, 0);
                  return snapshot;
              }};
    shot.options.display = scene.render.display;
    shot.options.global_illumination = true;
    return shot;
}

/// It is simulated for each frame, from 2 seconds on, and is found from the project's folder.
Shot showcase(bool global_illumination) {
    const Scene scene = load_scene("examples/showcase.toml", {{"camera.orbit=2", "render.samples=1"}});
    const auto simulation = std::make_shared<Simulation>(scene);
    RenderOptions options = scene.render;
    options.read_picture = false;
    options.global_illumination = global_illumination;
    return {options, [simulation](double seconds) { return simulation->snapshot(2 + seconds); }};
}

}  // namespace

std::vector<NamedShot> all_shots() {
    return {{"showcase", [](const Path&) { return showcase(true); }},
            {"showcase_ambient", [](const Path&) { return showcase(false); }},
            {"street", street},
            {"street_still", street_still},
            {"city", city},
            {"million", million},
            {"lights", [](const Path& data) { return night(data, 1024, Stereo::off); }},
            {"lights_10k", [](const Path& data) { return night(data, 10'000, Stereo::off); }},
            {"lights_anaglyph", [](const Path& data) { return night(data, 1024, Stereo::anaglyph); }},
            {"lights_side_by_side", [](const Path& data) { return night(data, 1024, Stereo::side_by_side); }},
            {"kitchen_day", [](const Path& data) { return interior(data, "kitchen_day"); }},
            {"kitchen_night", [](const Path& data) { return interior(data, "kitchen_night"); }},
            {"hotel_day", [](const Path& data) { return interior(data, "hotel_day"); }},
            {"terrain_1k", [](const Path& data) { return mountains(data, 1025); }},
            {"terrain_8k", [](const Path& data) { return mountains(data, 8193); }},
            {"additive_10m", [](const Path&) { return cloud(1e7, 2, ParticleBlend::additive); }},
            {"additive_100m", [](const Path&) { return cloud(1e8, 2, ParticleBlend::additive); }},
            {"alpha_1m", [](const Path&) { return cloud(1e6, 8, ParticleBlend::alpha); }},
            {"points_1m", [](const Path&) { return scan(1000, false); }},
            {"points_100m", [](const Path&) { return scan(10'000, false); }},
            {"points_100m_shuffled", [](const Path&) { return scan(10'000, true); }},
            {"crowd_1k", [](const Path& data) { return cesium_crowd(data, 1000); }},
            {"crowd_100k", [](const Path& data) { return cesium_crowd(data, 100'000); }},
            {"crowd_1m", [](const Path& data) { return cesium_crowd(data, 1'000'000); }},
            {"mannequins_100k", [](const Path& data) {
                 return crowd(data / "gltf/Mannequiny/mannequiny.glb", 100'000,
                              {"run_root.001", "idle_root.001", "fight_kick_root.001"});
             }}};
}

}  // namespace dewdrop::bench
