#pragma once

// What the converters know of each type.

#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

#include <dewdrop/dewdrop.hpp>

namespace dewdrop::python {

struct Enumerator {
    std::string_view name;
    int value = 0;
};

/// The name of a type's class in Python, and its fields or enumerators.
template <typename T>
struct Described {};

#include "fields.inc"

template <typename T>
concept Struct = requires {
    Described<T>::kIsStruct;
};

template <typename T, typename... Others>
concept AnyOf = (std::is_same_v<T, Others> || ...);

/// The messages of a WarningHandler, until Python takes them.
using Warnings = std::shared_ptr<std::vector<std::string>>;

/// These cross as an Opaque.
template <typename T>
concept Held =
    AnyOf<T, Batch, Tensor, Denoiser, Device, Projector, RayCaster, Renderer, Simulation, Stage, Tracer, Warnings,
          physics::SavedWorld, physics::Shape, physics::World, std::shared_ptr<const DrawableList>>;

/// A vector that crosses as a NumPy array.
template <typename T>
struct Array : std::vector<T> {
    using std::vector<T>::vector;
};

/// NumPy's name for the numbers in a T.
template <typename T>
constexpr const char* dtype_of() {
    if constexpr (requires { typename T::value_type; })
        return dtype_of<typename T::value_type>();
    else if constexpr (std::is_same_v<T, Influence>)
        return "influence";
    else if constexpr (std::is_same_v<T, float>)
        return "float32";
    else if constexpr (std::is_same_v<T, double>)
        return "float64";
    else if constexpr (std::is_same_v<T, int32_t>)
        return "int32";
    else if constexpr (std::is_same_v<T, uint32_t>)
        return "uint32";
    else if constexpr (std::is_same_v<T, uint8_t>)
        return "uint8";
}

/// How many there are in a glm vector; 0 for any other type.
template <typename T>
constexpr size_t width_of() {
    if constexpr (requires { T::length(); }) return T::length();
    return 0;
}

}  // namespace dewdrop::python
