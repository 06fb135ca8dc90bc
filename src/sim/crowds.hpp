#pragma once

#include <memory>
#include <vector>

#include <dewdrop/scene.hpp>

namespace dewdrop {

using CrowdList = std::vector<std::shared_ptr<const Crowd>>;

/// The scene's crowds, checked, and numbered after its objects.
CrowdList crowds_of(const Scene& scene);

/// Seconds that the longest of their clips takes.
double duration_of(const CrowdList& crowds);

/// A box in the place of a crowd, for a camera to frame.
std::shared_ptr<const Drawable> stand_in_for(const Crowd& crowd);

}  // namespace dewdrop
