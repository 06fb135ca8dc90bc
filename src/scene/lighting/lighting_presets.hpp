#pragma once

#include <memory>

#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// Gives it the studio's image, and a plain backdrop unless it has one.
void surround_with_studio(Environment& environment);

/// Adds a key light and soft surroundings, placed relative to the snapshot's camera, in front of a plain backdrop.
void add_studio_lighting(Snapshot& snapshot);

/// A clear sky over plain ground, as lit by a directional light. The sun's own disc is not in it.
std::shared_ptr<const Image> sky_image(const glm::vec3& toward_sun, float sun_intensity);

/// That disc, reddened by the same air.
SunDisc make_sun_disc(const Light& sun);

}  // namespace dewdrop
