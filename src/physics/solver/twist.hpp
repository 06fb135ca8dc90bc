#pragma once

#include <xmmintrin.h>

#include "physics/math.hpp"
#include "physics/simd/kernels.hpp"

namespace dewdrop::physics {

// The first two rows of a group belong to no body.
constexpr uint32_t kStillRow = 0;  ///< Stands for every fixed body, and is never written.
constexpr uint32_t kSpareRow = 1;  ///< Takes the writes of unused lanes.
constexpr uint32_t kFirstBodyRow = 2;

inline Twist make_twist(const vec3& linear, const vec3& angular) {
    return {{linear.x, linear.y, linear.z, 0}, {angular.x, angular.y, angular.z, 0}};
}

inline vec3 linear_of(const Twist& twist) {
    return {twist.linear[0], twist.linear[1], twist.linear[2]};
}

inline vec3 angular_of(const Twist& twist) {
    return {twist.angular[0], twist.angular[1], twist.angular[2]};
}

inline Twist operator+(const Twist& first, const Twist& second) {
    Twist sum;
    _mm_store_ps(sum.linear, _mm_load_ps(first.linear) + _mm_load_ps(second.linear));
    _mm_store_ps(sum.angular, _mm_load_ps(first.angular) + _mm_load_ps(second.angular));
    return sum;
}

inline Twist operator-(const Twist& first, const Twist& second) {
    Twist rest;
    _mm_store_ps(rest.linear, _mm_load_ps(first.linear) - _mm_load_ps(second.linear));
    _mm_store_ps(rest.angular, _mm_load_ps(first.angular) - _mm_load_ps(second.angular));
    return rest;
}

}  // namespace dewdrop::physics
