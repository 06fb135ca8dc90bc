#pragma once

#include <string>

#include <dewdrop/model.hpp>

#include "io/image/codecs.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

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

}  // namespace dewdrop::test
