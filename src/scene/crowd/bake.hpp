#pragma once

#include <string>
#include <vector>

#include <dewdrop/crowd.hpp>

namespace dewdrop {

/// Samples the named clips of a valid model, in that order, with `to_character` applied to the whole of it. Parts that
/// share a material become one. An empty name is the first clip, or the rest pose if there is none.
BakedModel bake_model(const Model& model, const std::vector<std::string>& clips, const glm::dmat4& to_character);

}  // namespace dewdrop
