#pragma once

#include "batch/scene/layout.hpp"
#include "batch/state/array_forms.hpp"
#include "batch/tensors/exchange.hpp"

namespace dewdrop::batch {

/// The fields of every world, on the device. A field is one row until the caller first sets it. Copies share memory.
class WorldState {
public:
    /// Arrays that have been received, and are yet to be checked and put in their fields.
    struct Update {
        struct Copy {
            GivenArray given;
            gpu::Buffer source;
            CopyParameters parameters;
        };

        std::vector<Copy> copies;
        gpu::Buffer worlds;  ///< None if the call is for all of them.
        uint32_t slots = 0;
        gpu::Buffer outcome;
        std::optional<gpu::Submission> submission;

        /// Waits, and throws if an array has a fault. Then no field has changed.
        void finish() const;
    };

    WorldState(gpu::Device& device, const Layout& layout, const BatchOptions& options);

    /// Gives every world this many cameras like the scene's first.
    void repeat_camera(uint32_t count);
    /// For a field that each call brings anew.
    void resize(uint32_t field, size_t items);

    /// Throws for an array or a choice of worlds of the wrong form.
    Update receive(std::span<const GivenArray> arrays, const BatchState& state, Exchange& exchange);
    void submit(Update& update);

    void describe(std::span<Field, kFieldCount> fields) const;
    uint32_t camera_count() const { return fields_[kCameraPoses].items; }
    gpu::Address lenses() const { return lenses_.address(); }  ///< CameraModels.
    gpu::Address fault() const { return fault_.address(); }

private:
    struct Stored {
        gpu::Buffer values;
        uint32_t items = 0;
        uint32_t world_stride = 0;
    };

    template <typename Item>
    void set_row(uint32_t field, const std::vector<Item>& items);
    void set_cameras(std::span<const uint32_t> numbers);
    void give_each_world_a_row(uint32_t field, uint32_t kept_floats);
    gpu::Buffer upload_choice(const std::vector<uint32_t>& worlds) const;

    gpu::Device* device_;
    const Layout* layout_;
    const BatchOptions* options_;
    std::array<Stored, kFieldCount> fields_;
    gpu::Buffer lenses_;
    gpu::Buffer fault_;
};

/// Throws past the limit on things of one kind in all worlds together.
void check_total(size_t worlds, size_t items, std::string_view kind);

}  // namespace dewdrop::batch
