#pragma once

#include <dewdrop/error.hpp>
#include <dewdrop/snapshot.hpp>
#include <dewdrop/terrain.hpp>

namespace dewdrop::shading {

/// A terrain as ordinary drawables. Each cell takes the textures of the layer that covers most of it, tinted at its
/// corners to the mix of all layers. One with very many samples is thinned, with a warning.
DrawableList drawables_of(const Terrain& terrain, const WarningHandler& on_warning);

}  // namespace dewdrop::shading
