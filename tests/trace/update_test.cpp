// Trees that are kept from frame to frame give what new ones give, to the bit.

#include <random>

#include <dewdrop/simulation.hpp>
#include <dewdrop/walker.hpp>

#include "rig.hpp"
#include "support/errors.hpp"

namespace dewdrop::test {
namespace {

/// A scene in which anything may happen between two frames.
class Shuffle {
public:
    explicit Shuffle(uint32_t seed) : random_(seed) {
        for (int i = 0; i < 12; ++i) add();
        // Too many triangles to merge, so these are instanced.
        Drawable many{dense_, std::make_shared<Material>(), nullptr, std::vector<glm::dmat4x3>(300)};
        for (glm::dmat4x3& transform : many.transforms) transform = any_transform(0.2);
        list.push_back(std::make_shared<Drawable>(many));
    }

    void change() {
        for (uint32_t count = random_() % 5; count > 0; --count) {
            auto& chosen = list[random_() % list.size()];
            Drawable changed = *chosen;
            const uint32_t what = random_() % 8;
            if (what < 6) changed.transforms[0] = any_transform(1);
            if (what == 5 && changed.transforms.size() == 1) changed.transforms[0][1] = glm::dvec3(0);
            if (what >= 6) changed.pose = crumpled(*changed.mesh);
            chosen = std::make_shared<Drawable>(changed);
        }
        if (random_() % 10 == 0) add();
    }

    Ray any_ray() { return {.origin = 6.0 * any_vector(), .direction = any_vector(), .far = 9}; }

    DrawableList list;

private:
    glm::dvec3 any_vector() {
        std::uniform_real_distribution<double> within(-1, 1);
        return {within(random_), within(random_), within(random_)};
    }

    glm::dmat4x3 any_transform(double size) {
        return Transform{4.0 * any_vector(), glm::dquat(3.0 * any_vector()), size * (any_vector() + 0.5)}.matrix();
    }

    /// Some of its triangles have no area, and others get theirs back.
    std::shared_ptr<const Pose> crumpled(const Mesh& mesh) {
        Pose pose{.positions = mesh.positions};
        for (glm::vec3& position : pose.positions)
            position = random_() % 3 == 0 ? glm::vec3(0) : position + glm::vec3(0.02 * any_vector());
        return std::make_shared<Pose>(pose);
    }

    void add() {
        const auto mesh = std::make_shared<Mesh>(random_() % 4 == 0 ? ball(1) : block({3, 2, 0.1}));
        list.push_back(
            std::make_shared<Drawable>(Drawable{mesh, std::make_shared<Material>(), nullptr, {any_transform(1)}}));
    }

    std::mt19937 random_;
    std::shared_ptr<const Mesh> dense_ = std::make_shared<Mesh>(ball(1));
};

auto fields_of(const std::optional<RayHit>& found) {
    const RayHit hit = found.value_or(RayHit{.distance = -1});
    return std::tuple(hit.distance, hit.position.x, hit.normal.y, hit.drawable, hit.copy, hit.triangle, hit.weights.x);
}

TEST(RayCasterUpdate, GivesTheHitsOfANewCasterOneByOneAndInArrays) {
    for (const AcceleratorType type : {AcceleratorType::bvh, AcceleratorType::kdtree}) {
        Shuffle scene(static_cast<uint32_t>(type));
        RayCaster kept(scene.list, type);
        size_t hit_count = 0;
        for (int frame = 0; frame < (type == AcceleratorType::bvh ? 25 : 5); ++frame) {
            scene.change();
            kept.update(scene.list);
            const RayCaster fresh(scene.list);
            std::vector<Ray> rays(1500);
            std::ranges::generate(rays, [&] { return scene.any_ray(); });
            rays[7].direction = glm::dvec3(0);
            const std::vector<std::optional<RayHit>> hits = kept.closest_hits(rays);
            const std::vector<uint8_t> are_hit = kept.any_hits(rays);
            for (size_t i = 0; i < rays.size(); ++i) {
                const std::optional<RayHit> expected = fresh.closest_hit(rays[i]);
                ASSERT_EQ(fields_of(kept.closest_hit(rays[i])), fields_of(expected)) << frame << ' ' << i;
                ASSERT_EQ(fields_of(hits[i]), fields_of(expected)) << frame << ' ' << i;
                ASSERT_EQ(are_hit[i], expected.has_value()) << frame << ' ' << i;
                hit_count += are_hit[i];
            }
        }
        EXPECT_GT(hit_count, 300);
    }
}

TEST(RayCasterUpdate, RecoversFromAFailure) {
    Stage stage;
    stage.add(block({1, 1, 1}), matte(1), {{0, 0, -3}});
    RayCaster caster(stage);
    EXPECT_THAT(error_from([&] { caster.update(DrawableList(1)); }), testing::HasSubstr("has no mesh"));
    EXPECT_TRUE(caster.any_hit({}));
    caster.update(DrawableList());
    EXPECT_FALSE(caster.any_hit({}));
    EXPECT_TRUE(caster.closest_hits({}).empty());
}

/// Returns the triangles whose trees were built for the second time, once the first two have been traced.
double triangles_rebuilt(const Scene& scene, TraceMethod method = TraceMethod::path) {
    const TraceOptions options{.width = 48, .height = 32, .method = method, .samples = 2, .photons = 2000};
    Simulation simulation(scene);
    Tracer kept({.device = "cpu"});
    kept.render(simulation.snapshot(0), options);
    const Frame before = kept.render(simulation.snapshot(0.2), options);
    const Snapshot snapshot = simulation.snapshot(0.4);
    const Frame frame = kept.render(snapshot, options);
    EXPECT_TRUE(frame.radiance.values == Tracer({.device = "cpu"}).render(snapshot, options).radiance.values);
    EXPECT_FALSE(frame.radiance.values == before.radiance.values);
    return frame.stats.counts.at("triangles_built");
}

TEST(TracerUpdate, KeepsItsTreesWhileBodiesFallAndCharactersWalk) {
    const auto veil = std::make_shared<Material>(Material{.color = {1, 0, 0, 0.5}, .alpha_mode = AlphaMode::blend});
    const auto lamp = std::make_shared<Material>(glowing(3));
    const Scene scene{
        .objects = {{.shape = Primitive{.size = {9, 0.1, 9}}, .body = RigidBody{}},
                    {.shape = Primitive{}, .material = veil, .transform = {{2, 3, 0}}, .body = RigidBody{.mass = 1}},
                    {.shape = Primitive{}, .material = lamp, .transform = {{-2, 3, 0}}, .body = RigidBody{.mass = 1}},
                    {.model = std::make_shared<Model>(make_walker())}},
        .crowds = {make_crowd(make_walker(), {.count = 4})}};
    EXPECT_EQ(triangles_rebuilt(scene), 0);
    EXPECT_EQ(triangles_rebuilt(scene, TraceMethod::photon), 0);
}

TEST(TracerUpdate, BuildsOnlyThePosesThatALargeCrowdHasNotTakenBefore) {
    Model walker = make_walker();
    const auto veil = std::make_shared<Material>(Material{.color = {1, 1, 1, 0.5}, .alpha_mode = AlphaMode::blend});
    for (Node& node : walker.nodes) {
        for (Part& part : node.parts) part.material = veil;
    }
    // They share five phases, two tenths of a second apart: so four of a frame's poses were those of the frame before.
    Crowd crowd = make_crowd(walker, {.count = 5000});
    const double duration = crowd.model->clips[0].duration;
    for (size_t i = 0; i < crowd.characters.size(); ++i) {
        Character& character = crowd.characters[i];
        character.clip = 0;
        character.speed = 1;
        character.phase = float(0.013 + double(i % 5) * 0.2 / duration);
    }
    double triangles_in_a_pose = 0;
    for (const Part& part : crowd.model->parts) triangles_in_a_pose += double(part.mesh->triangle_count());
    EXPECT_LE(triangles_rebuilt({.crowds = {crowd}}), triangles_in_a_pose);
}

}  // namespace
}  // namespace dewdrop::test
