#pragma once

#include <memory>
#include <vector>

#include <dewdrop/scene.hpp>

#include "sim/label_numbers.hpp"

namespace dewdrop {

using CrowdList = std::vector<std::shared_ptr<const Crowd>>;

/// The scene's crowds, checked, and numbered after its objects.
CrowdList crowds_of(const Scene& scene, LabelNumbers& numbers);

/// Seconds that the longest of their clips takes.
double duration_of(const CrowdList& crowds);

}  // namespace dewdrop
