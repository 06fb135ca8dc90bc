#pragma once

#include <vector>

#include <dewdrop/light.hpp>

#include "render/lens.hpp"

namespace dewdrop::render {

constexpr uint32_t kMostCascades = 8;

/// What cascades must cover.
struct CascadeTarget {
    Lens camera;                 ///< Between the eyes.
    double eye_offset = 0;       ///< Metres from there to the rim of either eye's aperture,
    double eye_shear = 0;        ///< and how far an eye's view slants, in metres per metre ahead.
    Bounds scene;                ///< Not empty.
    double clearance = 0;        ///< No geometry is nearer to the camera than this.
    bool is_all_around = false;  ///< Every direction from the camera is in view.
};

/// Parallel views along `direction`, finest first. Each keeps its size as the camera turns and moves by whole texels,
/// so shadows do not shimmer.
std::vector<Lens> cascade_lenses(const glm::dvec3& direction, const CascadeTarget& target, uint32_t size,
                                 uint32_t most);

/// `finer` is the cascade before it, if there is one.
Receivers receivers_of(const Lens& cascade, const Lens* finer, const CascadeTarget& target);

/// Whether a point or spot light needs all six faces of a cube, rather than one map.
bool needs_cube(const Light& light);

/// The faces of a cube in the order of cube_face() in shadow.glsl, or one map around a spot's cone.
std::vector<Lens> local_light_lenses(const Light& light, const Bounds& scene, uint32_t size);

}  // namespace dewdrop::render
