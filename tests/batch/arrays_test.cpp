// Arrays on their way into a batch and out of it.
#include <dlfcn.h>

#include "support/errors.hpp"
#include "worlds.hpp"

namespace dewdrop::test {
namespace {

using testing::HasSubstr;

class BatchArrays : public Worlds {
protected:
    /// A tensor keeps its values through later calls, and after its batch has gone. Those let go of cost no memory.
    void check_lifetimes() {
        options.worlds = 2;
        std::optional<Batch> batch(std::in_place, scene, options);
        const Tensor kept = batch->render().color;
        const auto before = values_of<uint8_t>(kept);
        uint64_t memory = 0;
        for (int step = 0; step < 40; ++step) {
            const std::vector colors(3, glm::vec3(float(step) / 100));
            EXPECT_NE(values_of<uint8_t>(batch->render({.colors = view_of(colors, {3, 3})}).color), before);
            if (step == 20) memory = batch->memory_in_use();
        }
        EXPECT_EQ(batch->memory_in_use(), memory);
        batch.reset();
        EXPECT_EQ(values_of<uint8_t>(kept), before);
    }
};

TEST_F(BatchArrays, AKeptTensorIsNeverOverwritten) {
    check_lifetimes();
}

TEST_F(BatchArrays, GoThroughCudaWithNoCopyOnTheHost) {
    options.renderer.shared_device = Device({.validate = options.renderer.validate});
    const bool is_gpu = options.renderer.shared_device->info().is_gpu;
    void* stand_in = is_gpu ? nullptr : dlopen(DEWDROP_STAND_IN_CUDA, RTLD_NOW);
    ASSERT_TRUE(is_gpu || stand_in);
    const auto switch_to = [&](bool is_on) {
        return stand_in ? reinterpret_cast<int (*)(bool)>(dlsym(stand_in, "stand_in_switch"))(is_on) : 0;
    };
    switch_to(true);
    {
        Scene wall = scene;
        wall.objects = {shape("wall", {.size = {99, 99, 1}}, {}, {.color = {0.25f, 0.5f, 0.75f, 1}})};
        options.passes = {Pass::albedo};
        const Tensor albedo = Batch(wall, options).render().passes.at(Pass::albedo);
        if (is_gpu && !albedo.cuda_device()) GTEST_SKIP() << "CUDA does not know this GPU";
        ASSERT_TRUE(albedo.cuda_device());

        const std::string card = "cuda:" + std::to_string(*albedo.cuda_device());
        EXPECT_EQ(Device({card}).info().name, options.renderer.shared_device->info().name);
        EXPECT_THAT(error_from([] { Device({"cuda:99"}); }), HasSubstr("both CUDA and Vulkan"));

        // One batch's result is the other's colours.
        Batch batch(scene, options);
        ArrayView colors{albedo.data(), ScalarType::float32, {1, 3, 3}, albedo.cuda_device()};
        EXPECT_EQ(values_of<glm::vec3>(batch.render({.colors = colors}).passes.at(Pass::albedo)).back(),
                  glm::vec3(0.25f, 0.5f, 0.75f));
        colors.cuda_device = 99;
        EXPECT_THAT(error_from([&] { batch.render({.colors = colors}); }),
                    HasSubstr("colors is on CUDA device 99, but the batch is on CUDA device"));
        check_lifetimes();
    }
    EXPECT_EQ(switch_to(false), 0) << "things of CUDA's are still held";
}

TEST_F(BatchArrays, ABadArrayIsNamedAndChangesNothing) {
    options.worlds = 2;
    Batch batch(scene, options);
    const auto before = values_of<uint8_t>(batch.render().color);
    const std::vector good(6, glm::vec3(0.5f));
    const auto error_for = [&](BatchState state) {
        state.scales = view_of(good, {2, 3, 3});
        return error_from([&] { batch.render(state); });
    };
    EXPECT_EQ(error_for({.positions = view_of(good, {3, 2, 3})}),
              "positions has the shape [3, 2, 3], but needs [2, 3, 3], for 2 worlds and 3 bodies");
    for (const double number : {double(NAN), double(-INFINITY), 1e300, 1e20}) {
        std::vector<double> doubles(18);
        doubles[13] = number;
        const std::vector<float> floats(doubles.begin(), doubles.end());
        for (const ArrayView& array : {view_of<double>(doubles, {2, 3, 3}), view_of(floats, {2, 3, 3})})
            EXPECT_THAT(error_for({.positions = array}),
                        HasSubstr("positions[1, 1] has a number that is NaN, infinite or over"));
    }
    const std::vector<float> zeros(64);
    EXPECT_THAT(error_for({.rotations = view_of(zeros, {3, 4})}), HasSubstr("rotations[0] must be a quaternion"));
    EXPECT_THAT(error_for({.rotations = view_of(zeros, {2, 3, 3, 3})}),
                HasSubstr("rotations[0, 0] must be a rotation"));
    const std::vector by_columns(4, transpose(rows_of(any_camera())));
    EXPECT_THAT(error_for({.camera_to_world = view_of(by_columns, {2, 2, 4, 4})}),
                HasSubstr("a position in its last column"));
    EXPECT_THAT(error_for({.intrinsics = view_of(zeros, {2, 1, 4})}), HasSubstr("fx and fy above 0"));
    EXPECT_THAT(error_for({.light_directions = view_of(zeros, {2, 1, 3})}), HasSubstr("longer than 0"));
    EXPECT_THAT(error_for({.environments = view_of(zeros, {2})}), HasSubstr("environments[0] must be -1 or an index"));
    EXPECT_THAT(error_for({.textures = view_of(zeros, {2, 3})}), HasSubstr("textures[0, 0] must be -1 or an index"));
    EXPECT_THAT(error_for({.colors = ArrayView{zeros.data(), ScalarType::float32, {3, 3}, 99}}),
                HasSubstr("CUDA device 99"));
    EXPECT_THAT(error_for({.worlds = std::vector<uint32_t>{1, 1}}), HasSubstr("1 twice"));
    EXPECT_THAT(error_for({.worlds = std::vector<uint32_t>{0, 2}}), HasSubstr("run from 0 to 1"));
    EXPECT_THAT(error_from([&] {
                    batch.scan({view_of(zeros, {2, 3}), view_of(by_columns, {4, 4})});
                }),
                HasSubstr("[worlds, sensors, 4, 4]"));
    EXPECT_EQ(values_of<uint8_t>(batch.render().color), before);
    EXPECT_THAT(batch.render({.worlds = std::vector<uint32_t>()}).color.shape(), testing::ElementsAre(0, 1, 30, 44, 4));
}

TEST_F(BatchArrays, RefusesWhatCannotBeDrawn) {
    options.renderer.shared_device = Device({.validate = options.renderer.validate});
    const auto error_with = [&](const auto& change) {
        BatchOptions changed = options;
        change(changed);
        return error_from([&] { Batch(scene, changed); });
    };
    EXPECT_THAT(error_with([](BatchOptions& own) { own.worlds = UINT32_MAX; }), HasSubstr("use at most"));
    EXPECT_THAT(error_with([](BatchOptions& own) { own.worlds = 0; }), HasSubstr("number of worlds"));
    EXPECT_THAT(error_with([](BatchOptions& own) { own.width = 5000; }), HasSubstr("from 1 to 4096"));
    EXPECT_THAT(error_with([](BatchOptions& own) { own.passes = {Pass::ao}; }), HasSubstr("passes are depth"));
    EXPECT_THAT(error_with([](BatchOptions& own) { own.bodies = {"cart"}; }),
                HasSubstr("\"floor\", \"crate\", \"ball\""));
    EXPECT_THAT(error_with([](BatchOptions& own) { own.cameras = {"top"}; }), HasSubstr("top"));
    EXPECT_THAT(error_with([](BatchOptions& own) { own.textures = {nullptr}; }), HasSubstr("texture 0 is null"));
    EXPECT_NE(error_with([](BatchOptions& own) { own.textures = {std::make_shared<Bitmap>(Bitmap{4, 4})}; }), "");

    scene.objects.clear();
    scene.emitters.emplace_back();
    EXPECT_NEAR(picture_of(Batch(scene, options).render().color).values[0], 0.2, 0.01);
    EXPECT_THAT(warnings, HasSubstr("particles"));
}

}  // namespace
}  // namespace dewdrop::test
