#pragma once

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <gtest/gtest.h>

namespace dewdrop::test {

/// For EXPECT_TRUE, which then prints both vectors.
inline testing::AssertionResult is_near(const glm::dvec3& actual, const glm::dvec3& expected, double tolerance = 1e-5) {
    if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << fmt::format("({}, {}, {}) is not within {} of ({}, {}, {})", actual.x,
                                                      actual.y, actual.z, tolerance, expected.x, expected.y,
                                                      expected.z);
}

}  // namespace dewdrop::test
