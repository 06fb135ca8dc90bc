#include "physics/shapes/mass.hpp"

#include <numbers>

#include <glm/matrix.hpp>

namespace dewdrop::physics {

namespace {

glm::dmat3 diagonal_matrix(const dvec3& entries) {
    return {entries.x, 0, 0, 0, entries.y, 0, 0, 0, entries.z};
}

}  // namespace

Moments Moments::of_box(const dvec3& half_size) {
    const double volume = 8 * half_size.x * half_size.y * half_size.z;
    return {volume, dvec3(0), diagonal_matrix(half_size * half_size * (volume / 3))};
}

Moments Moments::of_capsule(double radius, double half_length) {
    const double square = radius * radius;
    const double tube = std::numbers::pi * square * 2 * half_length;
    const double caps = std::numbers::pi * square * radius * 4 / 3;
    const double across = tube * square / 4 + caps * square / 5;
    const double along =
        tube * half_length * half_length / 3 + caps * (square / 5 + half_length * (half_length + radius * 3 / 4));
    return {tube + caps, dvec3(0), diagonal_matrix({across, along, across})};
}

Moments Moments::of_cylinder(double radius, double half_length) {
    const double volume = std::numbers::pi * radius * radius * 2 * half_length;
    const double across = volume * radius * radius / 4;
    return {volume, dvec3(0), diagonal_matrix({across, volume * half_length * half_length / 3, across})};
}

Moments Moments::of_tetrahedron(const dvec3& a, const dvec3& b, const dvec3& c) {
    const double volume = dot(a, cross(b, c)) / 6;
    const dvec3 sum = a + b + c;
    const glm::dmat3 squares = outerProduct(a, a) + outerProduct(b, b) + outerProduct(c, c) + outerProduct(sum, sum);
    return {volume, sum * (volume / 4), squares * (volume / 20)};
}

Moments& Moments::operator+=(const Moments& other) {
    volume += other.volume;
    first += other.first;
    second += other.second;
    return *this;
}

Moments Moments::moved(const Isometry& place) const {
    const glm::dmat3 axes(place.axes);
    const dvec3 shift(place.origin);
    const dvec3 turned = axes * first;
    return {volume, turned + shift * volume,
            axes * second * transpose(axes) + outerProduct(turned, shift) + outerProduct(shift, turned) +
                outerProduct(shift, shift) * volume};
}

glm::dmat3 Moments::unit_inertia() const {
    const glm::dmat3 spread = second / volume - outerProduct(center(), center());
    return glm::dmat3(spread[0][0] + spread[1][1] + spread[2][2]) - spread;
}

// Jacobi's method: each turn clears one entry off the diagonal.
PrincipalAxes principal_axes(const glm::dmat3& tensor) {
    constexpr int kTurns = 24;
    constexpr double kNegligible = 1e-9;
    glm::dmat3 rest = tensor;
    glm::dmat3 axes(1);
    for (int turn = 0; turn < kTurns; ++turn) {
        const int i = turn % 3;
        const int j = (turn + 1) % 3;
        if (std::abs(rest[i][j]) <= kNegligible * (rest[i][i] + rest[j][j])) continue;
        const double ratio = (rest[j][j] - rest[i][i]) / (2 * rest[i][j]);
        const double tangent = std::copysign(1.0, ratio) / (std::abs(ratio) + std::sqrt(ratio * ratio + 1));
        glm::dmat3 rotation(1);
        rotation[i][i] = rotation[j][j] = 1 / std::sqrt(tangent * tangent + 1);
        rotation[j][i] = tangent * rotation[i][i];
        rotation[i][j] = -rotation[j][i];
        rest = transpose(rotation) * rest * rotation;
        axes = axes * rotation;
    }
    return {quat(normalize(quat_cast(axes))), vec3(rest[0][0], rest[1][1], rest[2][2])};
}

}  // namespace dewdrop::physics
