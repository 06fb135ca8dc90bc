#include "batch/scene/resident_bodies.hpp"

#include <algorithm>
#include <bit>

#include <tbb/parallel_for_each.h>

#include "batch/scene/emitters.hpp"
#include "core/fail.hpp"

namespace dewdrop::batch {
namespace {

static_assert(sizeof(ShapePart) % 16 == 0 && sizeof(GpuBody) % 8 == 0 && sizeof(RayInstance) == 64);
static_assert(kFeatureMapsShift + shading::kMapCount <= 32);

/// In all of the shapes. Each takes about 80 bytes on the device, and a microsecond to build.
constexpr size_t kMostTriangles = 1 << 25;

/// From a body's shape to the world. It is that of the first mesh, so that copies of any size share a shape.
glm::dmat4 shape_space(const std::vector<Member>& members, const glm::dmat4& frame) {
    if (members.empty()) return frame;
    const glm::dmat3 axes(members[0].to_world);
    const double longest = std::max({length(axes[0]), length(axes[1]), length(axes[2])});
    const double thinnest = members.size() == 1 ? 1e-9 : 1e-2;
    return std::abs(determinant(axes)) > thinnest * longest * longest * longest ? members[0].to_world : frame;
}

std::vector<Piece> pieces_of(const std::vector<Member>& members, const glm::dmat4& space, const Layout& layout) {
    const glm::dmat4 to_shape = inverse(space);
    std::vector<Piece> pieces;
    for (const Member& member : members) {
        glm::mat4x3 matrix(to_shape * member.to_world);
        // Rounding must not tell equal shapes apart.
        constexpr float noise = 1e-9f;
        for (int column = 0; column < 4; ++column) matrix[column] *= step(noise, abs(matrix[column]));
        pieces.push_back({member.mesh, matrix, glows(*layout.materials[member.material])});
    }
    return pieces;
}

/// Cameras are mostly within larger scenery, where its detail levels would be built for nothing.
bool is_small(const std::vector<Piece>& pieces) {
    constexpr size_t most_triangles = 1 << 18;
    size_t triangles = 0;
    for (const Piece& piece : pieces) triangles += piece.mesh->triangle_count();
    return triangles <= most_triangles;
}

bool is_mirrored(const Piece& piece) {
    return determinant(glm::dmat3(glm::mat3(piece.to_shape))) < 0;
}

bool lets_rays_through(const Material& material) {
    return is_cut_out(material) || material.transmission > 0;
}

}  // namespace

ResidentBodies::ResidentBodies(gpu_scene::Resources& resources, const Layout& layout, const BatchOptions& options)
    : resources_(resources), device_(resources.device()) {
    resources.sweep();
    Shapes shapes;
    std::vector<GpuBody> bodies;
    std::vector<const Shapes::value_type*> shape_of_body;
    size_t triangles = 0;
    for (size_t body = 0; body < layout.members.size(); ++body) {
        const std::optional<uint32_t> pose = layout.poses[body];
        const glm::dmat4 frame = (pose ? layout.rest_poses[*pose] : Transform{layout.origin}).matrix();
        const glm::dmat4 space = pose ? shape_space(layout.members[body], frame) : frame;
        const auto [entry, is_new] = shapes.try_emplace(pieces_of(layout.members[body], space, layout));
        entry->second.has_detail_levels |= options.detail_error > 0 && (pose || is_small(entry->first));
        for (const Piece& piece : entry->first) triangles += is_new ? piece.mesh->triangle_count() : 0;
        shape_of_body.push_back(&*entry);
        bodies.push_back({.from_shape = glm::dmat4x3(inverse(frame) * space)});
    }
    if (triangles > kMostTriangles) {
        fail(
            "a batch holds at most {} triangles, and this scene has {}. Copies count once if they are among its "
            "`bodies`",
            kMostTriangles, triangles);
    }
    upload_materials(layout, options);
    upload_shapes(shapes);
    upload_bodies(layout, std::move(bodies), shape_of_body);
    if (!options.global_illumination) return;
    const Emitters emitters = emitters_of(layout);
    scene_.emitters = keep(device_.upload(emitters.triangles));
    scene_.emitter_count = emitters.triangles.size();
    scene_.emitter_density = emitters.density;
    if (!emitters.triangles.empty()) features_ |= kFeatureEmitters;
}

void ResidentBodies::upload_materials(const Layout& layout, const BatchOptions& options) {
    const auto upload = [&](const std::shared_ptr<const Material>& material) {
        const auto resident = resources_.materials().get(material);
        residents_.push_back(resident);
        features_ |= ((material->shader ? UINT32_MAX : resident->flags) & shading::kAllMaps) << kFeatureMapsShift;
        if ((resident->flags & shading::kMaterialFinished) != 0) features_ |= gpu_scene::kFeatureFinishes;
        if (lets_rays_through(*material)) features_ |= kFeatureCutOuts;
        return resident->record.address();
    };
    std::map<const Material*, uint32_t> first_slots;
    std::vector<MaterialSlot> slots;
    for (const auto& material : layout.materials) {
        const auto [first, is_new] = first_slots.try_emplace(material.get(), slots.size());
        if (!is_new) {
            white_materials_.push_back(white_materials_[first->second]);
            slots.push_back(slots[first->second]);
            continue;
        }
        Material white = *material;
        white.color = {1, 1, 1, white.color.a};
        slots.push_back({upload(white_materials_.emplace_back(std::make_shared<const Material>(white)))});
        white.color_texture = {};
        if (!options.textures.empty()) slots.back().bare = upload(std::make_shared<const Material>(white));
    }
    scene_.materials = keep(device_.upload(slots));

    std::vector<uint32_t> textures;
    for (const auto& image : options.textures) {
        if (!image) fail("the batch's texture {} is null", textures.size());
        const auto slot = resources_.materials().bind({image}, TexelKind::color);
        residents_.push_back(slot);
        textures.push_back(slot->index());
        features_ |= kFeatureChosenTextures | 1 << shading::kColorMap << kFeatureMapsShift;
    }
    scene_.textures = keep(device_.upload(textures));
}

void ResidentBodies::upload_shapes(Shapes& shapes) {
    std::vector<Part> parts;
    const auto plain = std::make_shared<const Material>();
    for (const auto& [pieces, shared] : shapes) {
        for (const Piece& piece : pieces) parts.push_back({piece.mesh, plain});
    }
    // This also checks the meshes.
    const auto residents = resources_.get(parts, std::vector<std::string_view>(parts.size()), gpu_scene::Use::rays);
    tbb::parallel_for_each(
        shapes, [](auto& entry) { entry.second.shape = build_shape(entry.first, entry.second.has_detail_levels); });

    std::vector<ShapePart> records;
    std::vector<ShapeLevel> levels;
    for (auto& [pieces, shared] : shapes) {
        shared.record = {.sphere = shared.shape.sphere,
                         .first_level = uint32_t(levels.size()),
                         .level_count = uint32_t(shared.shape.levels.size()),
                         .first_shape_part = uint32_t(records.size())};
        for (const Shape::Level& level : std::exchange(shared.shape.levels, {})) {
            levels.push_back({keep(device_.upload(level.tree.rows)), keep(device_.upload(level.triangles)),
                              keep(device_.upload(level.corners)), level.error, uint32_t(level.triangles.size())});
            scene_.triangle_bits = std::max<uint32_t>(scene_.triangle_bits, std::bit_width(level.triangles.size()));
            depth_ = std::max(depth_, level.tree.depth);
        }
        for (const Piece& piece : pieces) {
            const auto attributes = residents[records.size()].mesh;
            const auto geometry = resources_.ray_meshes().get(piece.mesh);
            residents_.insert(residents_.end(), {attributes, geometry, piece.mesh});
            const glm::mat3x4 rows = transpose(piece.to_shape);
            records.push_back({.mesh = {.positions = geometry->positions.address(),
                                        .normals = attributes->record.normals,
                                        .tangents = attributes->record.tangents,
                                        .first_uvs = attributes->record.first_uvs,
                                        .second_uvs = attributes->record.second_uvs,
                                        .colors = attributes->record.colors},
                               .to_shape = {rows[0], rows[1], rows[2]},
                               .is_mirrored = is_mirrored(piece)});
        }
    }
    scene_.shape_parts = keep(device_.upload(records));
    scene_.levels = keep(device_.upload(levels));
}

void ResidentBodies::upload_bodies(const Layout& layout, std::vector<GpuBody> bodies,
                                   std::span<const Shapes::value_type* const> shapes) {
    std::vector<BodyPart> parts;
    for (size_t body = 0; body < bodies.size(); ++body) {
        const auto& [pieces, shape] = *shapes[body];
        const glm::mat4x3 from_shape = bodies[body].from_shape;
        bodies[body] = shape.record;
        bodies[body].from_shape = from_shape;
        bodies[body].pose = layout.poses[body].value_or(kNoIndex);
        bodies[body].first_body_part = parts.size();
        auto piece = pieces.begin();
        for (const auto& [mesh, to_world, slot, object_id, label] : layout.members[body]) {
            const std::shared_ptr<const Material>& material = white_materials_[slot];
            if (lets_rays_through(*material)) bodies[body].tag = accel::kCutOutTag;
            BodyPart& part = parts.emplace_back(
                BodyPart{.ids = {object_id, label.instance_id, label.part_id, label.class_id}, .material = slot});
            const float winding = is_mirrored(*piece++) ? -1 : 1;
            part.winding = material->double_sided ? 0 : winding;
            part.may_be_backlit = material->subsurface > 0 || material->diffuse_transmission > 0 || material->shader;
            const auto binding = resources_.shaders().get(mesh, material);
            if (!binding) continue;
            residents_.push_back(binding);
            part.binding = binding->record.address();
            part.shader = number_shader(material->shader);
        }
    }
    scene_.body_parts = keep(device_.upload(parts));
    scene_.bodies = keep(device_.upload(bodies));
    scene_.origin = layout.origin;
    const auto scenery = std::ranges::find(bodies, kNoIndex, &GpuBody::pose);
    scene_.scenery = scenery == bodies.end() ? kNoIndex : uint32_t(scenery - bodies.begin()) | scenery->tag;
    scene_.body_count = bodies.size();
}

uint32_t ResidentBodies::number_shader(const std::shared_ptr<const Shader>& shader) {
    auto found =
        std::ranges::find_if(shaders_, [&](const auto& known) { return known->code->text == shader->code->text; });
    if (found == shaders_.end()) found = shaders_.insert(found, shader);
    return found - shaders_.begin() + 1;
}

}  // namespace dewdrop::batch
