#pragma once

#include <string_view>

#include <dewdrop/snapshot.hpp>

namespace dewdrop::trace {

/// The name of their materials, by which the tracers know them.
constexpr std::string_view kParticleMaterial = "dewdrop particles";

/// Rays hit only triangles, so each emitter becomes a mesh of sprites that face the camera, in a picture of `size`
/// pixels. They are drawn out over the time of the snapshot's shutter. Throws if an effect is not valid.
DrawableList particle_meshes(const Snapshot& snapshot, const glm::uvec2& size);

}  // namespace dewdrop::trace
