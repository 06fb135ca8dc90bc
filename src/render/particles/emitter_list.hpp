#pragma once

#include <span>

#include <dewdrop/error.hpp>
#include <dewdrop/particles.hpp>

#include "render/particles/particles.h"
#include "shading/material_store.hpp"

namespace dewdrop::render {

/// Emitters that are drawn the same way, on the device.
struct EmitterGroup {
    gpu::Buffer records;
    uint32_t emitter_count = 0;
    uint32_t particle_count = 0;  ///< That may be alive.
    float brightest = 0;
    double farthest = 0;  ///< Metres from the origin.
    bool has_lit = false;
};

/// A snapshot's effects at its time.
class EmitterList {
public:
    EmitterList(gpu::Device& device, WarningHandler on_warning)
        : device_(device), on_warning_(std::move(on_warning)), textures_(device) {}

    void update(std::span<const Effect> effects, double time, const glm::dvec3& origin);

    /// Additive particles so many that sorting them with the others would cost too much.
    const EmitterGroup& splatted() const { return splatted_; }
    const EmitterGroup& sorted() const { return sorted_; }
    /// Particles that did not fit in their emitters' capacities.
    double left_out() const { return left_out_; }

private:
    gpu::Device& device_;
    WarningHandler on_warning_;
    bool has_warned_ = false;
    shading::MaterialStore textures_;
    std::vector<std::shared_ptr<const gpu::TextureSlot>> slots_;
    std::vector<gpu::Buffer> paths_;
    EmitterGroup splatted_;
    EmitterGroup sorted_;
    double left_out_ = 0;
};

}  // namespace dewdrop::render
