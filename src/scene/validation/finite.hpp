#pragma once

#include <cmath>
#include <concepts>
#include <utility>

namespace dewdrop {

template <std::floating_point Number>
bool all_finite(Number value) {
    return std::isfinite(value);
}

/// For glm's vectors, quaternions and matrices.
template <typename Vector, typename = typename Vector::length_type>
bool all_finite(const Vector& vector) {
    // Unrolled, as this runs over every vertex of every model.
    return [&]<int... kIndex>(std::integer_sequence<int, kIndex...>) {
        return (all_finite(vector[kIndex]) && ...);
    }
    (std::make_integer_sequence<int, Vector::length()>());
}

}  // namespace dewdrop
