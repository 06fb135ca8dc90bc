// Loading, making and saving scenes, models and images.

#include "binder.hpp"

namespace dewdrop::python {

void bind_content(Binder& bind) {
    bind("load_scene",
         [](const std::filesystem::path& path, const std::vector<std::string>& overrides, const WarningHandler& warn) {
             return load_scene(path, {overrides, warn});
         });
    bind("load_model",
         [](const std::filesystem::path& path, const WarningHandler& warn) { return load_model(path, warn); });
    bind("save_model", save_model);
    bind("with_variant", with_variant);
    bind("with_joints", with_joints);
    bind("with_trajectory", with_trajectory);
    bind("bake_access", bake_access);
    bind("make_walker", make_walker);
    bind("make_mesh", make_mesh);
    bind("make_crowd", make_crowd);
    bind("make_emitter", make_emitter);
    bind("compile_shader", compile_shader);
    bind("load_shader", load_shader);
    bind("load_terrain", load_terrain);
    bind("make_terrain", make_terrain);
    bind("heights_at", [](const Terrain& terrain, const Array<glm::dvec2>& places) {
        if (glm::min(terrain.samples.x, terrain.samples.y) < 2 ||
            terrain.heights.size() != size_t{terrain.samples.x} * terrain.samples.y)
            throw Error("a terrain needs at least 2 by 2 samples, and a height for each");
        Array<double> heights;
        for (const glm::dvec2& place : places) heights.push_back(height_at(terrain, place.x, place.y));
        return heights;
    });

    bind("load_image", load_image);
    bind("load_layer", load_layer);
    bind("load_bitmap", load_bitmap);
    bind("save_image", save_image);
    bind("save_layers", save_layers);
    bind("save_bitmap", save_bitmap);
    bind("develop", develop);
    bind("compare_images", compare_images);
    bind("make_denoiser", [] { return Denoiser(); });
    bind("denoise", &Denoiser::denoise);
}

}  // namespace dewdrop::python
