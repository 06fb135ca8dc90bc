#include "render/lighting/area_lights.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/color.hpp"
#include "scene/deform.hpp"
#include "scene/mean_color.hpp"

namespace dewdrop::render {
namespace {

constexpr size_t kMostPatches = 32;
constexpr int kSamplesPerSurface = 1024;

/// A small share of an emissive surface.
struct Glow {
    glm::dvec3 position;
    glm::dvec3 normal;
    glm::dvec3 intensity;  ///< Radiance times area.

    double weight() const { return luminance(intensity); }
};

/// Adds points that are spread evenly over one copy of a mesh.
void sample_surface(const Drawable& drawable, std::span<const glm::vec3> positions, const glm::dmat4x3& transform,
                    const glm::dvec3& radiance, std::vector<Glow>& glows) {
    const Mesh& mesh = *drawable.mesh;
    const auto corner = [&](size_t triangle, size_t side) {
        return transform * glm::dvec4(positions[mesh.indices[3 * triangle + side]], 1);
    };
    const double half = glm::determinant(glm::dmat3(transform)) < 0 ? -0.5 : 0.5;
    const auto area_vector = [&](size_t triangle) {
        return half * glm::cross(corner(triangle, 1) - corner(triangle, 0), corner(triangle, 2) - corner(triangle, 0));
    };
    std::vector<double> areas_so_far(mesh.triangle_count());
    double area = 0;
    glm::dvec3 net_area(0);
    for (size_t triangle = 0; triangle < areas_so_far.size(); ++triangle) {
        areas_so_far[triangle] = area += glm::length(area_vector(triangle));
        net_area += area_vector(triangle);
    }
    if (!std::isnormal(area)) return;
    // What the back of a closed surface gives off stays inside it.
    constexpr double kLeastOpening = 0.01;
    const bool has_back = drawable.material->double_sided && glm::length(net_area) > kLeastOpening * area;
    for (int sample = 0; sample < kSamplesPerSurface; ++sample) {
        constexpr glm::dvec2 kPlasticSteps(0.7548776662, 0.5698402910);
        const size_t triangle =
            std::ranges::upper_bound(areas_so_far, (sample + 0.5) / kSamplesPerSurface * area) - areas_so_far.begin();
        glm::dvec2 place = glm::fract(0.5 + double(sample) * kPlasticSteps);
        if (place.x + place.y > 1) place = 1.0 - place;
        const Glow glow{corner(triangle, 0) * (1 - place.x - place.y) + corner(triangle, 1) * place.x +
                            corner(triangle, 2) * place.y,
                        glm::normalize(area_vector(triangle)), radiance * (area / kSamplesPerSurface)};
        glows.push_back(glow);
        if (has_back) glows.push_back({glow.position, -glow.normal, glow.intensity});
    }
}

std::vector<Glow> glows_of(const DrawableList& surfaces) {
    std::vector<Glow> glows;
    for (const auto& drawable : surfaces) {
        const Material& material = *drawable->material;
        const glm::vec3 radiance = glm::max(material.emission, 0.0f) * mean_color(material.emission_texture);
        if (!std::isnormal(luminance(radiance))) continue;
        const std::vector<glm::vec3> positions =
            drawable->pose ? deform_positions(*drawable->mesh, *drawable->pose) : drawable->mesh->positions;
        for (const glm::dmat4x3& transform : drawable->transforms)
            sample_surface(*drawable, positions, transform, radiance, glows);
    }
    return glows;
}

/// Glows that one light stands for, and the way in which they differ most.
class GlowPatch {
public:
    /// A distance of `size` metres counts as much as a turn of about 60 degrees.
    GlowPatch(std::span<Glow> glows, double size) : glows_(glows), size_(size) {
        double weight = 0;
        for (const Glow& glow : glows) weight += glow.weight();
        for (const Glow& glow : glows) {
            center_ += glow.position * (glow.weight() / weight);
            facing_ += glow.normal * (glow.weight() / weight);
        }
        for (int axis = 0; axis < kAxes; ++axis) {
            double spread = 0;
            for (const Glow& glow : glows) spread += glow.weight() * offset(glow, axis) * offset(glow, axis);
            if (spread > spread_) std::tie(spread_, widest_axis_) = std::pair(spread, axis);
        }
    }

    double spread() const { return spread_; }

    /// Returns the other half, or nothing if all of its glows are alike.
    std::optional<GlowPatch> split() {
        const auto middle = std::partition(glows_.begin(), glows_.end(),
                                           [&](const Glow& glow) { return offset(glow, widest_axis_) > 0; });
        if (middle == glows_.begin() || middle == glows_.end()) return std::nullopt;
        const GlowPatch other({middle, glows_.end()}, size_);
        *this = GlowPatch({glows_.begin(), middle}, size_);
        return other;
    }

    /// It stands clear of the patch, which would otherwise shade it and may bulge between its glows.
    Light light() const {
        constexpr double kClearance = 1e-3;
        const glm::dvec3 normal = glm::length(facing_) > kClearance ? glm::normalize(facing_) : glows_[0].normal;
        glm::dvec3 intensity(0);
        double ahead = 0;
        for (const Glow& glow : glows_) {
            intensity += glow.intensity;
            ahead = std::max(ahead, glm::dot(glow.position - center_, normal));
        }
        return {.type = LightType::spot,
                .color = intensity,
                .position = center_ + normal * (2 * ahead + kClearance * size_),
                .direction = normal,
                .outer_angle = 90};
    }

private:
    static constexpr int kAxes = 6;

    double offset(const Glow& glow, int axis) const {
        return axis < 3 ? (glow.position - center_)[axis] / size_ : (glow.normal - facing_)[axis - 3];
    }

    std::span<Glow> glows_;
    double size_;
    glm::dvec3 center_{0};
    glm::dvec3 facing_{0};
    double spread_ = 0;
    int widest_axis_ = 0;
};

std::vector<Light> lights_of(std::vector<Glow> glows) {
    Bounds bounds;
    for (const Glow& glow : glows) bounds.include(glow.position);
    if (glows.empty() || bounds.size() == glm::dvec3(0)) return {};
    std::vector<GlowPatch> patches{{glows, glm::length(bounds.size())}};
    while (patches.size() < kMostPatches) {
        const std::optional<GlowPatch> half = std::ranges::max_element(patches, {}, &GlowPatch::spread)->split();
        if (!half) break;
        patches.push_back(*half);
    }
    std::vector<Light> lights(patches.size());
    std::ranges::transform(patches, lights.begin(), &GlowPatch::light);
    return lights;
}

}  // namespace

std::span<const Light> AreaLights::lights_for(const std::shared_ptr<const DrawableList>& drawables) {
    if (!drawables) return {};
    if (std::exchange(drawables_, drawables) == drawables) return lights_;
    DrawableList surfaces;
    size_t copies = 0;
    for (const auto& drawable : *drawables) {
        if (drawable->material->unlit || drawable->material->emission == glm::vec3(0)) continue;
        surfaces.push_back(drawable);
        copies += drawable->transforms.size();
    }
    if (copies > kMostSurfaces) surfaces.clear();
    if (surfaces != surfaces_) lights_ = lights_of(glows_of(surfaces));
    surfaces_ = std::move(surfaces);
    return lights_;
}

}  // namespace dewdrop::render
