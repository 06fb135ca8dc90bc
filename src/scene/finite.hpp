#pragma once

#include <cmath>

namespace dewdrop {

inline bool all_finite(double value) {
    return std::isfinite(value);
}

/// For glm's vectors, quaternions and matrices.
template <typename Vector, typename = typename Vector::length_type>
bool all_finite(const Vector& vector) {
    bool finite = true;
    for (int i = 0; i < Vector::length(); ++i) finite &= all_finite(vector[i]);
    return finite;
}

}  // namespace dewdrop
