// Third-party models against the figures that their publishers give.

#include <dewdrop/model.hpp>

#include "scene/mesh/mesh_editing.hpp"
#include "scene/meshlets/meshlet_mesh.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace dewdrop::test {
namespace {

struct SampleModel {
    const char* path;
    size_t triangles;
    size_t joints = 0;
};

TEST(SampleModels, HaveTheirPublishedTrianglesAndJoints) {
    SKIP_WITHOUT_SHARED_DATA();
    const SampleModel samples[] = {
        {"gltf/Fox/Fox.glb", 576, 24},
        {"gltf/FoxMeshopt/FoxMeshopt.glb", 576, 24},
        {"gltf/CesiumMan/CesiumMan.glb", 4672, 19},
        {"gltf/Mannequiny/mannequiny.glb", 13832, 45},
        {"gltf/RiggedFigureDraco/RiggedFigure.gltf", 256, 19},
        {"gltf/SimpleSkin/SimpleSkin.gltf", 8, 2},
        {"gltf/InterpolationTest/InterpolationTest.glb", 110},
        {"gltf/AnimatedMorphCube/AnimatedMorphCube.glb", 12},
        {"gltf/MorphPrimitivesTest/MorphPrimitivesTest.glb", 32},
        {"gltf/SimpleSparseAccessor/SimpleSparseAccessor.gltf", 12},
        {"gltf/BoxInterleaved/BoxInterleaved.glb", 12},
        {"gltf/NegativeScaleTest/NegativeScaleTest.glb", 7724},
        {"gltf/TextureTransformTest/TextureTransformTest.gltf", 24},
        {"gltf/MetalRoughSpheresNoTextures/MetalRoughSpheresNoTextures.glb", 1040409},
        {"gltf/LightsPunctualLamp/LightsPunctualLamp.gltf", 6000},
        {"gltf/SimpleInstancing/SimpleInstancing.glb", 1500},
        {"gltf/Unicode❤♻Test/Unicode❤♻Test.gltf", 2},
        {"gltf/WaterBottle/WaterBottle.gltf", 4510},
        {"gltf/GlassVaseFlowers/GlassVaseFlowers.gltf", 14036},
        {"mesh/bistro_street.glb", 667617},
    };
    for (const SampleModel& sample : samples) {
        SCOPED_TRACE(sample.path);
        const Model model =
            load_model(shared_path("data") / sample.path, [](const std::string& message) { ADD_FAILURE() << message; });
        size_t triangles = 0;
        for (const Node& node : model.nodes) {
            for (const Part& part : node.parts) {
                triangles += part.mesh->triangle_count() * std::max<size_t>(node.instances.size(), 1);
            }
        }
        EXPECT_EQ(triangles, sample.triangles);
        EXPECT_EQ(model.skins.empty() ? 0 : model.skins[0].joints.size(), sample.joints);
    }
}

TEST(SampleModels, GeneratedTangentsMatchThoseFromMikkTSpace) {
    SKIP_WITHOUT_SHARED_DATA();
    const Model model = load_model(shared_path("data/gltf/NormalTangentMirrorTest/NormalTangentMirrorTest.glb"));
    const Mesh& supplied = *model.nodes.at(0).parts.at(0).mesh;
    Mesh generated = supplied;
    generated.tangents.clear();
    add_tangents(generated, 0);
    for (size_t corner = 0; corner < supplied.indices.size(); ++corner) {
        const glm::vec4 expected = supplied.tangents[supplied.indices[corner]];
        const glm::vec4 actual = generated.tangents[generated.indices[corner]];
        ASSERT_EQ(actual.w, expected.w);
        ASSERT_GT(glm::dot(glm::vec3(actual), glm::vec3(expected)), 0.999f);
    }
}

TEST(SampleModels, ARigWithManySeamsCoarsensGradually) {
    SKIP_WITHOUT_SHARED_DATA();
    size_t steps = 0;
    for (const Node& node : load_model(shared_path("data/gltf/Mannequiny/mannequiny.glb")).nodes) {
        for (const Part& part : node.parts) {
            // Halving the triangles of a smooth surface about doubles its error.
            const std::vector<MeshletLevel> levels = build_meshlets(*part.mesh, true).levels;
            for (size_t level = 2; level < levels.size(); ++level, ++steps)
                EXPECT_LT(levels[level].least_error, 2.5 * levels[level - 1].least_error) << level;
        }
    }
    EXPECT_GT(steps, 10);
}

TEST(SampleModels, EnvironmentsHaveTheirPublishedPeaks) {
    SKIP_WITHOUT_SHARED_DATA();
    EXPECT_EQ(std::ranges::max(load_image(shared_path("data/env/kloppenheim_05_1k.hdr")).values), 83456);
    EXPECT_EQ(std::ranges::max(load_image(shared_path("data/env/sunrise.exr")).values), 33664);
}

}  // namespace
}  // namespace dewdrop::test
