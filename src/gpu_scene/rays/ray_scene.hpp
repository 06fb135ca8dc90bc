#pragma once

#include "accel/gpu/tlas_builder.hpp"
#include "gpu_scene/rays/merged_tree.hpp"
#include "gpu_scene/rays/posed_trees.hpp"
#include "gpu_scene/rays/rays.h"
#include "gpu_scene/world/world.hpp"

namespace dewdrop::gpu_scene {

/// A world at one time, ready for trace_ray(): a BLAS for each mesh, refitted if it is posed, under a TLAS. A terrain
/// takes part as ordinary meshes, and points and lines take none. Once updated, it no longer depends on the world.
class RayScene {
public:
    /// What a RayBatch was made from. Its instances are numbered from `first_instance`, drawable by drawable.
    struct Member {
        ResidentPart part;
        uint32_t first_instance = 0;
        uint32_t copies = 0;
        DrawableList drawables;
        std::shared_ptr<const Crowd> crowd_source;

        // These keep alive what the RayBatch points to.
        std::shared_ptr<const ResidentCrowd> crowd;
        std::shared_ptr<const RayMesh> mesh;
        std::shared_ptr<const Blas> blas;  ///< Null if all of its copies are merged.
        std::shared_ptr<const PosedMesh> posed;
        std::shared_ptr<const ResidentPoses> poses;
        uint32_t shader = 0;  ///< Counts from 1 in shaders().
    };

    RayScene(Resources& resources, WarningHandler on_warning);

    /// Around all that update() would take in.
    Bounds bounds_of(const World& world, double time);
    /// Submits the work. Positions become relative to `origin`. Shader materials read `moment`.
    void update(const World& world, double time, const glm::dvec3& origin, const Moment& moment = {});

    /// The last submission of the last update.
    const gpu::Submission& built() const { return *built_; }
    const RayWorld& view() const { return view_; }
    const std::vector<Member>& members() const { return members_; }  ///< By RayInstance::batch.
    const std::vector<SceneShader>& shaders() const { return shaders_; }
    /// The most nodes on the way to a triangle.
    uint32_t depth() const { return depth_; }

private:
    void set_terrain(const std::shared_ptr<const Terrain>& terrain);
    /// Fills `members_`, and returns each one's batch.
    std::vector<const Batch*> gather_members(const World& world);
    /// Returns the spans, and counts the instances that are left for the TLAS.
    std::vector<InstanceSpan> merge_still_drawables(const glm::dvec3& origin, uint32_t& items);
    void prepare_trees(std::span<const Batch* const> batches, std::span<const InstanceSpan> spans, double time);
    /// Sets `shading_`, with a record for each member, if any has a shader.
    void upload_shading(std::span<const Batch* const> batches, const glm::dvec3& origin);

    Resources& resources_;
    gpu::Device& device_;
    WarningHandler on_warning_;
    std::shared_ptr<const Terrain> terrain_;
    std::optional<InstanceTable> ground_;

    std::vector<Member> members_;
    std::vector<SceneShader> shaders_;
    gpu::Buffer moment_;
    gpu::Buffer shading_;
    MergedTree merged_{device_};
    PosedTrees posed_{device_};
    accel::TlasBuilder tlas_{device_};
    gpu::Buffer instances_;
    gpu::Buffer batches_;
    std::optional<gpu::Submission> built_;
    RayWorld view_{};
    uint32_t depth_ = 0;
};

}  // namespace dewdrop::gpu_scene
