#include "trace/gpu/device_lights.hpp"

namespace dewdrop::trace {

LightsView DeviceLights::update(const gpu_scene::RayScene& scene, const Snapshot& snapshot, const glm::dvec3& origin) {
    if (environment_ != snapshot.environment) {
        environment_.reset();
        sky_arrays_.clear();
        const LightTables tables(TraceScene(lay_out({}, origin)), {}, snapshot.environment);
        sky_ = tables.view(sky_arrays_.placer());
        sky_peak_share_ = tables.sky_peak_share;
        environment_ = snapshot.environment;
    }
    if (Emitters emitters = find_emitters(scene, snapshot.time, origin); !emitter_scene_ || emitters != emitters_) {
        lights_.reset();
        emitter_scene_.emplace(lay_out(emitters.drawables, origin));
        emitters_ = std::move(emitters);
    }
    if (lights_ != snapshot.lights) {
        lights_.reset();
        local_arrays_.clear();
        local_ = make_local_tables(snapshot.lights).view(local_arrays_.placer());
        lights_ = snapshot.lights;
    }
    LightsView view = local_;
    view.environment = sky_.environment;
    share_distant_samples(local_.distant_irradiance, sky_.distant_irradiance, sky_peak_share_, view);
    return view;
}

DeviceLights::Emitters DeviceLights::find_emitters(const gpu_scene::RayScene& scene, double time,
                                                   const glm::dvec3& origin) {
    Emitters emitters{.origin = origin};
    first_emitters_.clear();
    size_t triangles = 0;
    for (const gpu_scene::RayScene::Member& member : scene.members()) {
        const auto& [mesh, material] = member.part.source;
        const size_t own = member.copies * mesh->triangle_count();
        const bool emits = largest(material->emission) > 0 && !material->unlit && triangles + own <= kMaxEmitters;
        first_emitters_.push_back(emits ? std::exchange(triangles, triangles + own) : kNone);
        if (!emits) continue;

        DrawableList drawables = member.drawables;
        for (size_t copy = 0; member.crowd_source && copy < member.copies; ++copy) {
            const Crowd& crowd = *member.crowd_source;
            const Character& character = crowd.characters[copy];
            drawables.push_back(std::make_shared<const Drawable>(
                Drawable{mesh,
                         material,
                         std::make_shared<const Pose>(pose_of(crowd, character, time)),
                         {glm::dmat4x3(placement_of(crowd, character, time).matrix())}}));
        }
        uint32_t instance = member.first_instance;
        for (const auto& drawable : drawables) {
            emitters.drawables.push_back(drawable);
            emitters.first_instances.push_back(std::exchange(instance, instance + drawable->transforms.size()));
        }
    }
    return emitters;
}

/// The tree is built over the host's layout of the emitters, and then told the device's numbers for their triangles.
LightTables DeviceLights::make_local_tables(std::span<const Light> lights) const {
    LightTables tables(*emitter_scene_, lights, {});
    std::vector<uint32_t> starts{0};
    for (const auto& drawable : emitters_.drawables)
        starts.push_back(starts.back() + drawable->transforms.size() * drawable->mesh->triangle_count());
    std::vector<uint32_t> leaves(starts.back(), kNone);

    const SceneLayout& layout = emitter_scene_->layout;
    for (size_t placement = 0; placement < layout.placements.size(); ++placement) {
        const auto [drawable, copy] = layout.sources[placement];
        const uint32_t count = layout.triangle_counts[placement];
        for (uint32_t triangle = 0; triangle < count; ++triangle) {
            const uint32_t leaf = tables.emitter_leaves[layout.placements[placement].first_emitter + triangle];
            leaves[starts[drawable] + copy * count + triangle] = leaf;
            if (leaf == kNone) continue;
            tables.nodes[leaf].triangle = triangle;
            tables.nodes[leaf].index = emitters_.first_instances[drawable] + copy;
        }
    }
    tables.emitter_leaves = std::move(leaves);
    return tables;
}

}  // namespace dewdrop::trace
