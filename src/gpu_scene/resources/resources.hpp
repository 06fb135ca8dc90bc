#pragma once

#include <dewdrop/snapshot.hpp>

#include "gpu_scene/crowd/resident_crowd.hpp"
#include "gpu_scene/resources/ray_mesh_store.hpp"
#include "gpu_scene/shaders/shader_store.hpp"

namespace dewdrop::gpu_scene {

/// What a world is made ready for. Rays need no meshlets, which are slow to prepare.
enum class Use : uint8_t { rays, raster };

/// A Part on the device.
struct ResidentPart {
    Part source;
    std::shared_ptr<const ResidentMesh> mesh;      ///< Without meshlets.
    std::shared_ptr<const ResidentMesh> meshlets;  ///< Null if it is only for rays.
    std::shared_ptr<const shading::ResidentMaterial> material;
    std::shared_ptr<const ResidentBinding> binding;  ///< Null without a shader.
};

/// All that worlds share: meshes and their trees, textures, materials, poses, crowds and terrains. Each is uploaded
/// when it is first asked for, and stays for as long as the program holds its source.
class Resources {
public:
    explicit Resources(gpu::Device& device) : device_(device), meshes_(device), materials_(device) {}

    /// `names` are those of the parts' objects, for messages.
    std::vector<ResidentPart> get(std::span<const Part> parts, std::span<const std::string_view> names, Use use);
    std::shared_ptr<const ResidentPoses> get(const std::shared_ptr<const Pose>& pose);
    std::shared_ptr<const ResidentCrowd> get(const std::shared_ptr<const Crowd>& crowd);
    /// Null for no terrain.
    std::shared_ptr<const ResidentTerrain> get(const std::shared_ptr<const Terrain>& terrain);

    /// Call once a frame. When memory is short, it also frees all that no world is using.
    void sweep();
    bool is_memory_short() const { return device_.memory_in_use() > device_.info().memory_bytes / 2; }

    gpu::Device& device() const { return device_; }
    shading::MaterialStore& materials() { return materials_; }
    RayMeshStore& ray_meshes() { return ray_meshes_; }
    ShaderStore& shaders() { return shaders_; }

private:
    gpu::Device& device_;
    MeshStore meshes_;
    RayMeshStore ray_meshes_{device_};
    shading::MaterialStore materials_;
    ShaderStore shaders_{device_, materials_};
    SourceCache<const Pose*, ResidentPoses> poses_;
    SourceCache<const BakedModel*, ResidentClips> clips_;
    SourceCache<const Crowd*, ResidentCrowd> crowds_;
    SourceCache<const Terrain*, ResidentTerrain> terrains_;
};

}  // namespace dewdrop::gpu_scene
