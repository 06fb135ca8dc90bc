#include "trace/gpu/device_scene.hpp"

#include "shading/camera_model.hpp"
#include "trace/gpu/kernel_text.hpp"

namespace dewdrop::trace {
namespace {

/// A lens that no matrix describes is taken for a pinhole with the same focal length.
gpu_scene::Moment moment_of(const Snapshot& snapshot, const glm::dvec2& size) {
    constexpr double kUsualNear = 1e-3, kParallelDepth = 1024;
    Camera camera = snapshot.camera;
    camera.distortion = {};
    const shading::precise::CameraModel model = shading::model_of(camera, size);
    glm::dmat4 view(glm::transpose(glm::dmat3(model.axes[0], -model.axes[1], -model.axes[2])));
    view[3] = view * glm::dvec4(-model.position, 1);

    const glm::dvec2 scale = 2.0 * model.focal_length / size;
    const glm::dvec2 shift = (2.0 * model.principal_point / size - 1.0) * glm::dvec2(1, -1);
    glm::dmat4 projection({scale.x, 0, 0, 0}, {0, scale.y, 0, 0}, {-shift, -1, -1},
                          {0, 0, -2 * (model.near > 0 ? model.near : kUsualNear), 0});
    if (model.type == shading::kParallelCamera) {
        projection[2] = {0, 0, -2 / kParallelDepth, 0};
        projection[3] = {shift, -1 - 2 * model.near / kParallelDepth, 1};
    }
    return {view, projection, model.position, float(snapshot.time)};
}

}  // namespace

DeviceScene::DeviceScene(gpu_scene::GpuScene& shared, const WarningHandler& on_warning)
    : shared_(shared),
      rays_(shared.resources(), on_warning),
      builds_(shared.device(), kernel_text(), false),
      lights_(shared.device()),
      ggx_albedo_(shading::GgxAlbedo().upload(shared.device())),
      sobol_(shared.device().upload(make_sobol_table())),
      optics_arrays_(shared.device()),
      placement_arrays_(shared.device()) {
    view_.ggx_albedo = std::bit_cast<AlbedoTable>(uint64_t{ggx_albedo_.index()});
    view_.sobol = std::bit_cast<Uvec4View>(sobol_.address());
}

void DeviceScene::update(const Snapshot& snapshot, uvec2 picture_size) {
    world_ = shared_.world_of(snapshot, gpu_scene::Use::rays, world_);
    origin_ = choose_origin(rays_.bounds_of(*world_, snapshot.time), snapshot.camera.position);
    rays_.update(*world_, snapshot.time, origin_, moment_of(snapshot, picture_size));
    view_.lights = lights_.update(rays_, snapshot, origin_);

    const std::vector<uint32_t> material_of = update_materials();
    std::vector<Placement> placements;
    std::vector<uint32_t> is_opaque;
    std::vector<gpu::Address> addresses(materials_->size());
    used_maps_ = 0;
    for (size_t index = 0; index < rays_.members().size(); ++index) {
        const gpu_scene::ResidentPart& part = rays_.members()[index].part;
        placements.push_back({.material = material_of[index],
                              .flags = part.source.mesh->normals.empty() ? 0 : kHasNormals,
                              .first_emitter = lights_.first_emitters()[index]});
        is_opaque.push_back((optics_.optics[material_of[index]].flags & (kCutOut | kSeeThrough)) == 0);
        addresses[material_of[index]] = part.material->record.address();
        used_maps_ |= part.material->flags & (shading::kAllMaps | shading::kMaterialFinished);
    }
    placement_arrays_.clear();
    view_.placements = {placement_arrays_.add(placements)};
    opaque_batches_ = std::bit_cast<gpu::Address>(placement_arrays_.add(is_opaque));
    view_.materials = std::bit_cast<MaterialsView>(placement_arrays_.add(addresses));
}

std::vector<uint32_t> DeviceScene::update_materials() {
    std::vector<std::shared_ptr<const Material>> materials;
    std::vector<uint32_t> material_of;
    std::unordered_map<const Material*, uint32_t> indices;
    for (const gpu_scene::RayScene::Member& member : rays_.members()) {
        const auto [entry, is_new] = indices.try_emplace(member.part.source.material.get(), materials.size());
        if (is_new) materials.push_back(member.part.source.material);
        material_of.push_back(entry->second);
    }
    if (materials_ == materials) return material_of;
    materials_.reset();
    optics_ = make_optics(materials);
    optics_arrays_.clear();
    view_.optics = {optics_arrays_.add(optics_.optics)};
    view_.glass_albedo = {optics_arrays_.add(optics_.glass_albedo)};
    materials_ = std::move(materials);
    return material_of;
}

gpu::Kernel DeviceScene::with_shaders(std::string_view file, const gpu::Kernel& plain) const {
    return linked(file, plain, true);
}

gpu::Kernel DeviceScene::with_see_through_shaders(std::string_view file, const gpu::Kernel& plain) const {
    return linked(file, plain, false);
}

gpu::Kernel DeviceScene::linked(std::string_view file, const gpu::Kernel& plain, bool with_opaque) const {
    std::vector<shader::Use> uses;
    for (const auto& [shader, makes_holes] : rays_.shaders())
        uses.push_back({shader.get(), false, shader->code->has_surface_function && (with_opaque || makes_holes)});
    if (!gpu_scene::runs_any(uses)) return plain;
    return {builds_.get("trace/gpu/" + std::string(file), "", uses), plain.constants};
}

uint32_t DeviceScene::stack_size() const {
    constexpr uint32_t kGranule = 16;  // Few sizes make few pipelines.
    return gpu::groups_for(rays_.depth() + 1, kGranule) * kGranule;
}

uint32_t DeviceScene::features() const {
    return (rays_.view().trees.tlas != 0 ? kWithTlas : 0) | ((optics_.any_flags & kCutOut) != 0 ? kWithCutOuts : 0) |
           ((optics_.all_flags & kDoubleSided) == 0 ? kWithCulling : 0) |
           ((optics_.any_flags & kThinWall) != 0 ? kWithPanes : 0);
}

}  // namespace dewdrop::trace
