#pragma once

#include <dewdrop/error.hpp>
#include <dewdrop/model.hpp>

namespace dewdrop {

/// SketchUp and CAD programs export the edges that they draw over a model as lines. With no colour of their own, they
/// would glow white in every picture, so this takes those out, with a warning.
void leave_out_edge_overlays(Model& model, const WarningHandler& on_warning);

}  // namespace dewdrop
