#pragma once

#include <cstdint>
#include <vector>

#include <dewdrop/snapshot.hpp>

namespace dewdrop {

struct BakeOptions {
    static constexpr uint32_t kMaxRays = 65536;

    uint32_t rays = 256;  ///< From each vertex.
    double distance = 0;  ///< Metres beyond which nothing occludes; 0 is half the diagonal of the drawables' bounds.
    uint32_t seed = 0;
};

/// For each drawable, the values for its Mesh::access: the cosine-weighted share of each vertex's hemisphere that is
/// open, averaged over the copies. Vertices at one place get one value, unless a hard edge parts them.
std::vector<std::vector<float>> bake_access(const DrawableList& drawables, const BakeOptions& options = {});

}  // namespace dewdrop
