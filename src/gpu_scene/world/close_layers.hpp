#pragma once

#include <map>

#include "gpu_scene/world/batch.hpp"

namespace dewdrop::gpu_scene {

/// See Draw.
struct Layering {
    float layer_error = 0;
    bool is_covered = false;
};

/// Finds meshes that are layers of one thing, whose levels of detail would show through each other. It compares meshes
/// in their own spaces, so moving them costs nothing, and only those that are near each other in the list.
class CloseLayers {
public:
    /// One for each batch.
    const std::vector<Layering>& find(std::span<const Batch> batches);

private:
    struct Member {
        std::shared_ptr<const Mesh> mesh;  ///< Null for a batch that is left out.
        uint32_t many_copies = 0;          ///< 0 if there are few.
        bool is_opaque = false;

        bool operator==(const Member&) const = default;
    };
    /// A mesh, another, and whether they have many copies.
    using Pair = std::tuple<const Mesh*, const Mesh*, bool>;

    std::vector<Member> members_;
    std::map<Pair, Layering> pairs_;  ///< How the first lies to the second.
    std::vector<Layering> layerings_;
};

}  // namespace dewdrop::gpu_scene
