#include "batch/scene/resident_lights.hpp"

#include "core/fail.hpp"
#include "render/lighting/light_record.hpp"
#include "scene/lighting/light_shape.hpp"
#include "scene/validation/validate_snapshot.hpp"

namespace dewdrop::batch {
namespace {

/// Every pixel loops over them all.
constexpr size_t kMostLights = 1024;

BatchLight record_of(const Light& light, bool with_shadows) {
    Light white = light;
    white.color = vec3(white.intensity = 1);
    const Light shown = is_panel(white) ? render::stand_in_for_panel(white) : white;
    return {.light = {shading::pack_light(shown, {}), render::radius_of(shown), render::flags_of(light)},
            .gain = shown.intensity,
            .is_directional = light.type == LightType::directional,
            .casts_shadows = with_shadows && light.shadows};
}

BatchLight record_of(const std::optional<render::Sun>& sun, bool with_shadows) {
    if (!sun) return {};
    BatchLight record = record_of(Light{.direction = -sun->toward}, with_shadows);
    record.light.source.intensity = sun->irradiance;
    record.light.radius = sun->radius;
    return record;
}

}  // namespace

ResidentLights::ResidentLights(gpu::Device& device, const Layout& layout, const BatchOptions& options) {
    if (layout.lights.size() > kMostLights)
        fail("a batch can have at most {} lights, and this scene has {}", kMostLights, layout.lights.size());
    std::vector<BatchLight> lights;
    for (const Light& light : layout.lights) {
        validate(light, lights.size());
        lights.push_back(record_of(light, options.shadows));
    }
    lights_ = device.upload(lights);

    std::vector<BatchEnvironment> environments;
    const auto add = [&](const Environment& environment) {
        render::EnvironmentLight& sky = skies_.emplace_back(device);
        sky.update(environment);
        environments.push_back({sky.record(), record_of(sky.sun(), options.shadows)});
    };
    add(layout.environment);
    for (const Environment& environment : options.environments) add(environment);
    environments_ = device.upload(environments);
}

BatchScene ResidentLights::added_to(BatchScene scene) const {
    scene.lights = lights_.address();
    scene.light_count = lights_.size() / sizeof(BatchLight);
    scene.environments = environments_.address();
    return scene;
}

}  // namespace dewdrop::batch
