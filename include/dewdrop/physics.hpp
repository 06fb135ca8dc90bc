#pragma once

// Rigid bodies, joints, characters and cloth. They need no scene and no GPU; start from physics::World.

#include <dewdrop/physics/body.hpp>
#include <dewdrop/physics/character.hpp>
#include <dewdrop/physics/cloth.hpp>
#include <dewdrop/physics/joint.hpp>
#include <dewdrop/physics/shape.hpp>
#include <dewdrop/physics/world.hpp>
