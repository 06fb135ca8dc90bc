#pragma once

#include <dewdrop/snapshot.hpp>

#include "render/geometry/batch.hpp"

namespace dewdrop::render {

struct CrowdBatches {
    ResidentCrowd resident;
    Batches parts;
};

using Crowds = std::vector<std::shared_ptr<const CrowdBatches>>;

/// Finds the parts of a snapshot on the device, or uploads them. Each stays for as long as its result is held.
class Residents {
public:
    explicit Residents(gpu::Device& device) : device_(device), meshes_(device), materials_(device) {}

    Batches get(const DrawableList& drawables);
    Crowds get(const std::vector<std::shared_ptr<const Crowd>>& crowds);
    /// Null for no terrain.
    std::shared_ptr<const Batch> get(const std::shared_ptr<const Terrain>& terrain);

    ShaderStore& shaders() { return shaders_; }

private:
    std::vector<ResidentPart> get(const std::vector<Part>& parts, const std::vector<std::string_view>& names);
    CrowdBatches upload(const std::shared_ptr<const Crowd>& crowd);

    gpu::Device& device_;
    MeshStore meshes_;
    shading::MaterialStore materials_;
    ShaderStore shaders_{device_, materials_};
    WeakCache<const Drawable*, Batch> drawables_;
    WeakCache<const Crowd*, CrowdBatches> crowds_;
    WeakCache<const Terrain*, Batch> terrains_;
};

}  // namespace dewdrop::render
