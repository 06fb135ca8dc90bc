#include "shading/terrain_mesh.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <tbb/parallel_for.h>

#include "core/fail.hpp"
#include "scene/mesh/mesh_editing.hpp"
#include "scene/terrain/terrain.hpp"
#include "scene/textures/mean_color.hpp"
#include "shading/terrain_cover.h"

namespace dewdrop::shading {
namespace {

constexpr size_t kMostTracedCells = size_t{2048} * 2048;

struct GroundVertex {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec3 color;
    uint32_t main_layer;
};

class GroundPainter {
public:
    explicit GroundPainter(const Terrain& terrain) : terrain_(terrain), layers_(layers_of(terrain)) {
        for (const TerrainLayer& layer : layers_)
            means_.push_back(glm::max(mean_color(layer.material->color_texture), 1e-3f));
    }

    /// `spacing` is in metres between vertices.
    GroundVertex vertex_at(const glm::dvec2& place, double spacing) const {
        GroundVertex vertex{{place.x, height_at(terrain_, place.x, place.y), place.y},
                            normal_at(terrain_, place.x, place.y, spacing),
                            glm::vec3(0),
                            0};
        const float slope = glm::degrees(std::acos(std::min(vertex.normal.y, 1.0f)));
        const float patches = shading::patchiness(place, spacing);
        float uncovered = 1;
        float largest = 0;
        for (size_t index = layers_.size(); index-- > 0;) {
            const TerrainLayer& layer = layers_[index];
            const auto cover = [](const Band& band, float value, float raggedness) {
                return shading::band_cover({band.low, band.high, band.fade}, value, raggedness);
            };
            const float share =
                uncovered * (index == 0 ? 1
                                        : cover(layer.height, vertex.position.y, patches) *
                                              cover(layer.slope, slope, -patches) * mask_at(layer, place));
            uncovered -= share;
            const bool is_textured = layer.material->color_texture.image || layer.material->normal_texture.image;
            vertex.color += share * means_[index] * glm::vec3(layer.material->color) *
                            (is_textured ? shading::patch_brightness(patches) : 1);
            if (share > largest) std::tie(largest, vertex.main_layer) = std::pair(share, index);
        }
        return vertex;
    }

    /// Textures are projected along `axis`.
    void add_vertex(Mesh& mesh, const GroundVertex& vertex, uint32_t layer, int axis) const {
        const glm::vec3& place = vertex.position;
        mesh.positions.push_back(place);
        mesh.normals.push_back(vertex.normal);
        mesh.colors.emplace_back(vertex.color / means_[layer], 1);
        mesh.uvs[0].push_back(glm::vec2(axis == 0 ? place.z : place.x, axis == 1 ? place.z : -place.y) /
                              layers_[layer].tile);
    }

    Material material_of(uint32_t layer) const {
        const Material& source = *layers_[layer].material;
        return {.color = glm::vec4(1),
                .color_texture = source.color_texture,
                .metallic = source.metallic,
                .roughness = source.roughness,
                .normal_texture = source.normal_texture,
                .normal_scale = source.normal_scale,
                .ior = source.ior,
                .specular = source.specular};
    }

private:
    float mask_at(const TerrainLayer& layer, const glm::dvec2& place) const {
        if (!layer.mask) return 1;
        const glm::dvec2 size(layer.mask->width, layer.mask->height);
        const glm::uvec2 texel = glm::clamp((place / terrain_.size + 0.5) * size, glm::dvec2(0), size - 1.0);
        return layer.mask->rgba.at(4 * (size_t{texel.y} * layer.mask->width + texel.x) + layer.mask_channel) / 255.0f;
    }

    const Terrain& terrain_;
    std::vector<TerrainLayer> layers_;
    std::vector<glm::vec3> means_;
};

/// The cells that share a layer and an axis of projection.
struct GroundPart {
    Mesh mesh;
    std::array<std::vector<uint32_t>, 2> numbers;  ///< In the mesh, of the vertices of the latest even and odd rows,
    std::array<std::vector<uint32_t>, 2> rows;     ///< and which rows those were.
};

}  // namespace

DrawableList drawables_of(const Terrain& terrain, const WarningHandler& on_warning) {
    validate(terrain);
    const glm::uvec2 last = terrain.samples - 1u;
    const auto stride = uint32_t(std::ceil(std::sqrt(double(last.x) * last.y / kMostTracedCells)));
    if (stride > 1)
        warn(on_warning, "the terrain has over {} cells, so one sample in {} each way is traced", kMostTracedCells,
             stride);
    const glm::uvec2 count = (last + stride - 1u) / stride + 1u;
    const glm::dvec2 spacing = terrain.size / glm::dvec2(last);

    const GroundPainter painter(terrain);
    std::vector<GroundVertex> vertices(size_t{count.x} * count.y);
    tbb::parallel_for(size_t{0}, vertices.size(), [&](size_t index) {
        const glm::dvec2 sample = glm::min(glm::uvec2(index % count.x, index / count.x) * stride, last);
        vertices[index] =
            painter.vertex_at(sample * spacing - terrain.size / 2.0, stride * std::min(spacing.x, spacing.y));
    });

    std::map<std::pair<uint32_t, int>, GroundPart> parts;
    for (size_t cell = 0; cell < size_t{count.x - 1} * (count.y - 1); ++cell) {
        const glm::uvec2 first(cell % (count.x - 1), cell / (count.x - 1));
        const GroundVertex& corner = vertices[size_t{first.y} * count.x + first.x];
        const glm::vec3 facing = glm::abs(corner.normal);
        const int axis = facing.y >= std::max(facing.x, facing.z) ? 1 : facing.x > facing.z ? 0 : 2;
        GroundPart& part = parts[{corner.main_layer, axis}];
        for (const glm::uvec2& step : {glm::uvec2(0, 0), {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}}) {
            const glm::uvec2 place = first + step;
            part.numbers[place.y % 2].resize(count.x);
            part.rows[place.y % 2].resize(count.x, UINT32_MAX);
            uint32_t& number = part.numbers[place.y % 2][place.x];
            if (std::exchange(part.rows[place.y % 2][place.x], place.y) != place.y) {
                number = part.mesh.positions.size();
                painter.add_vertex(part.mesh, vertices[size_t{place.y} * count.x + place.x], corner.main_layer, axis);
            }
            part.mesh.indices.push_back(number);
        }
    }

    DrawableList drawables;
    for (auto& [key, part] : parts) {
        const auto material = std::make_shared<const Material>(painter.material_of(key.first));
        drawables.push_back(std::make_shared<const Drawable>(
            Drawable{with_tangents_for(*material, std::make_shared<const Mesh>(std::move(part.mesh))),
                     material,
                     nullptr,
                     {glm::dmat4x3(1)},
                     "terrain",
                     terrain.object_id}));
    }
    return drawables;
}

}  // namespace dewdrop::shading
