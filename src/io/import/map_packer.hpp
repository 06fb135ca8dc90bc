#pragma once

#include <array>
#include <cmath>
#include <map>

#include "io/import/classic_material.hpp"

namespace dewdrop {

using ClassicTextures = std::array<Texture, ClassicMaterial::map_kinds>;

inline float roughness_of_phong(float exponent) {
    return std::pow(2 / (exponent + 2), 0.25f);
}

/// Repacks maps into the images that glTF's model wants, each once however many materials use it.
class MapPacker {
public:
    /// `shininess` is the exponent that a gloss map scales, or 0 if that is not known.
    void apply(const ClassicTextures& maps, float shininess, Material& material);

private:
    using SharedBitmap = std::shared_ptr<const Bitmap>;

    void apply_color(const Texture& color, const Texture& opacity, Material& material);
    void apply_surface(const Texture& metallic, const Texture& roughness, Material& material);
    void apply_specular(const Texture& specular, Material& material);
    Texture roughness_from(Texture gloss, float shininess);

    std::map<SharedBitmap, SharedBitmap> normals_;
    std::map<SharedBitmap, SharedBitmap> speculars_;
    std::map<std::pair<SharedBitmap, float>, SharedBitmap> roughnesses_;
    std::map<std::pair<SharedBitmap, SharedBitmap>, SharedBitmap> colors_;
    std::map<std::pair<SharedBitmap, SharedBitmap>, SharedBitmap> surfaces_;
};

}  // namespace dewdrop
