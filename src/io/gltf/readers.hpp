#pragma once

#include <algorithm>
#include <span>

#include <dewdrop/model.hpp>

#include "io/gltf/document.hpp"
#include "io/texture_loader.hpp"

// The parts of read_gltf.

namespace dewdrop::gltf {

/// The enumerator whose entry in `names` is this string.
template <typename Enum>
Enum read_choice(const Json& json, std::span<const std::string_view> names, std::string_view fallback = "") {
    const auto found = std::ranges::find(names, json.text(fallback));
    if (found == names.end()) json.fail("\"{}\" is not one of glTF's values", json.text(fallback));
    return static_cast<Enum>(found - names.begin());
}

/// Its images arrive when `textures` is loaded.
std::shared_ptr<const Material> read_material(Document& document, const Json& json, const std::string& name,
                                              TextureLoader& textures, const WarningHandler& on_warning);

/// As the file has it, less the vertices that nothing uses.
Mesh read_primitive(Document& document, const Json& primitive);

/// `node_indices` gives the model's index for each node of the file.
Skin read_skin(Document& document, const Json& skin, std::span<const uint32_t> node_indices);
Clip read_clip(Document& document, const Json& animation, std::span<const uint32_t> node_indices,
               std::span<const std::string> material_names, const Model& model, const WarningHandler& on_warning);

/// A track finds its material by name, so an animated one gets a name that no other has.
std::vector<std::string> read_material_names(const Document& document);

}  // namespace dewdrop::gltf
