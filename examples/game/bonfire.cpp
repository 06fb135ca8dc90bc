// Push the crates into the fire. W and S walk, A and D turn, Shift runs, and Space jumps.
#include <iostream>

#define GLFW_INCLUDE_VULKAN
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <dewdrop/dewdrop.hpp>

using namespace dewdrop;

namespace {

constexpr glm::dvec3 kUp(0, 1, 0), kFire(0, 0, 0), kStart(0, 0, -4.5);
constexpr int kCrates = 6;

struct Game {
    Game() {
        Terrain land =
            make_terrain({.samples{129, 129}, .size{120, 120}, .height{0, 9}, .feature_size = 35, .clearing = 6});
        land.layers = {
            {.material = std::make_shared<Material>(Material{.color{0.13f, 0.24f, 0.06f, 1}, .specular = 0})}};
        world.add({.shape = physics::Shape::height_field({land.samples.x, land.samples.y, land.size, land.heights}),
                   .motion = physics::Motion::fixed});
        view.terrain = std::make_shared<Terrain>(land);
        view.lights = {{.color{1, 0.9f, 0.8f}, .intensity = 3, .direction = glm::normalize(glm::vec3(1.5, -1, 0.6))},
                       {.type = LightType::point,
                        .color{1, 0.45f, 0.1f},
                        .intensity = 3,
                        .position = kFire + kUp,
                        .shadows = false}};
        view.environment = make_sky(view.lights[0]);
        stage.add_emitter(make_emitter("fire"), {kFire});

        const Part crate{std::make_shared<Mesh>(make_mesh({.size = glm::dvec3(0.7)})),
                         std::make_shared<Material>(Material{.color{0.5f, 0.27f, 0.1f, 1}})};
        for (int number = 0; number < kCrates; ++number) {
            glm::dvec3 place = glm::angleAxis(number * 1.1, kUp) * glm::dvec3(0, 0, -2.5 - number);
            place.y = height_at(land, place.x, place.z) + 0.4;
            crates[stage.add(crate)] =
                world.add({.shape = physics::Shape::box(glm::vec3(0.7f)), .placement{place}, .mass = 15});
        }

        animator->play_blend({{"Idle", 0}, {"Walk", kWalkerWalkSpeed}, {"Run", kWalkerRunSpeed}}, {.fade = 0});
        arm = animator->add_layer({"arm.R"});
        hero = stage.add_animated(animator, {kStart});
        // The cape hangs from a body that follows the chest, and meets only that: they have a layer to themselves.
        torso = world.add({.shape = physics::Shape::capsule(0.15f, 0.75f),
                           .motion = physics::Motion::kinematic,
                           .placement{stage.transform_of(hero, "chest").position},
                           .layers = 2,
                           .collides_with = 2});
        physics::ClothSettings cloth{
            .mesh = physics::ClothMesh::grid({0.45f, 0.85f}, {13, 12}),
            .placement{kStart + glm::dvec3(0, 1.03, -0.18), glm::angleAxis(glm::half_pi<float>(), glm::vec3(1, 0, 0))},
            .collides_with = 2,
            .layers = 2};
        for (glm::vec3& point : cloth.mesh.positions) {  // Pleated, and flared toward the hem.
            point.y = 0.05f * (point.z + 0.5f) * std::cos(42 * point.x);
            point.x *= 1.1f + point.z;
        }
        world.set_wind({0.8f, 0, -1});
        for (uint32_t vertex = 0; vertex < 13; ++vertex) cloth.pins.push_back({vertex, torso});
        cape = world.add(cloth);
        cape_shown = stage.add_cloth(cloth.mesh, {.color{0.55f, 0.02f, 0.03f, 1}, .roughness = 0.9f});
    }

    /// `ahead` is metres per second, and `turning` is radians per second.
    void steer(double ahead, double turning, bool jumps, double seconds) {
        heading = glm::angleAxis(turning * seconds, kUp) * heading;
        speed = glm::mix(ahead, speed, std::exp(-6 * seconds));
        world.walk(walker, heading * glm::dvec3(0, 0, speed));
        if (jumps && world.state(walker).ground) world.jump(walker, 4);
        animator->set_parameter(std::abs(speed));
    }

    void step() {
        animator->advance(kStep);
        world.step();
        stage.move(hero, {world.state(walker).position, heading});
        const Transform chest = stage.transform_of(hero, "chest");
        world.move_to(torso, {chest.position, heading});
        std::erase_if(crates, [&](const auto& crate) {
            const physics::Placement place = world.state(crate.second).placement;
            stage.move(crate.first, {place.position, place.rotation});
            if (distance(place.position, kFire) > 0.8) return false;
            world.remove(crate.second);
            stage.remove(crate.first);
            animator->play_once("Wave", {.layer = arm});
            return true;
        });
        const glm::dvec3 head = stage.transform_of(hero).position + 1.4 * kUp;
        glm::dvec3 behind = head + heading * glm::dvec3(-0.9, 1, -3.6);
        behind.y = std::max(behind.y, height_at(*view.terrain, behind.x, behind.z) + 0.5);
        view.camera.position = view.time == 0 ? behind : glm::mix(view.camera.position, behind, 0.08);
        view.camera.look_at(head);
        view.time += kStep;
    }

    const Snapshot& snapshot() {
        stage.set_cloth(cape_shown, world.state(cape));
        view.drawables = stage.drawables();
        view.effects = stage.effects(view.time);
        return view;
    }

    static constexpr double kStep = 1.0 / 60;
    physics::World world;
    Stage stage;
    Snapshot view;
    std::map<uint32_t, physics::BodyId> crates;  // By their ids on the stage.
    std::shared_ptr<Animator> animator = std::make_shared<Animator>(std::make_shared<Model>(make_walker()));
    physics::CharacterId walker = world.add_character({.position = kStart});
    physics::BodyId torso;
    physics::ClothId cape;
    uint32_t hero = 0, cape_shown = 0, arm = 0;
    glm::dquat heading{1, 0, 0, 0};
    double speed = 0;
};

void play(GLFWwindow* window) {
    const Device device({.presents = true});
    Renderer renderer({.shared_device = device});
    Presenter presenter(device, {[&](void* instance) {
                            VkSurfaceKHR surface = nullptr;
                            glfwCreateWindowSurface(static_cast<VkInstance>(instance), window, nullptr, &surface);
                            return surface;
                        }});
    const auto held = [&](int key) { return glfwGetKey(window, key) == GLFW_PRESS ? 1.0 : 0.0; };
    const bool is_fast = device.info().is_gpu;
    Game game;
    for (double clock = glfwGetTime(); !glfwWindowShouldClose(window) && held(GLFW_KEY_ESCAPE) == 0; glfwPollEvents()) {
        const double pace = held(GLFW_KEY_LEFT_SHIFT) > 0 ? kWalkerRunSpeed : kWalkerWalkSpeed;
        for (clock = std::max(clock, glfwGetTime() - 0.25); clock < glfwGetTime(); clock += Game::kStep) {
            game.steer(pace * (held(GLFW_KEY_W) - held(GLFW_KEY_S)), 2.5 * (held(GLFW_KEY_A) - held(GLFW_KEY_D)),
                       held(GLFW_KEY_SPACE) > 0, Game::kStep);
            game.step();
        }
        glm::ivec2 size(0);
        glfwGetFramebufferSize(window, &size.x, &size.y);
        const glm::uvec2 drawn = glm::max(is_fast ? size : size / 2, 1);
        const Frame frame = renderer.render(game.snapshot(), {.width = drawn.x,
                                                              .height = drawn.y,
                                                              .samples = 1,
                                                              .shadow_size = is_fast ? 0U : 512U,
                                                              .display{.tone_map = ToneMap::agx},
                                                              .keep_on_device = true,
                                                              .global_illumination = is_fast});
        const std::string score =
            "Crates " + std::to_string(kCrates - game.crates.size()) + "/" + std::to_string(kCrates);
        Overlay overlay(size.x, size.y);
        overlay.text({16, 12}, score, {.size = 30});
        if (game.crates.empty())
            overlay.text(size / 2, "All burnt!", {.size = 72, .color{1, 0.8f, 0.2f, 1}, .anchor{0.5f, 0.5f}});
        if (!presenter.present(frame, size, &overlay)) glfwWaitEventsTimeout(0.1);
        glfwSetWindowTitle(window, score.c_str());
    }
}

}  // namespace

int main() {
    glfwInit();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    try {
        GLFWwindow* window = glfwCreateWindow(960, 540, "Bonfire", nullptr, nullptr);
        if (!window) throw Error("there is no display to open a window on");
        play(window);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    glfwTerminate();
}
