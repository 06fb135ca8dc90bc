#include "trace/scene/point_meshes.hpp"

#include <algorithm>
#include <numbers>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "scene/animation/deform.hpp"
#include "trace/checks.hpp"

namespace dewdrop::trace {
namespace {

using PreciseCamera = shading::precise::CameraModel;

bool has_points_or_lines(const std::shared_ptr<const Drawable>& drawable) {
    return drawable && drawable->mesh && drawable->mesh->topology != Topology::triangles;
}

bool is_same_view(const PreciseCamera& one, const PreciseCamera& other) {
    return one.type == other.type && one.position == other.position && one.axes == other.axes &&
           one.focal_length == other.focal_length;
}

/// Opaque and with no shader, as in real time. The colour of an unlit one has moved to the vertices.
std::shared_ptr<const Material> material_for_strokes(Material material, bool has_normals) {
    material.double_sided = true;
    material.transmission = 0;
    material.shader = nullptr;
    material.normal_texture = material.clearcoat_normal_texture = {};
    if (material.alpha_mode == AlphaMode::blend) {
        material.alpha_mode = AlphaMode::mask;
        material.alpha_cutoff = std::numeric_limits<float>::min();
    }
    if (!has_normals && !material.unlit) {
        material.unlit = true;
        material.color = {1, 1, 1, material.color.a};
    }
    return std::make_shared<const Material>(std::move(material));
}

/// Makes the triangles for one copy, about that copy's origin and along the world's axes.
class StrokeMesher {
public:
    StrokeMesher(const Mesh& source, const Material& material, const glm::dmat4x3& transform,
                 const PreciseCamera& camera)
        : source_(source),
          material_(material),
          camera_(camera),
          linear_(transform),
          to_normals_(glm::cross(linear_[1], linear_[2]), glm::cross(linear_[2], linear_[0]),
                      glm::cross(linear_[0], linear_[1])),
          eye_(camera.position - transform[3]),
          is_lines_(source.topology == Topology::lines) {}

    Mesh build() && {
        for (first_ = 0; first_ < source_.positions.size(); first_ = last_ + 1) {
            last_ = first_ + (is_lines_ ? 1 : 0);
            add_piece(end_at(0), end_at(1));
        }
        return std::move(mesh_);
    }

private:
    struct End {
        double share;  ///< Of the way along the line.
        glm::dvec3 position;
        glm::dvec3 to_viewer;  ///< The normal of the plane in which a circle looks round.
        double pixel;          ///< Metres.
        double radius;
    };

    static glm::dvec3 unit_or(const glm::dvec3& vector, const glm::dvec3& fallback) {
        const double length = glm::length(vector);
        return length > 0 ? vector / length : fallback;
    }

    glm::dvec3 sight_to(const glm::dvec3& position) const {
        return camera_.type == shading::kParallelCamera ? camera_.axes[2] : position - eye_;
    }

    End end_at(double share) const {
        const glm::dvec3 position =
            linear_ * glm::mix(glm::dvec3(source_.positions[first_]), glm::dvec3(source_.positions[last_]), share);
        const glm::dvec3 sight = sight_to(position), forward = camera_.axes[2];
        const glm::dvec3 facing = sees_around(camera_) ? unit_or(sight, forward) : forward;
        const double pixel = std::abs(glm::dot(sight, facing)) / camera_.focal_length.y;
        const double size = is_lines_ ? material_.line_width : material_.point_size;
        // A point has at least a pixel's area.
        const double least = pixel * (is_lines_ ? 1 : 2 * std::numbers::inv_sqrtpi);
        return {share, position, -facing, pixel,
                std::max(material_.size_unit == SizeUnit::metres ? size : size * pixel, least) / 2};
    }

    /// A ribbon's width is linear in its length, so one that passes the camera is cut into pieces.
    void add_piece(const End& start, const End& end) {
        constexpr double kTolerance = 0.05, kShortest = 1e-5;
        if (is_lines_ && end.share - start.share > kShortest) {
            const End middle = end_at((start.share + end.share) / 2);
            if (std::abs(start.radius + end.radius - 2 * middle.radius) > 2 * kTolerance * middle.radius) {
                add_piece(start, middle);
                add_piece(middle, end);
                return;
            }
        }
        add_outline(start, end);
    }

    /// Half of a polygon about each end. It has the area of a point's disc, or the width of a line.
    void add_outline(const End& start, const End& end) {
        constexpr double kMostQuarterSides = 16;
        const double pixels =
            2 * std::max(start.radius, end.radius) / std::max(std::min(start.pixel, end.pixel), 1e-30);
        const auto sides = 4 * uint32_t(std::clamp(std::ceil(std::sqrt(pixels) / 1.5), 1.0, kMostQuarterSides));
        const double step = 2 * std::numbers::pi / sides;
        const double widening = is_lines_ ? 1 / std::cos(step / 2) : std::sqrt(step / std::sin(step));
        const glm::dvec3 sideways = glm::cross(end.position - start.position, sight_to(start.position));

        const auto base = uint32_t(mesh_.positions.size());
        for (uint32_t corner = 0; corner < sides; ++corner) {
            const double angle = (corner + 0.5) * step;
            const End& own = std::cos(angle) > 0 ? end : start;
            const glm::dvec3 level = unit_or(glm::cross(own.to_viewer, camera_.axes[1]), camera_.axes[0]);
            const glm::dvec3 along = unit_or(glm::cross(sideways, own.to_viewer), level);
            const glm::dvec3 outward = along * std::cos(angle) + glm::cross(own.to_viewer, along) * std::sin(angle);
            // A little nearer, so that it shows on a surface that it lies in.
            constexpr double kLift = 0.1;
            add_vertex(own, own.position + outward * (own.radius * widening) + own.to_viewer * (kLift * own.pixel));
            if (corner >= 2) mesh_.indices.insert(mesh_.indices.end(), {base, base + corner - 1, base + corner});
        }
    }

    void add_vertex(const End& end, const glm::dvec3& position) {
        const auto blend = [&](const auto& values) {
            return glm::mix(values[first_], values[last_], float(end.share));
        };
        mesh_.positions.emplace_back(position);
        for (size_t set = 0; set < source_.uvs.size(); ++set) {
            if (!source_.uvs[set].empty()) mesh_.uvs[set].push_back(blend(source_.uvs[set]));
        }
        glm::vec4 color = source_.colors.empty() ? glm::vec4(1) : blend(source_.colors);
        if (!source_.normals.empty()) {
            const glm::dvec3 normal = unit_or(to_normals_ * glm::dvec3(blend(source_.normals)), end.to_viewer);
            mesh_.normals.emplace_back(glm::dot(normal, sight_to(end.position)) > 0 ? -normal : normal);
        } else if (!material_.unlit) {
            color = {glm::vec3(color * material_.color) + material_.emission, color.a};
        }
        mesh_.colors.push_back(color);
    }

    const Mesh& source_;
    const Material& material_;
    const PreciseCamera& camera_;
    glm::dmat3 linear_;
    glm::dmat3 to_normals_;
    glm::dvec3 eye_;
    bool is_lines_;
    size_t first_ = 0;  ///< These two are the vertices of the point or line at hand.
    size_t last_ = 0;
    Mesh mesh_;
};

void add_stroke_meshes(const Drawable& drawable, const PreciseCamera& camera, DrawableList& list) {
    const Material& material = *drawable.material;
    if (!(material.point_size > 0 && material.line_width > 0 &&
          std::isfinite(material.point_size + material.line_width)))
        fail("material \"{}\" needs a point size and a line width above 0", material.name);
    const Mesh posed = drawable.pose ? deform(*drawable.mesh, *drawable.pose) : Mesh();
    const Mesh& source = drawable.pose ? posed : *drawable.mesh;
    const auto flat = material_for_strokes(material, !source.normals.empty());
    for (uint32_t copy = 0; copy < drawable.transforms.size(); ++copy) {
        glm::dmat4x3 placement(1);
        placement[3] = drawable.transforms[copy][3];
        list.push_back(std::make_shared<const Drawable>(Drawable{
            .mesh =
                std::make_shared<const Mesh>(StrokeMesher(source, material, drawable.transforms[copy], camera).build()),
            .material = flat,
            .transforms = {placement},
            .name = drawable.name,
            .object_id = drawable.object_id + (drawable.id_per_copy ? copy : 0),
            .labels = drawable.labels.empty() ? std::vector<Label>() : std::vector{drawable.label_of(copy)}}));
    }
}

std::shared_ptr<const DrawableList> with_stroke_meshes(const DrawableList& drawables, const PreciseCamera& camera) {
    // Of small strokes, with their share of a tree; and of a mesh with none.
    constexpr double kBytesPerVertex = 700, kBytesPerCopy = 2000;
    check_drawables(drawables);
    double bytes = 0;
    for (const auto& drawable : drawables) {
        if (has_points_or_lines(drawable))
            bytes += (kBytesPerCopy + kBytesPerVertex * drawable->mesh->positions.size()) * drawable->transforms.size();
    }
    check_memory(bytes, "tracing the points and lines", "use fewer, or draw them in real time");
    DrawableList list;
    for (const auto& drawable : drawables) {
        if (has_points_or_lines(drawable)) {
            add_stroke_meshes(*drawable, camera, list);
        } else {
            list.push_back(drawable);
        }
    }
    return std::make_shared<const DrawableList>(std::move(list));
}

}  // namespace

std::shared_ptr<const DrawableList> PointMeshes::in_place_of(const std::shared_ptr<const DrawableList>& drawables,
                                                             const PreciseCamera& camera) {
    if (drawables == source_ && (result_ == source_ || is_same_view(camera, camera_))) return result_;
    const bool has_any = drawables && std::ranges::any_of(*drawables, has_points_or_lines);
    result_ = has_any ? with_stroke_meshes(*drawables, camera) : drawables;
    source_ = drawables;
    camera_ = camera;
    return result_;
}

}  // namespace dewdrop::trace
