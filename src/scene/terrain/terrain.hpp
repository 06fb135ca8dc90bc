#pragma once

#include <dewdrop/terrain.hpp>

namespace dewdrop {

/// Throws unless the terrain is as terrain.hpp describes it.
void validate(const Terrain& terrain);

void check_sample_counts(const glm::uvec2& samples);

/// Gives each NaN height a value that runs smoothly from the known ones around it. Throws if none is known.
void fill_voids(Terrain& terrain);

/// Its layers, or the plain one that stands in for none.
std::vector<TerrainLayer> layers_of(const Terrain& terrain);

/// Smooth: from the heights at least `reach` metres, and at least a sample, to each side.
glm::vec3 normal_at(const Terrain& terrain, double x, double z, double reach = 0);

}  // namespace dewdrop
