#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <assimp/scene.h>
#include <glm/vec3.hpp>

// assimp reads every number as a float, which rounds a place on a map to half a metre. So a file that has such
// coordinates is first rewritten, with each mesh measured from an origin of its own.

namespace dewdrop {

bool is_far(std::span<const glm::vec3> positions);
bool has_far_coordinates(const aiScene& scene);

/// Each mesh's origin goes in front of its name.
std::string localize_fbx(std::string_view bytes);
std::string name_prefix_for(const glm::dvec3& origin);
/// Takes that prefix off, if it is there.
glm::dvec3 take_origin(std::string& name);

/// Each origin, and the large part of a node's translation, goes in a node of its own.
std::string localize_collada(std::string_view xml);

/// With spaces or commas between them.
std::vector<double> numbers_in(std::string_view text);

/// Measures x, y and z in a row from a new origin if they are far, and returns that.
glm::dvec3 localize_positions(std::span<double> coordinates);

}  // namespace dewdrop
