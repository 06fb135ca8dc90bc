#include "trace/gpu/gpu_scene.hpp"

#include "trace/gpu/compressed_tree.hpp"
#include "trace/gpu/wave.h"

namespace dewdrop::trace {

GpuScene::GpuScene(gpu::Device& device, shading::MaterialStore& store, const TraceScene& scene)
    : arrays(device), ggx_albedo(scene.ggx_albedo.upload(device)), view(scene.view(arrays.placer())) {
    std::vector<gpu::Address> addresses;
    for (const auto& material : scene.layout.materials) {
        materials.push_back(store.get(material));
        addresses.push_back(materials.back()->record.address());
        used_maps |= materials.back()->flags & ((1U << shading::kMapCount) - 1);
    }
    view.materials = std::bit_cast<MaterialsView>(arrays.add(addresses));
    view.ggx_albedo = std::bit_cast<AlbedoTable>(uint64_t{ggx_albedo.index()});

    const CompressedTree compressed = build_compressed_tree(scene.layout.geometry);
    tree = {{arrays.add(compressed.nodes)}, {arrays.add(compressed.triangles)}};
    tree_depth = compressed.depth;
    features = (scene.layout.geometry.instances.empty() ? 0 : kWithInstances) |
               ((scene.optics.any_flags & kCutOut) != 0 ? kWithCutOuts : 0) |
               ((scene.optics.all_flags & kDoubleSided) == 0 ? kWithCulling : 0) |
               ((scene.optics.any_flags & kThinWall) != 0 ? kWithPanes : 0);
}

}  // namespace dewdrop::trace
