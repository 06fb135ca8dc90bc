#pragma once

#include <functional>
#include <span>

#include <gtest/gtest.h>

#include "accel/portable.h"

namespace dewdrop::test {

/// Pearson's test at about one chance in 10,000, with the rarest cells pooled.
testing::AssertionResult counts_fit(std::span<const double> observed, std::span<const double> expected);

/// Whether the directions that `sample` makes of independent uniform numbers have `density` per steradian. It returns
/// zero for a sample that failed, which the density must account for too.
testing::AssertionResult follows_density(const std::function<glm::vec3(const glm::vec4&)>& sample,
                                         const std::function<float(const glm::vec3&)>& density);

}  // namespace dewdrop::test
