#pragma once

#include <string>

#include <dewdrop/model.hpp>

#include "core/files.hpp"
#include "io/image/codecs.hpp"
#include "scene/animation/clips.hpp"
#include "scene/animation/deform.hpp"
#include "scene/mesh/mesh_editing.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

inline std::string fixture(const std::string& name) {
    return read_file(source_path("tests/io/data") / name);
}

/// Two pixels: red, then blue.
inline Bitmap small_bitmap() {
    return {2, 1, {255, 0, 0, 255, 0, 0, 255, 255}};
}

/// A test that writes model files and reads them.
class Loading : public testing::Test {
protected:
    Model load(const std::string& name, std::string_view bytes) {
        return load_model(folder.write(name, bytes), warnings.handler());
    }
    std::string error_loading(const std::string& name, std::string_view bytes) {
        return error_from([&] { load(name, bytes); });
    }
    Model converted(const Model& model, const std::string& name) {
        save_model(folder / name, model);
        return load_model(folder / name, warnings.handler());
    }
    /// What follows `heading` and "newmtl m" in a material library.
    Material mtl_material(const std::string& properties, const std::string& heading = "") {
        folder.write("m.mtl", heading + "\nnewmtl m\n" + properties);
        const Model model = load("m.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1");
        return *model.nodes.at(0).parts.at(0).material;
    }
    void write_texture(const std::string& name) { folder.write(name, encode_png(small_bitmap())); }

    ScratchFolder folder;
    Warnings warnings;
};

/// The members of a glTF file whose one node has one primitive with these members.
inline std::string one_primitive(const std::string& primitive = R"("attributes": {"POSITION": 0})") {
    return R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{)" + primitive + "}]}]";
}

inline Part first_part(const Model& model) {
    for (const Node& node : model.nodes) {
        if (!node.parts.empty()) return node.parts[0];
    }
    throw Error("the model has no parts");
}

/// The first part in the model's space, at a time in the first clip.
inline Mesh posed_mesh(const Model& model, double time) {
    ModelPose pose = rest_pose(model);
    if (!model.clips.empty()) apply_clip(model.clips[0], time, pose);
    const std::vector<glm::dmat4> matrices = node_matrices(model, pose);
    size_t index = 0;
    while (model.nodes.at(index).parts.empty()) ++index;
    const Node& node = model.nodes[index];
    Pose bend{pose[index].morph_weights};
    for (size_t i = 0; node.skin && i < model.skins[*node.skin].joints.size(); ++i) {
        const Skin& skin = model.skins[*node.skin];
        bend.joints.emplace_back(glm::mat4(matrices[skin.joints[i]]) * skin.inverse_binds[i]);
    }
    Mesh mesh = deform(*node.parts[0].mesh, bend);
    if (!node.skin) transform_mesh(mesh, matrices[index]);
    return mesh;
}

}  // namespace dewdrop::test
