#include "scene/textures/mip_levels.hpp"

#include <tbb/parallel_for.h>

#include "core/color.hpp"
#include "core/fail.hpp"
#include "scene/ready_made.hpp"

namespace dewdrop {
namespace {

/// Converts colour channels between bytes and the values that are averaged.
class TexelCodec {
public:
    explicit TexelCodec(bool srgb) {
        for (size_t byte = 0; byte < decoded_.size(); ++byte) {
            decoded_[byte] = srgb ? srgb_to_linear(byte / 255.0f) : byte / 255.0f;
        }
        for (size_t step = 0; step <= kSteps; ++step) {
            const float value = float(step) / kSteps;
            encoded_[step] = std::lround((srgb ? linear_to_srgb(value) : value) * 255);
        }
    }
    glm::vec3 decode(const uint8_t* texel) const {
        return {decoded_[texel[0]], decoded_[texel[1]], decoded_[texel[2]]};
    }
    void encode(const glm::vec3& color, uint8_t* texel) const {
        const glm::uvec3 steps(color * float(kSteps) + 0.5f);
        for (int channel = 0; channel < 3; ++channel) texel[channel] = encoded_[steps[channel]];
    }

private:
    static constexpr size_t kSteps = 255 * 16;  // Finer than the darkest step of sRGB.
    std::array<float, 256> decoded_;
    std::array<uint8_t, kSteps + 1> encoded_;
};

/// The texels along one axis that lie under a texel of the next level, with the share of it that each covers.
struct Footprint {
    Footprint(uint32_t index, uint32_t source_size) : first(2 * index) {
        const uint32_t size = source_size / 2;
        if (source_size == 1) {
            count = 1;
            weights = {1, 0, 0};
        } else if (source_size % 2 == 1) {
            count = 3;
            weights = glm::vec3(size - index, size, index + 1) / float(source_size);
        }
    }
    uint32_t first;
    int count = 2;
    glm::vec3 weights{0.5f, 0.5f, 0};
};

void halve(const uint8_t* source, glm::uvec2 source_size, uint8_t* target, const TexelCodec& codec,
           bool weigh_by_alpha) {
    const glm::uvec2 size = next_mip_size(source_size);
    tbb::parallel_for(0u, size.y, [&](uint32_t y) {
        const Footprint rows(y, source_size.y);
        for (uint32_t x = 0; x < size.x; ++x) {
            const Footprint columns(x, source_size.x);
            glm::vec4 weighted_color(0);
            float alpha = 0;
            for (int row = 0; row < rows.count; ++row) {
                for (int column = 0; column < columns.count; ++column) {
                    const uint8_t* texel =
                        source + 4 * (size_t{rows.first + row} * source_size.x + columns.first + column);
                    const float area = rows.weights[row] * columns.weights[column];
                    weighted_color +=
                        glm::vec4(codec.decode(texel), 1) * (weigh_by_alpha ? area * (texel[3] + 0.01f) : area);
                    alpha += area * texel[3];
                }
            }
            uint8_t* texel = target + 4 * (size_t{y} * size.x + x);
            codec.encode(glm::vec3(weighted_color) / weighted_color.w, texel);
            texel[3] = std::lround(alpha);
        }
    });
}

MipLevels make_mip_levels(const Bitmap& bitmap, TexelKind kind) {
    glm::uvec2 size(bitmap.width, bitmap.height);
    if (bitmap.rgba.empty() || bitmap.rgba.size() != rgba_bytes(size)) {
        fail("a texture of {}x{} has {} bytes; it needs 4 for each pixel", size.x, size.y, bitmap.rgba.size());
    }
    const TexelCodec codec(kind != TexelKind::data);
    MipLevels levels(mip_level_bytes(size));
    const uint8_t* source = bitmap.rgba.data();
    for (uint8_t* target = levels.data(); size != glm::uvec2(1); target += rgba_bytes(size)) {
        halve(source, size, target, codec, kind == TexelKind::color_with_alpha);
        source = target;
        size = next_mip_size(size);
    }
    return levels;
}

}  // namespace

size_t mip_level_bytes(glm::uvec2 size) {
    size_t bytes = 0;
    while (size != glm::uvec2(1)) {
        size = next_mip_size(size);
        bytes += rgba_bytes(size);
    }
    return bytes;
}

std::shared_ptr<const MipLevels> mip_levels_of(const std::shared_ptr<const Bitmap>& bitmap, TexelKind kind) {
    if (const auto ready = ready_made<MipLevelsByKind>(bitmap); ready && ready->contains(kind))
        return {ready, &ready->at(kind)};
    return std::make_shared<const MipLevels>(make_mip_levels(*bitmap, kind));
}

}  // namespace dewdrop
