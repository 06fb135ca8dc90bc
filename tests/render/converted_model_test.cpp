#include <dewdrop/simulation.hpp>

#include "set.hpp"
#include "support/files.hpp"

namespace dewdrop::test {
namespace {

class ConvertedModel : public Set {
protected:
    void expect_same_image(const Model& model) {
        const Image original = image_of(model);
        const auto [darkest, brightest] = range_of(original);
        ASSERT_GT(brightest - darkest, 0.05);
        EXPECT_EQ(image_of(converted(model, "a.dew")).values, original.values);
        // glTF keeps angles and instances in other forms, so their last bits can change.
        EXPECT_LT(share_differing(image_of(converted(model, "a.glb")), original, 0.01f), 0.001);
    }

private:
    Model converted(const Model& model, const std::string& name) {
        save_model(folder_ / name, model);
        return load_model(folder_ / name);
    }

    Image image_of(const Model& model) {
        const Scene scene{.objects = {{.model = std::make_shared<const Model>(model)}}};
        snapshot = Simulation(scene).snapshot(0.7, double(options.width) / options.height);
        return radiance();
    }

    ScratchFolder folder_;
};

TEST_F(ConvertedModel, LooksTheSameWithEveryFeature) {
    Model model = load_model(source_path("tests/io/data/v1/banner.dew"));
    model.nodes.pop_back();  // It has what glTF cannot hold.
    // Copies leave the pack's meshlets and mipmaps behind.
    Part& banner = model.nodes[2].parts[0];
    Material material = *banner.material;
    material.color_texture.image = material.normal_texture.image =
        std::make_shared<Bitmap>(*material.color_texture.image);
    banner = {std::make_shared<Mesh>(*banner.mesh), std::make_shared<Material>(material)};
    expect_same_image(model);
}

TEST_F(ConvertedModel, LooksTheSameForSampleModels) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const char* path : {"Fox/Fox.glb", "TextureTransformTest/TextureTransformTest.gltf"}) {
        SCOPED_TRACE(path);
        expect_same_image(load_model(shared_path("data/gltf") / path));
    }
}

}  // namespace
}  // namespace dewdrop::test
