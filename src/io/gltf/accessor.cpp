#include "io/gltf/accessor.hpp"

#include <cstring>
#include <limits>
#include <numeric>

namespace dewdrop::gltf {
namespace {

constexpr uint64_t kMaxElements = uint64_t{1} << 31;
constexpr uint64_t kMaxStride = 4096;
/// An accessor with no buffer view stands for zeros, so no size in the file vouches for its count.
constexpr uint64_t kMaxUnbackedBytes = uint64_t{1} << 27;

/// Calls `action` with a zero of the C++ type that `type` stands for.
template <typename Action>
auto with_component_type(ComponentType type, Action action) {
    switch (type) {
        case ComponentType::int8:
            return action(int8_t{});
        case ComponentType::uint8:
            return action(uint8_t{});
        case ComponentType::int16:
            return action(int16_t{});
        case ComponentType::uint16:
            return action(uint16_t{});
        case ComponentType::int32:
            return action(int32_t{});
        case ComponentType::uint32:
            return action(uint32_t{});
        default:
            return action(float{});
    }
}

template <typename T>
T component_of(const Accessor& accessor, size_t element, size_t component) {
    T value;
    std::memcpy(&value, accessor.data + element * accessor.stride + component * sizeof(T), sizeof(T));
    return value;
}

ComponentType read_component_type(const Json& code) {
    const uint64_t value = code.integer();
    if (value < static_cast<uint64_t>(ComponentType::int8) || value > static_cast<uint64_t>(ComponentType::float32)) {
        code.fail("{} is not a component type", value);
    }
    return static_cast<ComponentType>(value);
}

uint32_t read_component_count(const Json& type) {
    const std::string_view name = type.text();
    if (name == "SCALAR") return 1;
    if (name == "VEC2") return 2;
    if (name == "VEC3") return 3;
    if (name == "VEC4") return 4;
    if (name == "MAT4") return 16;
    type.fail("\"{}\" cannot be used here", name);
}

/// Points the accessor at the bytes that `source` names by its bufferView and byteOffset.
void bind_view(Accessor& accessor, Document& document, const Json& source) {
    const Json stride = source["bufferView"].lookup_in(document["bufferViews"])["byteStride"];
    accessor.stride = stride.integer(0) > 0 ? stride.integer() : accessor.element_bytes();
    if (accessor.stride < accessor.element_bytes() || accessor.stride > kMaxStride) {
        stride.fail("{} does not suit the {}-byte elements of {}", accessor.stride, accessor.element_bytes(),
                    source.place());
    }
    const uint64_t length = accessor.count == 0 ? 0 : (accessor.count - 1) * accessor.stride + accessor.element_bytes();
    const std::string_view view = document.view(source["bufferView"]);
    accessor.data = checked_range(view, source["byteOffset"].integer(0), length, source).data();
}

void apply_sparse(Accessor& accessor, Document& document, const Json& sparse) {
    const uint64_t count = sparse["count"].integer();
    if (count > accessor.count) sparse.fail("it replaces {} of only {} elements", count, accessor.count);
    Accessor indices{sparse.place(), count, 1, read_component_type(sparse["indices"]["componentType"])};
    bind_view(indices, document, sparse["indices"]);
    Accessor values{sparse.place(), count, accessor.components, accessor.type};
    bind_view(values, document, sparse["values"]);

    const Accessor base = accessor;
    const size_t size = accessor.element_bytes();
    char* patched = accessor.allocate();
    for (size_t i = 0; i < base.count; ++i) std::memcpy(patched + i * size, base.data + i * base.stride, size);
    const std::vector<uint32_t> targets = indices.integers();
    for (size_t i = 0; i < count; ++i) {
        if (targets[i] >= base.count) sparse.fail("index {} is out of range of {} elements", targets[i], base.count);
        std::memcpy(patched + targets[i] * size, values.data + i * values.stride, size);
    }
}

}  // namespace

size_t byte_size(ComponentType type) {
    return with_component_type(type, [](auto zero) { return sizeof zero; });
}

char* Accessor::allocate() {
    stride = element_bytes();
    storage = std::make_shared<std::string>(count * stride, '\0');
    data = storage->data();
    return storage->data();
}

void Accessor::expect_components(uint32_t expected) const {
    if (components != expected) fail("{}: its elements have {} components, not {}", place, components, expected);
}

void Accessor::convert(std::span<const uint32_t> elements, float* out, uint32_t out_components) const {
    with_component_type(type, [&]<typename T>(T) {
        const bool is_fraction = normalized && std::is_integral_v<T>;
        const uint32_t used = std::min(components, out_components);
        for (const uint32_t element : elements) {
            for (uint32_t i = 0; i < used; ++i) {
                const auto value = static_cast<float>(component_of<T>(*this, element, i));
                out[i] =
                    is_fraction ? std::max(value / static_cast<float>(std::numeric_limits<T>::max()), -1.0f) : value;
            }
            out += out_components;
        }
    });
}

std::vector<float> Accessor::floats() const {
    std::vector<uint32_t> all(count);
    std::iota(all.begin(), all.end(), 0);
    return floats(all);
}

std::vector<float> Accessor::floats(std::span<const uint32_t> elements) const {
    std::vector<float> result(elements.size() * components);
    convert(elements, result.data(), components);
    return result;
}

std::vector<uint32_t> Accessor::integers() const {
    if (type == ComponentType::float32) fail("{}: it holds floats where integers are needed", place);
    expect_components(1);
    std::vector<uint32_t> result(count);
    with_component_type(type, [&]<typename T>(T) {
        for (size_t i = 0; i < count; ++i) result[i] = static_cast<int64_t>(component_of<T>(*this, i, 0));
    });
    return result;
}

Accessor read_accessor(Document& document, const Json& reference) {
    const Json json = reference.lookup_in(document["accessors"]);
    Accessor accessor{json.place(), json["count"].integer(), read_component_count(json["type"]),
                      read_component_type(json["componentType"]), json["normalized"].flag()};
    const uint64_t limit = json["bufferView"] ? kMaxElements : kMaxUnbackedBytes / accessor.element_bytes();
    if (accessor.count > limit) json["count"].fail("{} is over the limit of {}", accessor.count, limit);
    if (json["bufferView"]) {
        bind_view(accessor, document, json);
    } else {
        accessor.allocate();
    }
    if (json["sparse"]) apply_sparse(accessor, document, json["sparse"]);
    return accessor;
}

}  // namespace dewdrop::gltf
