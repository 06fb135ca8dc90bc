#include "io/back_to_back.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <span>

#include "io/import/row_numbers.hpp"
#include "scene/animation/clips.hpp"
#include "scene/mesh/mesh_editing.hpp"
#include "scene/unit_vector.hpp"

namespace dewdrop {
namespace {

constexpr size_t kMaxTrianglesInOnePlace = 4'000'000;  ///< More are a scan, whose load this would slow for nothing.
constexpr size_t kMaxFacesSearched = 64;               ///< Around one corner.
constexpr float kOppositeCosine = -0.999f;

struct PartOfNode {
    size_t node;
    Part part;

    bool has_uniform_look() const {
        return part.mesh->colors.empty() && part.mesh->uvs[0].empty() && part.material->alpha_mode != AlphaMode::blend;
    }
};

enum class Twin : uint8_t { none, in_another_node, in_its_node };

glm::vec3 area_of_triangle(const Mesh& mesh, size_t triangle) {
    const auto at = [&](size_t corner) { return mesh.positions[mesh.indices[3 * triangle + corner]]; };
    return glm::cross(at(1) - at(0), at(2) - at(0));
}

/// Finds the triangles that have, at each of their corners, a triangle of another look that faces the other way.
/// Corners are compared, not whole triangles, since the two sides of a polygon may be cut up differently.
class TwinFinder {
public:
    explicit TwinFinder(std::span<const PartOfNode> parts) : parts_(parts) {
        std::vector<glm::vec3> positions;
        for (uint32_t part = 0; part < parts.size(); ++part) {
            const Mesh& mesh = *parts[part].part.mesh;
            const glm::uvec3 first(positions.size());
            for (size_t i = 0; i < mesh.triangle_count(); ++i) {
                const glm::uvec3 corners(mesh.indices[3 * i], mesh.indices[3 * i + 1], mesh.indices[3 * i + 2]);
                faces_.push_back({first + corners, unit_or(area_of_triangle(mesh, i), glm::vec3(0)), part});
            }
            for (const glm::vec3& position : mesh.positions) positions.push_back(position + 0.0f);  // No -0.
        }
        list_faces_around(RowNumbers(positions.size(), [&](size_t i) { return bytes_at(positions[i]); }));
    }

    /// For each part, for each triangle.
    std::vector<std::vector<Twin>> find() const {
        std::vector<std::vector<Twin>> twins(parts_.size());
        for (const Face& face : faces_) {
            std::optional<Twin> twin;
            for (int corner = 0; corner < 3 && twin != Twin::none; ++corner) {
                const uint32_t place = face.corners[corner];
                if (starts_[place + 1] - starts_[place] > kMaxFacesSearched) continue;  // The rim of a fan decides.
                twin = std::min(twin.value_or(Twin::in_its_node), twin_at(place, face));
            }
            twins[face.part].push_back(twin.value_or(Twin::none));
        }
        return twins;
    }

private:
    struct Face {
        glm::uvec3 corners;
        glm::vec3 normal;
        uint32_t part;
    };

    void list_faces_around(const RowNumbers& places) {
        starts_.resize(places.firsts.size() + 1);
        for (Face& face : faces_) {
            for (int i = 0; i < 3; ++i) ++starts_[face.corners[i] = places.numbers[face.corners[i]]];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        around_.resize(3 * faces_.size());
        for (uint32_t face = 0; face < faces_.size(); ++face) {
            for (int i = 0; i < 3; ++i) around_[--starts_[faces_[face].corners[i]]] = face;
        }
    }

    Twin twin_at(uint32_t place, const Face& face) const {
        const PartOfNode& own = parts_[face.part];
        const auto all = std::span(around_).subspan(starts_[place], starts_[place + 1] - starts_[place]);
        Twin twin = Twin::none;
        for (const uint32_t index : all) {
            if (glm::dot(face.normal, faces_[index].normal) > kOppositeCosine) continue;
            const PartOfNode& other = parts_[faces_[index].part];
            if (other.part.material == own.part.material && own.has_uniform_look() && other.has_uniform_look())
                continue;
            twin = std::max(twin, other.node == own.node ? Twin::in_its_node : Twin::in_another_node);
        }
        return twin;
    }

    std::span<const PartOfNode> parts_;
    std::vector<Face> faces_;
    std::vector<uint32_t> starts_;  ///< For each place, into `around_`.
    std::vector<uint32_t> around_;
};

/// Whether the twinned triangles are where a solid touches another, and close it. They are never seen.
bool twins_close_a_solid(const Mesh& mesh, std::span<const Twin> twins) {
    constexpr double kRounding = 1e-4;
    glm::dvec3 all(0), twinned(0);
    for (size_t i = 0; i < twins.size(); ++i) {
        all += area_of_triangle(mesh, i);
        if (twins[i] == Twin::in_its_node) twinned += area_of_triangle(mesh, i);
    }
    return glm::length(all) < kRounding * glm::length(twinned);
}

std::shared_ptr<const Mesh> triangles_where(Mesh mesh, std::span<const Twin> twins, bool is_twinned) {
    std::vector<uint32_t> corners;
    for (size_t i = 0; i < mesh.indices.size(); ++i) {
        if ((twins[i / 3] == Twin::in_its_node) == is_twinned) corners.push_back(mesh.indices[i]);
    }
    RowNumbers used(corners.size(), [&](size_t i) { return bytes_at(corners[i]); });
    for (uint32_t& first : used.firsts) first = corners[first];
    select_vertices(mesh, used.firsts);
    mesh.indices = std::move(used.numbers);
    return std::make_shared<const Mesh>(std::move(mesh));
}

class SideSeparator {
public:
    /// What takes the place of each of these parts, which all lie in one space.
    const std::vector<std::vector<Part>>& replacements(std::span<const PartOfNode> parts) {
        // Many nodes may place the same meshes.
        std::vector<std::tuple<const Mesh*, const Material*, size_t>> key;
        for (const auto& [node, part] : parts)
            key.emplace_back(part.mesh.get(), part.material.get(), node - parts[0].node);
        std::vector<std::vector<Part>>& result = known_[key];
        if (!result.empty()) return result;

        size_t triangles = 0;
        bool may_differ = false, has_backs = false;
        for (const PartOfNode& entry : parts) {
            result.push_back({entry.part});
            originals_.push_back(entry.part);
            triangles += entry.part.mesh->triangle_count();
            may_differ |= !entry.has_uniform_look() || entry.part.material != parts[0].part.material;
            has_backs |= entry.part.material->double_sided;
        }
        if (!may_differ || !has_backs || triangles > kMaxTrianglesInOnePlace) return result;
        const std::vector<std::vector<Twin>> twins = TwinFinder(parts).find();
        for (size_t i = 0; i < parts.size(); ++i) result[i] = separated(parts[i].part, twins[i]);
        return result;
    }

private:
    std::vector<Part> separated(const Part& part, std::span<const Twin> twins) {
        if (!part.material->double_sided || twins.empty()) return {part};
        if (std::ranges::count(twins, Twin::none) == 0) return {{part.mesh, single_sided(part.material)}};
        if (std::ranges::count(twins, Twin::in_its_node) == 0 || twins_close_a_solid(*part.mesh, twins)) return {part};
        return {{triangles_where(*part.mesh, twins, false), part.material},
                {triangles_where(*part.mesh, twins, true), single_sided(part.material)}};
    }

    std::shared_ptr<const Material> single_sided(const std::shared_ptr<const Material>& material) {
        auto& copy = single_sided_[material];
        if (!copy) copy = std::make_shared<Material>(*material);
        copy->double_sided = false;
        return copy;
    }

    std::map<std::vector<std::tuple<const Mesh*, const Material*, size_t>>, std::vector<std::vector<Part>>> known_;
    std::vector<Part> originals_;  ///< So that no address in those keys is used again.
    std::map<std::shared_ptr<const Material>, std::shared_ptr<Material>> single_sided_;
};

}  // namespace

void separate_back_to_back_faces(Model& model) {
    const std::vector<glm::dmat4> matrices = node_matrices(model, rest_pose(model));
    std::map<std::string_view, std::vector<PartOfNode>> by_space;
    // A variant names parts by their places in a node.
    std::vector<bool> has_variants(model.nodes.size());
    for (const Variant& variant : model.variants) {
        for (const Variant::Change& change : variant.changes) has_variants[change.node] = true;
    }
    for (size_t node = 0; node < model.nodes.size(); ++node) {
        if (has_variants[node] || !model.nodes[node].visible) continue;
        for (Part& part : model.nodes[node].parts)
            by_space[bytes_at(matrices[node])].push_back({node, std::move(part)});
        model.nodes[node].parts.clear();
    }
    SideSeparator separator;
    for (const auto& [space, parts] : by_space) {
        const std::vector<std::vector<Part>>& replacements = separator.replacements(parts);
        for (size_t i = 0; i < parts.size(); ++i)
            std::ranges::copy(replacements[i], std::back_inserter(model.nodes[parts[i].node].parts));
    }
}

}  // namespace dewdrop
