#pragma once

#include <array>
#include <map>

#include "io/import/classic_material.hpp"

namespace dewdrop {

using ClassicTextures = std::array<Texture, ClassicMaterial::map_kinds>;

/// Repacks maps into the images that glTF's model wants, each once however many materials use it.
class MapPacker {
public:
    void apply(const ClassicTextures& maps, Material& material);

private:
    using SharedBitmap = std::shared_ptr<const Bitmap>;

    void apply_color(const Texture& color, const Texture& opacity, Material& material);
    void apply_surface(const Texture& metallic, const Texture& roughness, Material& material);

    std::map<SharedBitmap, SharedBitmap> normals_;
    std::map<std::pair<SharedBitmap, SharedBitmap>, SharedBitmap> colors_;
    std::map<std::pair<SharedBitmap, SharedBitmap>, SharedBitmap> surfaces_;
};

}  // namespace dewdrop
