#pragma once

#include <cstdint>

#include <dewdrop/crowd.hpp>
#include <dewdrop/model.hpp>

namespace dewdrop {

constexpr float kMaxCoordinate = 1e18f;  ///< Past this, the cross product of two edges can overflow.
constexpr uint32_t kMaxInfluences = 8;
constexpr uint32_t kMaxCharacters = 1 << 24;  ///< In one crowd.

/// Throws for an attribute of the wrong size, an index out of range, or a value that is not finite.
void validate(const Mesh& mesh);

/// The part of that which makes a mesh safe to walk: sizes, indices and positions.
void validate_layout(const Mesh& mesh);
/// Only the sizes of its attributes, which takes no walk over its vertices.
void validate_sizes(const Mesh& mesh);

/// Throws for a node, skin or track that refers to what is not there or holds a value that is not finite. Of its
/// meshes, only the joint indices are checked.
void validate(const Model& model);

/// Throws unless its model and every character are as crowd.hpp describes them.
void validate(const Crowd& crowd);
/// All of that but its model.
void validate_characters(const Crowd& crowd);

/// How many floats make one value of a track's property.
size_t value_size(const Track& track, const Model& model);

}  // namespace dewdrop
