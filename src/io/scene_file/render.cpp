#include "io/scene_file/sections.hpp"

namespace dewdrop::scene_file {

void read_render(const Value& table, Assets& /*assets*/, Scene& scene) {
    RenderOptions& options = scene.render;
    if (const Value size = table["size"]) {
        size.numbers(2);
        scene.has_size = true;
        size.items()[0].read(options.width, {1, 16384});
        size.items()[1].read(options.height, {1, 16384});
    }
    table["samples"].read(options.samples, {1, 1024});
    table["detail_error"].read(options.detail_error, kNotNegative);
    table["detail_error"].read(options.pass_detail_error, kNotNegative);
    table["culling"].read(options.culling);
    table["shadows"].read(options.shadows);
    table["shadow_size"].read(options.shadow_size, {128, 8192});
    table["shadow_cascades"].read(options.shadow_cascades, {1, 8});
    table["ambient_occlusion"].read(options.ambient_occlusion);
    table["occlusion_radius"].read(options.occlusion_radius, kPositive);
    table["global_illumination"].read(options.global_illumination);
    table["bounces"].read(options.bounces, {1, 64});
    table["bloom"].read(options.bloom, kFraction);

    constexpr std::string_view kToneMaps[] = {"neutral", "agx", "aces", "none"};
    table["tone_map"].read_choice(options.display.tone_map, kToneMaps);
    table["white_balance"].read(options.display.white_balance, {1700, 25000});
    table["tint"].read(options.display.tint, {-1, 1});

    const Value exposure = table["exposure"];
    options.display.auto_exposure = exposure.is_text();
    if (exposure.is_text() && exposure.text() != "auto") exposure.fail("expected a number of stops, or \"auto\"");
    if (!exposure.is_text()) exposure.read(options.display.exposure, {-64, 64});
}

}  // namespace dewdrop::scene_file
