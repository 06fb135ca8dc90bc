#include "io/gltf/compression.hpp"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

namespace dewdrop::gltf {
namespace {

constexpr uint64_t kMaxMeshoptStride = 256;
constexpr uint64_t kMaxMeshoptRatio = 64;  // Its codecs spend at least 2 bits on every 16 bytes.

void apply_meshopt_filter(std::string& bytes, size_t stride, const Json& filter) {
    const std::string_view name = filter.text("NONE");
    const size_t count = bytes.size() / stride;
    if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    } else if (name == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    } else if (name == "EXPONENTIAL" && stride % 4 == 0) {
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    } else if (name != "NONE") {
        filter.fail("\"{}\" is not a filter for a stride of {}", name, stride);
    }
}

ComponentType component_type_of(const draco::PointAttribute& attribute, const Json& owner) {
    // Draco lists these six integer types in the same order as glTF.
    const int rank = attribute.data_type() - draco::DT_INT8;
    if (rank >= 0 && attribute.data_type() <= draco::DT_UINT32) {
        return static_cast<ComponentType>(static_cast<int>(ComponentType::int8) + rank);
    }
    if (attribute.data_type() != draco::DT_FLOAT32) owner.fail("glTF has no type for this Draco attribute");
    return ComponentType::float32;
}

Accessor read_draco_attribute(const draco::Mesh& mesh, const Json& id, bool normalized) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id.integer());
    if (!attribute) id.fail("the Draco data has no such attribute");
    Accessor accessor{id.place(), mesh.num_points(), attribute->num_components(), component_type_of(*attribute, id),
                      normalized};
    char* out = accessor.allocate();
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point, out += accessor.stride) {
        const draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size()) id.fail("the Draco data is damaged");
        std::memcpy(out, attribute->GetAddress(value), accessor.stride);
    }
    return accessor;
}

}  // namespace

std::string decode_meshopt(std::string_view bytes, const Json& extension) {
    const uint64_t count = extension["count"].integer(), stride = extension["byteStride"].integer();
    const std::string_view mode = extension["mode"].text();
    // The decoders only assert these conditions.
    const bool is_index = stride == 2 || stride == 4;
    decltype(&meshopt_decodeVertexBuffer) decode = nullptr;
    if (mode == "ATTRIBUTES" && stride > 0 && stride % 4 == 0 && stride <= kMaxMeshoptStride) {
        decode = meshopt_decodeVertexBuffer;
    } else if (mode == "TRIANGLES" && is_index && count % 3 == 0) {
        decode = meshopt_decodeIndexBuffer;
    } else if (mode == "INDICES" && is_index) {
        decode = meshopt_decodeIndexSequence;
    } else {
        extension.fail("mode \"{}\" cannot hold {} elements of {} bytes", mode, count, stride);
    }
    if (count * stride > bytes.size() * kMaxMeshoptRatio) {
        extension.fail("{} compressed bytes cannot hold {} elements", bytes.size(), count);
    }

    std::string decoded(count * stride, '\0');
    if (decode(decoded.data(), count, stride, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()) != 0) {
        extension.fail("the compressed data is damaged");
    }
    apply_meshopt_filter(decoded, stride, extension["filter"]);
    return decoded;
}

DracoGeometry decode_draco(Document& document, const Json& primitive) {
    const Json extension = primitive.extension("KHR_draco_mesh_compression");
    const std::string_view bytes = document.view(extension["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    draco::Mesh mesh;
    try {
        const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh);
        if (!status.ok()) extension.fail("the Draco data is damaged: {}", status.error_msg());
    } catch (const std::length_error&) {
        extension.fail("the Draco data is damaged");
    }

    DracoGeometry geometry;
    geometry.indices.reserve(size_t{mesh.num_faces()} * 3);
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face)) geometry.indices.push_back(corner.value());
    }
    for (const std::string& name : extension["attributes"].keys()) {
        const Json declared = primitive["attributes"][name];
        if (!declared) continue;
        const bool normalized = declared.lookup_in(document["accessors"])["normalized"].flag();
        geometry.attributes[name] = read_draco_attribute(mesh, extension["attributes"][name], normalized);
    }
    return geometry;
}

}  // namespace dewdrop::gltf
