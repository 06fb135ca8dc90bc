#include "io/assimp/worker/far_coordinates.hpp"

#include <algorithm>
#include <charconv>

#include "core/fail.hpp"
#include "io/assimp/worker/conversions.hpp"
#include "io/local_origin.hpp"

namespace dewdrop {
namespace {

constexpr std::string_view kOriginMark = "$origin ";

bool has_far_node(const aiNode& node) {
    return largest_magnitude(matrix_of(node.mTransformation)[3]) > kFarCoordinate ||
           std::ranges::any_of(listed(node.mChildren, node.mNumChildren),
                               [](const aiNode* child) { return has_far_node(*child); });
}

}  // namespace

bool is_far(std::span<const glm::vec3> positions) {
    constexpr double kFloatSteps = 0x1p24, kFineEnough = 1e5;  // Steps across the shape.
    Bounds bounds;
    for (const glm::vec3& position : positions) bounds.include(position);
    return local_origin(bounds) != glm::dvec3(0) &&
           largest_magnitude(bounds.center()) / kFloatSteps > largest_magnitude(bounds.size()) / kFineEnough;
}

bool has_far_coordinates(const aiScene& scene) {
    return has_far_node(*scene.mRootNode) ||
           std::ranges::any_of(listed(scene.mMeshes, scene.mNumMeshes), [](const aiMesh* mesh) {
               const auto vertices = listed(mesh->mVertices, mesh->mNumVertices);
               return !vertices.empty() && largest_magnitude(vector_of(vertices[0])) > kFarCoordinate;
           });
}

std::string name_prefix_for(const glm::dvec3& origin) {
    return fmt::format("{}{} {} {};", kOriginMark, origin.x, origin.y, origin.z);
}

glm::dvec3 take_origin(std::string& name) {
    const size_t end = name.find(';');
    if (!name.starts_with(kOriginMark) || end == std::string::npos) return glm::dvec3(0);
    const std::vector<double> origin = numbers_in(name.substr(kOriginMark.size(), end - kOriginMark.size()));
    name.erase(0, end + 1);
    return {origin.at(0), origin.at(1), origin.at(2)};
}

std::vector<double> numbers_in(std::string_view text) {
    constexpr std::string_view kBetween = " ,+\t\r\n";
    std::vector<double> numbers;
    for (size_t next = 0; (next = text.find_first_not_of(kBetween, next)) != std::string_view::npos;) {
        const auto [end, error] = std::from_chars(&text[next], text.end(), numbers.emplace_back());
        if (error != std::errc()) fail("it is damaged: \"{:.20}\" is not a number", text.substr(next));
        next = end - text.begin();
    }
    return numbers;
}

glm::dvec3 localize_positions(std::span<double> coordinates) {
    Bounds bounds;
    for (size_t i = 0; i + 2 < coordinates.size(); i += 3)
        bounds.include(glm::dvec3(coordinates[i], coordinates[i + 1], coordinates[i + 2]));
    const glm::dvec3 origin = local_origin(bounds);
    for (size_t i = 0; i < coordinates.size(); ++i) coordinates[i] -= origin[static_cast<int>(i % 3)];
    return origin;
}

}  // namespace dewdrop
