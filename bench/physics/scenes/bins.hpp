#pragma once

#include <span>

#include "scenes.hpp"

namespace dewdrop::physics::scenes {

/// A floor and four walls, 0.4 m square, then ten of the shapes about to fall in from up to a metre. By the seed, the
/// floor is a plane, a box or a mesh.
BodyList random_bin(std::span<const Shape> shapes, uint32_t seed);

struct BinResult {
    int lost = 0;                ///< Bodies whose centre is under the floor or beyond a wall.
    double deepest_overlap = 0;  ///< Metres, between any two parts or under the floor.
};

/// From where each body is, by Bullet's GJK and EPA.
BinResult inspect_bin(const BodyList& bodies, std::span<const Placement> placements);

}  // namespace dewdrop::physics::scenes
