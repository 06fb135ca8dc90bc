#pragma once

// The whole of Dewdrop. Data flows one way:
//
//     load_scene() -> Scene -> Simulation::snapshot() -> Snapshot -> Renderer or Tracer -> Frame
//
// A program that moves objects itself fills the Snapshot from a Stage. physics::World and RayCaster also work alone.
//
// Units are metres, seconds and kilograms, right-handed with Y up. Colours are linear. Bad input and a failing device
// throw an Error.

#include <dewdrop/animator.hpp>
#include <dewdrop/bake.hpp>
#include <dewdrop/batch.hpp>
#include <dewdrop/bounds.hpp>
#include <dewdrop/camera.hpp>
#include <dewdrop/compare.hpp>
#include <dewdrop/crowd.hpp>
#include <dewdrop/crowd_animator.hpp>
#include <dewdrop/denoise.hpp>
#include <dewdrop/develop.hpp>
#include <dewdrop/device.hpp>
#include <dewdrop/error.hpp>
#include <dewdrop/eyes.hpp>
#include <dewdrop/frame.hpp>
#include <dewdrop/image.hpp>
#include <dewdrop/labels.hpp>
#include <dewdrop/light.hpp>
#include <dewdrop/material.hpp>
#include <dewdrop/mesh.hpp>
#include <dewdrop/model.hpp>
#include <dewdrop/overlay.hpp>
#include <dewdrop/particles.hpp>
#include <dewdrop/physics.hpp>
#include <dewdrop/presenter.hpp>
#include <dewdrop/primitive.hpp>
#include <dewdrop/projector.hpp>
#include <dewdrop/rays.hpp>
#include <dewdrop/recording.hpp>
#include <dewdrop/renderer.hpp>
#include <dewdrop/scene.hpp>
#include <dewdrop/scene_physics.hpp>
#include <dewdrop/scene_text.hpp>
#include <dewdrop/shader.hpp>
#include <dewdrop/simulation.hpp>
#include <dewdrop/sky.hpp>
#include <dewdrop/snapshot.hpp>
#include <dewdrop/stage.hpp>
#include <dewdrop/terrain.hpp>
#include <dewdrop/tracer.hpp>
#include <dewdrop/transform.hpp>
#include <dewdrop/version.hpp>
#include <dewdrop/walker.hpp>
