// Each benchmark prints a table, and returns whether its results were right.
#pragma once

#include <filesystem>

#include <dewdrop/snapshot.hpp>

namespace dewdrop::bench {

/// A model in matte grey under a white sky, seen from the street if it is the bistro and otherwise framed whole.
Snapshot load_view(const std::filesystem::path& model);

bool benchmark_rays(const std::filesystem::path& model);
bool benchmark_updates(const std::filesystem::path& examples);
bool benchmark_ray_caster(const std::filesystem::path& model);
bool benchmark_gpu(const std::filesystem::path& model);
bool benchmark_sequence(const std::filesystem::path& scene);
bool benchmark_references(const std::filesystem::path& folder);
bool benchmark_caustic();
bool benchmark_baking(const std::filesystem::path& model);

}  // namespace dewdrop::bench
