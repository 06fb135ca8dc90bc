#pragma once

#include <filesystem>

// Each prints a table, keeps its files in `folder`, and throws if a result is wrong.

namespace dewdrop {

/// Reading each format beside assimp, and how converting grows with the size of a model.
void measure_formats(const std::filesystem::path& folder);

/// From a model's file to its first frame, beside the same from its pack.
void measure_pack(const std::filesystem::path& model, const std::filesystem::path& folder);

}  // namespace dewdrop
