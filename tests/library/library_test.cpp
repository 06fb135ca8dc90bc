#include <set>

#include <fmt/core.h>

#include <dewdrop/dewdrop.hpp>

#include "core/files.hpp"
#include "support/device.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

// These see only what the shared library exports.

namespace dewdrop::test {
namespace {

using testing::HasSubstr;

TEST(Library, TheUmbrellaHeaderIncludesEveryOtherAndTheVersionAgreesWithItself) {
    const std::string umbrella = read_file(source_path("include/dewdrop/dewdrop.hpp"));
    for (const auto& entry : std::filesystem::directory_iterator(source_path("include/dewdrop"))) {
        const std::string name = entry.path().filename();
        if (entry.is_directory() || name == "dewdrop.hpp") continue;
        EXPECT_THAT(umbrella, HasSubstr("#include <dewdrop/" + name + ">"));
    }
    EXPECT_EQ(fmt::format("{}.{}.{}", DEWDROP_VERSION_MAJOR, DEWDROP_VERSION_MINOR, DEWDROP_VERSION_PATCH),
              DEWDROP_VERSION);
}

TEST(Stage, MovingAddingAndRemovingUploadsNothingElseAgain) {
    const auto mesh = std::make_shared<Mesh>(make_mesh({}));
    const auto material = std::make_shared<Material>(Material{.color = {1, 0, 0, 1}});
    Stage stage;
    const uint32_t still = stage.add({mesh, material}, {{-3, 0, 0}});
    const uint32_t moved = stage.add({mesh, material}, {{-1, 0, 0}});
    const uint32_t removed = stage.add({mesh, material}, {{1, 0, 0}});

    // Four pixels, each on one of the places.
    Snapshot snapshot{.camera = {.position = {0, 0, 5}, .ortho_height = 2}, .drawables = stage.drawables()};
    const RenderOptions options{.width = 4, .height = 1, .samples = 1, .passes = {Pass::id, Pass::depth, Pass::albedo}};
    const auto row_of = [](const std::vector<float>& values) {
        return testing::Pointwise(testing::FloatNear(1e-3f), values);
    };
    Renderer renderer({.validate = use_validation()});
    EXPECT_THAT(renderer.render(snapshot, options).passes[Pass::id].values, row_of({1, 2, 3, 0}));

    // Against the rules, what has been drawn is now spoilt in place, so that anything uploaded again would show.
    for (glm::vec3& position : mesh->positions) position.z *= 2;
    material->color = {0, 1, 0, 1};
    const_cast<Drawable&>(*snapshot.drawables->at(still - 1)).transforms[0][3].z = -9;

    stage.move(moved, {{-1, 0, 1}});
    stage.remove(removed);
    stage.add({mesh, material}, {{3, 0, 2}});
    snapshot.drawables = stage.drawables();
    Frame frame = renderer.render(snapshot, options);
    EXPECT_THAT(frame.passes[Pass::id].values, row_of({1, 2, 0, 4}));
    EXPECT_THAT(frame.passes[Pass::depth].values, row_of({4.5, 3.5, 0, 2.5}));
    EXPECT_NEAR(frame.passes[Pass::albedo].at(3, 0)[0], 1, 1e-2);

    Frame from_nothing = Renderer().render(snapshot, options);
    EXPECT_THAT(from_nothing.passes[Pass::depth].values, row_of({13, 3, 0, 2}));
    EXPECT_NEAR(from_nothing.passes[Pass::albedo].at(3, 0)[0], 0, 1e-2);
}

TEST(Stage, PlacesAModelsNodesAndIsUnchangedByAMistake) {
    const Part cube{std::make_shared<Mesh>(make_mesh({})), std::make_shared<Material>()};
    Stage stage;
    const uint32_t id = stage.add(Model{{Node{.transform = {{1, 0, 0}}, .parts = {cube}}}}, {{9, 9, 9}});
    stage.move(id, {.position = {0, 5, 0}, .scale = glm::dvec3(2)});
    const auto drawables = stage.drawables();
    EXPECT_EQ(bounds_of(*drawables).min, glm::dvec3(1, 4, -1));

    EXPECT_THAT(error_from([&] { stage.move(id, {{0, NAN, 0}}); }), HasSubstr("NaN"));
    EXPECT_THAT(error_from([&] { stage.remove(7); }), HasSubstr("no object 7"));
    EXPECT_THAT(error_from([&] { stage.add(Part{}); }), HasSubstr("no mesh"));
    EXPECT_EQ(stage.drawables(), drawables);
    stage.remove(id);
    EXPECT_FALSE(stage.contains(id));
    EXPECT_TRUE(stage.drawables()->empty());
    EXPECT_EQ(drawables->size(), 1);
}

TEST(Stage, ObjectsAddedInBulkAreMovedAndRemovedAsIfAddedOneByOne) {
    const Part cube{std::make_shared<Mesh>(make_mesh({})), std::make_shared<Material>()};
    const Model model{{Node{.transform = {{1, 0, 0}}, .parts = {cube}}, Node{.parts = {cube}}}};
    std::vector<Transform> transforms(5000);
    for (size_t index = 0; index < transforms.size(); ++index) transforms[index].position.y = double(index);
    Stage bulk, single;
    EXPECT_EQ(bulk.add_many(model, transforms), 1);
    for (const Transform& transform : transforms) single.add(model, transform);
    const auto places_in = [](const DrawableList& drawables) {
        std::multiset<std::array<double, 3>> places;
        for (const auto& drawable : drawables) {
            for (size_t copy = 0; copy < drawable->transforms.size(); ++copy) {
                const glm::dvec3& place = drawable->transforms[copy][3];
                places.insert({double(drawable->object_id + (drawable->id_per_copy ? copy : 0)), place.x, place.y});
            }
        }
        return places;
    };
    const auto first_list = bulk.drawables();
    const auto first_places = places_in(*first_list);

    for (uint32_t round = 0; round < 4; ++round) {
        const auto some = std::span(transforms).subspan(round, 300);
        bulk.move_many(3900, some);
        for (uint32_t index = 0; index < some.size(); ++index) single.move(3900 + index, some[index]);
        for (Stage* stage : {&bulk, &single}) {
            stage->move_many(std::array{4999U, 7U}, std::span(transforms).subspan(round, 2));
            if (round % 2 == 1) stage->remove(100 * round);
        }
        EXPECT_TRUE(places_in(*bulk.drawables()) == places_in(*single.drawables()));
    }
    EXPECT_TRUE(places_in(*first_list) == first_places);

    const auto before = bulk.drawables();
    EXPECT_THAT(error_from([&] { bulk.move_many(1, transforms); }), HasSubstr("no object 100"));
    transforms[2].scale.z = INFINITY;
    EXPECT_THAT(error_from([&] { bulk.move_many(1, std::span(transforms).first(9)); }), HasSubstr("object 3 is NaN"));
    EXPECT_THAT(error_from([&] { bulk.move_many(std::array{1U}, transforms); }), HasSubstr("one for each"));
    EXPECT_EQ(bulk.drawables(), before);
}

TEST(Rays, ThroughTheCameraMeetWhatIsDrawnAtEachPixel) {
    Scene scene{.camera = {.position = {{1, 4, 6}}, .target = {{0, 0.5, 0}}},
                .objects = {{.shape = Primitive{}, .transform = {{2, 1, 0}}}},
                .crowds = {make_crowd(make_walker(), {.count = 4, .area = {2, 2}})},
                .terrain = std::make_shared<Terrain>(Terrain{{2, 2}, {0, 0.2f, -0.4f, 0}, {6, 6}})};
    const RenderOptions options{.width = 60, .height = 40, .samples = 1, .detail_error = 0, .passes = {Pass::id}};
    Renderer renderer({.validate = use_validation()});
    for (const double ortho_height : {0.0, 5.0}) {
        scene.camera.ortho_height = ortho_height;
        const Snapshot snapshot = Simulation(scene).snapshot(0.3, 1.5);
        const Image ids = renderer.render(snapshot, options).passes[Pass::id];
        const RayCaster caster(snapshot);
        std::set<uint32_t> seen;
        int wrong = 0;
        for (uint32_t y = 0; y < ids.height; ++y) {
            for (uint32_t x = 0; x < ids.width; ++x) {
                const auto hit = caster.closest_hit(camera_ray(snapshot.camera, {(x + 0.5) / 60, (y + 0.5) / 40}, 1.5));
                const uint32_t id = hit ? hit->object_id : 0;
                seen.insert(id);
                wrong += id != *ids.at(x, y);
            }
        }
        EXPECT_LE(wrong, 4) << "only a centre that lies on an edge may differ";
        EXPECT_THAT(seen, testing::ElementsAre(0, 1, 2, scene.terrain->object_id));
    }
}

}  // namespace
}  // namespace dewdrop::test
