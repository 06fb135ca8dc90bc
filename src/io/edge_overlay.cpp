#include "io/edge_overlay.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/fail.hpp"

namespace dewdrop {
namespace {

constexpr size_t kFewestOverlayLines = 100;
constexpr double kLeastShareOnCorners = 0.9;

bool has_uncoloured_lines(const Part& part) {
    const Material& material = *part.material;
    return part.mesh->topology == Topology::lines && part.mesh->positions.size() >= 2 * kFewestOverlayLines &&
           part.mesh->colors.empty() && material.color == glm::vec4(1) && !material.color_texture.image &&
           material.emission == glm::vec3(0) && !material.unlit;
}

bool ends_on_corners(const Mesh& lines, const std::vector<Part>& parts) {
    const auto before = [](const glm::vec3& a, const glm::vec3& b) {
        return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
    };
    std::multiset<glm::vec3, decltype(before)> loose_ends(lines.positions.begin(), lines.positions.end());
    for (const Part& part : parts) {
        if (part.mesh->topology != Topology::triangles) continue;
        for (const glm::vec3& corner : part.mesh->positions) loose_ends.erase(corner);
    }
    return double(loose_ends.size()) <= (1 - kLeastShareOnCorners) * double(lines.positions.size());
}

}  // namespace

void leave_out_edge_overlays(Model& model, const WarningHandler& on_warning) {
    std::map<const Mesh*, bool> verdicts;  // Many nodes may share a mesh.
    size_t lines = 0;
    for (Node& node : model.nodes) {
        if (std::ranges::none_of(node.parts, has_uncoloured_lines)) continue;
        const std::vector<Part> parts = node.parts;
        std::erase_if(node.parts, [&](const Part& part) {
            if (!has_uncoloured_lines(part)) return false;
            const auto [verdict, is_new] = verdicts.try_emplace(part.mesh.get());
            if (is_new) verdict->second = ends_on_corners(*part.mesh, parts);
            if (is_new && verdict->second) lines += part.mesh->positions.size() / 2;
            return verdict->second;
        });
    }
    if (lines > 0) {
        warn(
            on_warning,
            "{} uncoloured lines only trace the edges of their mesh, and are left out; give them a colour to keep them",
            lines);
    }
}

}  // namespace dewdrop
