#include "shader/inputs.hpp"

#include <algorithm>
#include <functional>

#include "core/fail.hpp"

namespace dewdrop::shader {
namespace {

constexpr std::string_view kNumberedSemantics[] = {"TEXCOORD_", "COLOR_", "JOINTS_", "WEIGHTS_"};

struct Stream {
    ShaderInput input;
    std::function<float(size_t vertex, uint32_t component)> read;
};

std::vector<Stream> streams_of(const Mesh& mesh) {
    std::vector<Stream> streams;
    const auto add = [&]<typename Vector>(const std::string& name, const std::vector<Vector>& values) {
        if (values.empty()) return;
        streams.push_back(
            {{name, Vector::length()}, [&](size_t vertex, uint32_t part) { return values[vertex][part]; }});
    };
    add("POSITION", mesh.positions);
    add("NORMAL", mesh.normals);
    add("TANGENT", mesh.tangents);
    add("TEXCOORD_0", mesh.uvs[0]);
    add("TEXCOORD_1", mesh.uvs[1]);
    add("COLOR_0", mesh.colors);
    for (uint32_t first = 0; first < mesh.influences_per_vertex; first += 4) {
        const auto influence = [&mesh, first](size_t vertex, uint32_t part) {
            const uint32_t count = mesh.influences_per_vertex;
            return first + part < count ? mesh.influences[vertex * count + first + part] : Influence();
        };
        streams.push_back({{fmt::format("JOINTS_{}", first / 4), 4},
                           [=](size_t vertex, uint32_t part) { return influence(vertex, part).joint; }});
        streams.push_back({{fmt::format("WEIGHTS_{}", first / 4), 4},
                           [=](size_t vertex, uint32_t part) { return influence(vertex, part).weight; }});
    }
    for (const Attribute& attribute : mesh.attributes) {
        streams.push_back({{attribute.name, attribute.components}, [&](size_t vertex, uint32_t part) {
                               return attribute.values[vertex * attribute.components + part];
                           }});
    }
    return streams;
}

const Stream& stream_for(const std::vector<Stream>& streams, const ShaderInput& input, const Shader& shader) {
    std::string names;
    for (const Stream& stream : streams) {
        if (stream.input.name == input.name) return stream;
        names += (names.empty() ? "" : ", ") + stream.input.name;
    }
    fail("{} needs the attribute {}, but the mesh has only {}; export the mesh with it, or remove that input",
         shader.name, input.name, names);
}

}  // namespace

bool is_semantic(std::string_view name) {
    if (name == "POSITION" || name == "NORMAL" || name == "TANGENT" || name.starts_with('_')) return true;
    const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    return stem != name && std::ranges::count(kNumberedSemantics, stem) > 0;
}

std::vector<ShaderInput> inputs_of(const Mesh& mesh) {
    std::vector<ShaderInput> inputs;
    for (const Stream& stream : streams_of(mesh)) inputs.push_back(stream.input);
    return inputs;
}

std::vector<float> interleave_inputs(const Mesh& mesh, const Shader& shader) {
    const std::vector<Stream> streams = streams_of(mesh);
    size_t stride = 0;
    for (const ShaderInput& input : shader.inputs) stride += input.components;
    std::vector<float> values(stride * mesh.positions.size());
    size_t offset = 0;
    for (const ShaderInput& input : shader.inputs) {
        const Stream& stream = stream_for(streams, input, shader);
        for (uint32_t part = 0; part < input.components; ++part, ++offset) {
            for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
                values[vertex * stride + offset] =
                    part < stream.input.components ? stream.read(vertex, part) : float(part == 3);
        }
    }
    return values;
}

}  // namespace dewdrop::shader
