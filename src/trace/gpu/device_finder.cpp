#include "trace/gpu/device_finder.hpp"

#include "core/parallel.hpp"
#include "find_surfaces.comp.hpp"

namespace dewdrop::trace {

void DeviceFinder::show(const Snapshot& snapshot, uvec2 size) {
    const auto lock = shared_.lock();
    scene_.update(snapshot, size);
    surfaces_.clear();
    for (const gpu_scene::RayScene::Member& member : scene_.rays().members()) {
        for (const auto& drawable : member.drawables) {
            for (uint32_t copy = 0; copy < drawable->transforms.size(); ++copy)
                surfaces_.push_back(surface_of(snapshot, *drawable, copy));
        }
        const Crowd* crowd = member.crowd_source.get();
        for (uint32_t character = 0; crowd && character < member.copies; ++character) {
            surfaces_.push_back(
                {crowd->label, crowd->object_id, character, member.part.source.mesh.get(), nullptr, crowd});
            surfaces_.back().label.instance_id += character;
        }
    }
}

void DeviceFinder::run(const LabelView& view, FindParameters parameters, const gpu::Buffer& result, void* to,
                       std::unique_lock<std::mutex> lock) {
    parameters.scene = scene_.view();
    parameters.world = scene_.rays().view();
    parameters.settings = {shading::relative_to(view.camera, scene_.origin()), view.size.x, view.size.y};
    const uint32_t used_maps = (scene_.features() & kWithCutOuts) != 0 ? scene_.used_maps() : 0;
    const gpu::Kernel kernel = scene_.with_see_through_shaders(
        "find_surfaces.comp.glsl",
        {spirv::find_surfaces_comp, {(scene_.features() & kWithTlas) != 0, scene_.stack_size(), used_maps}});
    shared_.device().submit([&](gpu::Commands& commands) {
        if (parameters.task == kTaskMark) commands.fill(result, 0);
        commands.barrier();
        commands.dispatch(kernel, parameters, gpu::in_rows(gpu::groups_for(parameters.count, kFindGroupSize)));
    });
    const gpu::Download download = shared_.device().start_download(std::array{gpu::Extent{result, result.size()}});
    lock.unlock();
    copy_in_parallel(download.wait()[0], to);
}

std::vector<Intersection> DeviceFinder::look(const LabelView& view, std::span<const vec2> places) {
    std::vector<Intersection> hits(places.empty() ? size_t{view.size.x} * view.size.y : places.size());
    auto lock = shared_.lock();
    const gpu::Buffer given = shared_.device().upload(places);
    const gpu::Buffer found = shared_.device().allocate(std::span(hits).size_bytes(), gpu::Memory::transient);
    if (places.empty()) pixel_hits_ = found;
    run(view, {.places = given.address(), .hits = found.address(), .count = uint32_t(hits.size()), .task = kTaskLook},
        found, hits.data(), std::move(lock));
    return hits;
}

void DeviceFinder::measure(const LabelView& view, std::span<const uint32_t> outline_of, std::span<Outline> outlines) {
    auto lock = shared_.lock();
    outline_of_ = shared_.device().upload(outline_of);
    const gpu::Buffer boxes = shared_.device().upload(outlines);
    run(view,
        {.hits = pixel_hits_.address(),
         .outline_of = outline_of_.address(),
         .outlines = boxes.address(),
         .count = view.size.x * view.size.y,
         .task = kTaskMeasure},
        boxes, outlines.data(), std::move(lock));
}

void DeviceFinder::mark(const LabelView& view, std::span<const uint32_t> /*outline_of*/,
                        std::span<const Outline> outlines, std::span<uint32_t> marks) {
    auto lock = shared_.lock();
    const gpu::Buffer boxes = shared_.device().upload(outlines);
    const gpu::Buffer words = shared_.device().allocate(marks.size_bytes(), gpu::Memory::transient);
    run(view,
        {.hits = pixel_hits_.address(),
         .outline_of = outline_of_.address(),
         .outlines = boxes.address(),
         .marks = words.address(),
         .count = view.size.x * view.size.y,
         .task = kTaskMark},
        words, marks.data(), std::move(lock));
}

}  // namespace dewdrop::trace
