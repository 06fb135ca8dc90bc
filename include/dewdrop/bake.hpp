#pragma once

#include <cstdint>

#include <dewdrop/model.hpp>

namespace dewdrop {

struct BakeOptions {
    static constexpr uint32_t kMaxRays = 65536;

    uint32_t rays = 256;  ///< From each vertex, 1 to kMaxRays.
    double distance = 0;  ///< Metres beyond which nothing occludes; 0 is half the diagonal of the model's bounds.
    uint32_t seed = 0;
};

/// The model with every Mesh::access set to the cosine-weighted share of each vertex's hemisphere that is open when no
/// clip plays. Vertices at one place get one value, unless a hard edge parts them. Each node gets meshes of its own;
/// a node's instances share their mean. Throws for a model or an option that is not valid.
[[nodiscard]] Model bake_access(Model model, const BakeOptions& options = {});

}  // namespace dewdrop
