#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/gltf/accessor.hpp"

namespace dewdrop::gltf {

/// The bytes of a buffer view, from its EXT_meshopt_compression object and the bytes that this names.
std::string decode_meshopt(std::string_view bytes, const Json& extension);

struct DracoGeometry {
    std::vector<uint32_t> indices;               ///< Three per triangle.
    std::map<std::string, Accessor> attributes;  ///< By glTF's name for them.
};

/// The geometry of a primitive that has KHR_draco_mesh_compression.
DracoGeometry decode_draco(Document& document, const Json& primitive);

}  // namespace dewdrop::gltf
