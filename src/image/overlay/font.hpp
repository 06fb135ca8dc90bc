// A font of strokes, which is sharp at any size.
#pragma once

#include <array>
#include <vector>

#include <glm/vec2.hpp>

namespace dewdrop::image {

/// A character's cell, in the font's units. Its strokes keep a unit from the cell's edges.
constexpr glm::vec2 kGlyphCell(6, 10);

using Stroke = std::array<glm::vec2, 2>;

/// From the cell's top left corner. Anything but printable ASCII is a box.
std::vector<Stroke> strokes_of(unsigned char letter);

}  // namespace dewdrop::image
