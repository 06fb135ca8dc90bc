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

/// A variant names parts by their places in a node, so those after the one that goes are renumbered.
void erase_part(Model& model, uint32_t node, uint32_t part) {
    model.nodes[node].parts.erase(model.nodes[node].parts.begin() + part);
    for (Variant& variant : model.variants) {
        for (Variant::Change& change : variant.changes) {
            if (change.node == node && change.part > part) --change.part;
        }
    }
}

}  // namespace

void leave_out_edge_overlays(Model& model, const WarningHandler& on_warning) {
    std::map<std::shared_ptr<const Mesh>, bool> verdicts;  // Many nodes may share a mesh.
    size_t lines = 0;
    std::set<std::pair<uint32_t, uint32_t>> varied;  // A variant may colour them.
    for (const Variant& variant : model.variants) {
        for (const Variant::Change& change : variant.changes) varied.emplace(change.node, change.part);
    }
    for (uint32_t node = 0; node < model.nodes.size(); ++node) {
        const std::vector<Part>& parts = model.nodes[node].parts;
        for (uint32_t part = parts.size(); part-- > 0;) {
            if (!has_uncoloured_lines(parts[part]) || varied.contains({node, part})) continue;
            const std::shared_ptr<const Mesh>& mesh = parts[part].mesh;
            const auto [verdict, is_new] = verdicts.try_emplace(mesh);
            if (is_new) verdict->second = ends_on_corners(*mesh, parts);
            if (is_new && verdict->second) lines += mesh->positions.size() / 2;
            if (verdict->second) erase_part(model, node, part);
        }
    }
    if (lines > 0) {
        warn(
            on_warning,
            "{} uncoloured lines only trace the edges of their mesh, and are left out; give them a colour to keep them",
            lines);
    }
}

}  // namespace dewdrop
