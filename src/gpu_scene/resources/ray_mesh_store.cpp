#include "gpu_scene/resources/ray_mesh_store.hpp"

#include <tbb/parallel_for_each.h>

#include "accel/gpu/compressed_tree.hpp"
#include "core/fail.hpp"

namespace dewdrop::gpu_scene {
namespace {

accel::CompressedTree build_tree(const Mesh& mesh, bool is_for_refitting) {
    if (mesh.triangle_count() > trace::kMaxTriangles)
        fail("a mesh has over {} triangles, which is more than the ray tracer takes; split it", trace::kMaxTriangles);
    trace::Geometry geometry{.positions = mesh.positions};
    geometry.triangles.reserve(mesh.triangle_count());
    for (size_t first = 0; first < mesh.indices.size(); first += 3)
        geometry.triangles.push_back({{mesh.indices[first], mesh.indices[first + 1], mesh.indices[first + 2]}, 0});
    return accel::build_compressed_tree(geometry, std::array{0U}, is_for_refitting);
}

}  // namespace

std::shared_ptr<const RayMesh> RayMeshStore::get(const std::shared_ptr<const Mesh>& mesh) {
    return meshes_.get(mesh.get(), {mesh}, [&] {
        return RayMesh{device_.upload(mesh->indices), device_.upload(mesh->positions),
                       device_.upload(mesh->influences)};
    });
}

std::vector<std::shared_ptr<const Blas>> RayMeshStore::get(std::span<const BlasRequest> requests) {
    std::map<Key, accel::CompressedTree> fresh;
    for (const auto& [mesh, is_for_refitting] : requests) {
        if (mesh && !trees_.find({mesh.get(), is_for_refitting})) fresh[{mesh.get(), is_for_refitting}];
    }
    tbb::parallel_for_each(fresh,
                           [](auto& entry) { entry.second = build_tree(*entry.first.first, entry.first.second); });

    std::vector<std::shared_ptr<const Blas>> trees;
    trees.reserve(requests.size());
    for (const BlasRequest& request : requests) {
        const Key key(request.mesh.get(), request.is_for_refitting);
        const auto upload = [&] {
            const accel::CompressedTree tree = std::move(fresh.at(key));
            return Blas{device_.upload(tree.rows),
                        request.is_for_refitting ? device_.upload(tree.parents) : gpu::Buffer(), tree.depth};
        };
        trees.push_back(request.mesh ? trees_.get(key, {request.mesh}, upload) : nullptr);
    }
    return trees;
}

void RayMeshStore::sweep(bool is_memory_short) {
    meshes_.sweep(is_memory_short);
    trees_.sweep(is_memory_short);
}

}  // namespace dewdrop::gpu_scene
