// Devices, the real-time renderer and the tracers.

#include "binder.hpp"

namespace dewdrop::python {
namespace {

auto parts_of(Frame frame) {
    return std::tuple(std::move(frame.picture), std::move(frame.radiance), std::move(frame.precise_picture),
                      std::move(frame.passes), std::move(frame.stats), std::move(frame.objects));
}

template <typename Drawer, typename Options>
Drawer open(const std::string& device, bool validate, const WarningHandler& warn, const std::optional<Device>& shared) {
    return Drawer(Options{device, validate, warn, shared});
}

}  // namespace

void bind_drawing(Binder& bind) {
    bind("list_devices", list_devices);
    bind("make_device", [](const std::string& device, bool validate) { return Device({device, validate}); });
    bind("device_info", &Device::info);
    bind("device_memory", &Device::memory_in_use);

    bind("make_renderer", open<Renderer, RendererOptions>);
    bind("renderer_memory", &Renderer::memory_in_use);
    bind("render", [](Renderer& renderer, const Snapshot& snapshot, const RenderOptions& options) {
        return parts_of(renderer.render(snapshot, options));
    });

    bind("make_tracer", open<Tracer, TracerOptions>);
    bind("trace", [](Tracer& tracer, const Snapshot& snapshot, TraceOptions& options, nb::handle on_progress) {
        options.on_progress = [on_progress](const TraceProgress& progress) {
            const nb::gil_scoped_acquire acquired;
            return nb::cast<bool>(on_progress(to_python(progress)));
        };
        return parts_of(tracer.render(snapshot, options));
    });
}

}  // namespace dewdrop::python
