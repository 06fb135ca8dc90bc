#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/gltf/constants.hpp"
#include "io/gltf/document.hpp"

namespace dewdrop::gltf {

size_t byte_size(ComponentType type);

/// Typed elements whose bytes are known to be all there.
struct Accessor {
    std::string place;
    size_t count = 0;
    uint32_t components = 1;
    ComponentType type = ComponentType::float32;
    bool normalized = false;

    const char* data = nullptr;
    size_t stride = 0;
    std::shared_ptr<std::string> storage;  ///< Holds `data`, unless the document does.

    size_t element_bytes() const { return components * byte_size(type); }

    /// Points `data` at new zeroed storage with no gaps between elements.
    char* allocate();

    void expect_components(uint32_t expected) const;

    /// Every component of every element, or of the chosen ones.
    std::vector<float> floats() const;
    std::vector<float> floats(std::span<const uint32_t> elements) const;
    std::vector<uint32_t> integers() const;

    /// The chosen elements as a type made of floats. An element with fewer components is padded with 1.
    template <typename T>
    std::vector<T> gather(std::span<const uint32_t> elements) const {
        std::vector<T> result(elements.size(), T(1));
        convert(elements, reinterpret_cast<float*>(result.data()), kFloatsIn<T>);
        return result;
    }

private:
    void convert(std::span<const uint32_t> elements, float* out, uint32_t out_components) const;
};

/// The accessor that `reference` is the index of, with any sparse values applied.
Accessor read_accessor(Document& document, const Json& reference);

}  // namespace dewdrop::gltf
